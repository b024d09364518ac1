import { expect, it } from 'vitest';
import { main, outcome } from '../engine/testing.ts';

const printing = (statement) => main(`if (id.x < len) { out[id.x] = 2 * x[id.x]; ${statement} }`, 64);
const valuesOf = ({ prints }) =>
  prints.rows.map(({ values }) => values.map(({ text, value }) => `${text}=${value}`).join());

it('a run has the rows of debug_print, and follows an edit that changes only those', async () => {
  expect(valuesOf(await outcome({ wgsl: printing('if (id.x < 2) { debug_print(id.x); }') }))).toEqual([
    'id.x=0',
    'id.x=1',
  ]);
  expect(valuesOf(await outcome({ wgsl: printing('if (id.x < 2) { debug_print(len); }') }))).toEqual([
    'len=10',
    'len=10',
  ]);
});

it('a result without any has neither field', async () => {
  const result = await outcome({ wgsl: printing('if (id.x > 99) { debug_print(id.x); }') });
  expect(Object.keys(result).filter((key) => /prints|logs/.test(key))).toEqual([]);
});

it('only the first rows are kept', async () => {
  const { prints } = await outcome({ wgsl: printing('debug_print(id.x);'), len: 1500 });
  expect([prints.rows.length, prints.dropped, prints.stopped]).toEqual([1000, 500, undefined]);
});

it('a kernel that never ends has its rows up to there', async () => {
  const wgsl = printing('for (var k = 0; x[0] < 9; k++) { if (k < 2) { debug_print(k); } }');
  const result = await outcome({ wgsl, loop_limit: 1000 });
  expect(result).toMatchObject({ verdict: 'error', prints: { stopped: expect.stringMatching(/1,000 iterations/) } });
  expect(valuesOf(result)).toEqual(['k=0', 'k=1']);
});

it("a run has what the reference logged on the case's own inputs, also when it is cached or throws", async () => {
  const cases = [{ dims: { len: 1 }, inputs: { x: { values: [3] } } }];
  // Being wrong, it has the reference called on moved inputs too.
  const wrong = { cases, js: 'console.log(x); out[0] = 7 * x[0]' };
  expect([(await outcome(wrong)).logs, (await outcome(wrong)).logs]).toEqual([['[3]'], ['[3]']]);
  expect(await outcome({ js: "console.log('here'); throw 1" })).toMatchObject({ verdict: 'error', logs: ['here'] });
});
