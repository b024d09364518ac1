import { expect, it } from 'vitest';
import { engine, main, project } from '../engine/testing.ts';

it.each([
  ['a cap', 'min(x[id.x], y[id.x])', 'Math.min(v, it.y[i])'],
  ['a mask', 'select(0.0, x[id.x], y[id.x] != 0)', 'it.y[i] ? v : 0'],
])('fails a kernel that applies %s which is absent', async (_, value, answer) => {
  const inputs = ['x', 'y'].map((name) => ({ name, dtypes: ['F32'], shape: ['len'], optional: name === 'y' }));
  const storing = (text) => main(`if (id.x < len) { out[id.x] = ${text}; }`);
  const wgsl = { always: storing(value), asks: storing(`select(x[id.x], ${value}, has_y)`) };
  const js = `out.set(x.map((v, i) => (it.has_y ? (${answer}) : v)))`;
  const { results } = await engine.run(project({ wgsl, js, accept: { inputs } }), { live: true });
  expect(results.map(({ verdict }) => verdict)).toEqual(['pass', 'pass', 'fail', 'pass']);
});
