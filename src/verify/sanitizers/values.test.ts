import { describe, expect, test } from 'vitest';
import { codes, kernel, sanitized } from './testing.ts';

const values = [-3, -2, -1, -0.5, 0.5, 1, 2, 3];
const on = (body, each, more = {}) =>
  kernel('', `let v = x[id.x];\n${body}`, {
    js: `out.set(x.map((v, i) => ${each}))`,
    cases: [{ dims: { len: 8 }, inputs: { x: { values } } }],
    ...more,
  });

describe('an undefined value', () => {
  test.each([
    ['stored', 'out[id.x] = pow(v, 2);', 'v * v'],
    ['in a vector', 'out[id.x] = pow(vec2f(1, v), vec2f(2)).y;', 'v * v'],
    ['that `max` would hide as a NaN', 'out[id.x] = max(sqrt(v), 0);', 'Math.sqrt(Math.max(v, 0))'],
    ['that `min` would hide as a large number', 'out[id.x] = min(sqrt(v), 0);', '0'],
    ['that is multiplied by 0', 'out[id.x] = f32(v > 0) * sqrt(v);', 'Math.sqrt(Math.max(v, 0))'],
    ['in a condition', 'out[id.x] = 0; if (sqrt(v) > 1.2) { out[id.x] = 1; }', 'v > 1.5'],
    ['from crossed bounds', 'out[id.x] = clamp(2, v, 0);', '0'],
    ['from an overflow inside `tanh`', 'out[id.x] = tanh(90 * v);', 'Math.sign(v)'],
  ])('%s is a fault at its call', async (_, body, each) => {
    const found = await sanitized(on(body, each));
    expect([codes(found), found.untested]).toEqual([['undefined-value k.wgsl:5'], {}]);
  });

  test.each([
    ['that is selected away', 'out[id.x] = select(0, sqrt(v), v > 0);', 'Math.sqrt(Math.max(v, 0))'],
    ['in a component that is dropped', 'out[id.x] = sqrt(vec2f(v, 4)).y;', '2'],
    ['where NaN is expected', 'out[id.x] = sqrt(v);', 'Math.sqrt(v)'],
    ['beside an output that is wrong anyway', '_ = sqrt(v); out[id.x] = 1;', '2'],
    ['that is only an infinity', 'out[id.x] = 1 / (1 + exp(-200 * v));', 'v > 0'],
  ])('%s is none', async (_, body, each) => {
    const found = await sanitized(on(body, each));
    expect([found.findings, found.untested]).toEqual([[], {}]);
  });

  test('is told from a harmless one, with its thread, its arguments and what it changes', async () => {
    const body = 'let root = select(0, sqrt(v), v > 9);\nout[id.x] = root + pow(v, 2);';
    const { findings } = await sanitized(on(body, 'v * v'));
    expect(findings).toMatchObject([{ line: 6, threads: [{ dispatch: 0, thread: 0 }] }]);
    expect(findings[0].message).toMatch(/`pow\(v, 2\)` .*-3, 2.*`out\[0\]` is .*, where 9 is expected/);
  });

  test('is found with no reference', async () => {
    const found = await sanitized(on('out[id.x] = pow(v, 2);', '0', { reference: undefined }));
    expect(codes(found)).toEqual(['undefined-value k.wgsl:5']);
  });
});

describe('a read out of bounds', () => {
  const next = '(x[i + 1] ?? 0)';
  test.each([
    ['is selected away', 'out[id.x] = select(0, x[id.x + 1], id.x < 7);', next, false],
    ['happens to give 0', 'out[id.x] = x[id.x + 1];', next, true],
    ['is compared with its neighbour', 'out[id.x] = select(0, v, x[id.x + 1] != v);', 'v * (x[i + 1] !== v)', true],
    ['cancels another', 'out[id.x] = x[id.x + 8] - x[id.x + 9];', '0', true],
  ])('that %s', async (_, body, each, reaches) => {
    for (const dtype of ['F32', 'I32']) {
      const { findings, unusedReads } = await sanitized(on(body, each, { dtype, cases: [{ dims: { len: 8 } }] }));
      expect(findings.map(({ message }) => message.includes('reaches an output'))).toEqual([reaches]);
      expect(unusedReads).toEqual(reaches ? [] : findings);
    }
  });
});
