import { describe, expect, test } from 'vitest';
import { main } from '../engine/testing.ts';
import { destinationOf, iterationAt, loopsAt } from './stepping.ts';
import { followed, momentOf, ramp } from './testing.ts';
import { lineValuesAt, stepText, usedAt, variablesAt } from './values.ts';

const at = (line) => ({ file: 'k.wgsl', line });
const find = ({ steps }, text) => steps.findIndex((step) => stepText(step) === text);
const beside = (thread, position) =>
  Object.fromEntries(
    lineValuesAt(thread, position).flatMap(({ line, text }) => (line > 2 && text ? [[line, text]] : [])),
  );
const variables = (thread, position) =>
  Object.fromEntries(variablesAt(thread, position).map(({ name, value }) => [name, value]));

/** The text of each step that a command leads to in turn. */
function walk(thread, from, command, breakpoints = []) {
  const texts = [];
  while ((from = destinationOf(thread, from, command, breakpoints)) !== null) texts.push(stepText(thread.steps[from]));
  return texts;
}

describe.each(['', '@unroll '])('a generic function in a %sloop', (attribute) => {
  const body = `var sum = 0.0;
    ${attribute}for (var k = 0u; k < 3; k++) {
      sum += scaled<f32>(x[id.x + k]);
      if (k == 0) {
        let once = sum; }
    }
    out[id.x] = sum;`;
  const scaled = 'fn scaled<T>(v: T) -> T {\nlet sum = 10 * v;\nreturn sum;\n}';
  const made = followed({ wgsl: main(body) + scaled, ...ramp(8) }, 1);

  test('is stepped over, into and out of', async () => {
    const thread = await made;
    const call = find(thread, 'calls scaled');
    const text = (from, command) => stepText(thread.steps[destinationOf(thread, from, command, [])]);
    expect([text(call, 'over'), text(call, 'into'), text(call + 1, 'out')]).toEqual([
      'sum = 10',
      'v = 1',
      'scaled gives 10',
    ]);
    expect(walk(thread, 0, 'over')).not.toContain('v = 1');
    expect(walk(thread, thread.count - 1, 'back').slice(0, -1)).toEqual(walk(thread, 0, 'over').slice(0, -1).reverse());
    expect(walk(thread, 0, 'into')).toHaveLength(thread.count - 1);
  });

  test('stops at a breakpoint once in each iteration, both ways', async () => {
    const thread = await made;
    expect(walk(thread, 0, 'continue', [at(12)])).toEqual(['sum = 10', 'sum = 20', 'sum = 30', 'out[1] = 60']);
    expect(walk(thread, thread.count - 1, 'reverse', [at(12)]).slice(0, 3)).toEqual([
      'sum = 30',
      'sum = 20',
      'sum = 10',
    ]);
  });

  test('has the values of one iteration beside its lines, under their own names', async () => {
    const thread = await made;
    expect(beside(thread, find(thread, 'once = 10'))).toMatchObject({ 5: 'sum = 10', 7: 'once = 10', 11: 'v = 1' });
    const { positions } = loopsAt(thread, thread.count - 1)[0];
    const lines = beside(thread, positions.get(1));
    expect(lines).toMatchObject({ 3: 'sum = 0', 4: expect.stringContaining('k = 1'), 5: 'sum = 30', 12: 'sum = 20' });
    expect([lines[7], lines[9], positions.size]).toEqual([undefined, undefined, 3]);
  });

  test('has the variables of the function and the iteration that it is in', async () => {
    const thread = await made;
    expect(variables(thread, find(thread, 'sum = 20'))).toEqual({ v: 2, sum: 20 });
    expect(variables(thread, find(thread, 'once = 10'))).toMatchObject({ id: [1, 0, 0], sum: 10, once: 10, k: 0 });
    expect(variables(thread, thread.count - 1)).not.toHaveProperty('once');
  });
});

test('the slider of an outer loop keeps the inner iteration', async () => {
  const wgsl = main('for (var a = 0; a < 3; a++) {\nfor (var b = 0; b < 3; b++) {\nlet v = 10 * a + b; } }');
  const thread = await followed({ wgsl, len: 4 }, 0);
  const loops = loopsAt(thread, find(thread, 'v = 12'));
  expect(loops.map(({ positions }) => [...positions.values()].map((at) => thread.steps[at].value))).toEqual([
    [2, 12, 22],
    [10, 11, 12],
  ]);
});

test('a variable that is changed in part, or through a pointer, has its value as it is now', async () => {
  const body = 'var a = array(1, 2);\nvar n = 5;\na[1] = 7;\nbump(&n);\nout[id.x] = 0;';
  const thread = await followed({ wgsl: `${main(body)}fn bump(p: ptr<function, i32>) { *p += 1; }`, len: 4 }, 0);
  expect(variables(thread, thread.count - 1)).toMatchObject({ a: [1, 7], n: 6 });
});

test('a step uses the variables that it names, as they were before it', async () => {
  const wgsl = main('var a = 1u;\nlet x = 2u;\na += id.x;\na = x; let b = a;');
  const thread = await followed({ wgsl, len: 4 }, 3);
  const used = (text) => usedAt(thread, find(thread, text), wgsl).map(({ name, value }) => `${name} ${value}`);
  expect(['a = 4', 'a = 2', 'b = 2'].map(used)).toEqual([['a 1', 'id 3,0,0'], ['x 2'], ['a 2']]);
});

test('a breakpoint or an iteration beyond the kept steps is reached by simulating again', async () => {
  const options = { wgsl: main('var s = 0u;\nfor (var k = 0u; k < 6000; k++) { s += 1; }\nlet end = s;'), len: 4 };
  const start = await followed(options, 0);
  const there = await followed(options, 0, destinationOf(start, 0, 'continue', [at(5)]));
  expect(stepText(momentOf(there))).toBe('end = 6000');
  const back = await followed(options, 0, destinationOf(there, there.steps.length - 1, 'reverse', [at(3)]));
  expect(stepText(momentOf(back))).toBe('s = 0');
  const early = await followed(options, 0, iterationAt(loopsAt(there, there.steps.length - 1)[0], 7));
  expect(variables(early, early.found)).toMatchObject({ k: 7, s: 7 });
});
