import { zipSync } from 'fflate';
import { expect, it } from 'vitest';
import { capture } from '../base/outcome.ts';
import { resolveProject } from '../contract/resolve.ts';
import { writeNpy } from '../tensor/npy.ts';
import { attachArchive, offerOf } from './archive.ts';
import { chosenIn } from './chosen.ts';

const npy = (...shape) => writeNpy('F32', shape, new Float64Array(shape.reduce((a, b) => a * b, 1)));
const ARCHIVE = zipSync({ 'layer.w.npy': npy(3, 10), 'x.npy': npy(5), 'flat.npy': npy(30), 'out.npy': npy(3) });

const projectWith = (item) =>
  new Map([
    [
      'c.fkc.md',
      `\`\`\`fkc
kernel: k
accept:
  inputs: [{ name: w, dtypes: [F32], shape: [rows, 2 * cols] }, { name: x, dtypes: [F32], shape: [cols] }]
return: { outputs: [{ name: out, shape: [rows] }] }
entry_point: k.wgsl
cases:
  - ${item}
\`\`\`
`,
    ],
    ['k.wgsl', ''],
    ['t.npz', ARCHIVE],
    ['x.npy', npy(5)],
  ]);

it.each([
  '{ inputs: { w: { file: t.npz::layer.w } } }',
  '{ inputs: { w: { file: t.npz::flat }, x: { file: x.npy } } }',
  '{ dims: { cols: 5 }, outputs: { out: { file: t.npz::out } } }',
])('settles the dims of %s', (item) => {
  const { kernels, diagnostics } = resolveProject(projectWith(item));
  expect(diagnostics).toEqual([]);
  expect(Object.fromEntries(kernels[0].cases[0].dims)).toEqual({ rows: 3, cols: 5 });
});

it.each([
  ['{ inputs: { x: { file: x.npy } } }', 'for `rows`. The shapes of its files do not settle that'],
  ['{ inputs: { w: { file: t.npz } } }', 'Name one of the tensors of `t.npz`'],
  ['{ inputs: { w: { file: t.npz::v } } }', 'has no tensor `v`'],
  ['{ inputs: { w: { file: u.npz::v } } }', 'no file `u.npz`'],
  ['{ dims: { rows: 1, cols: 5 }, inputs: { x: { file: x.npy::x } } }', 'Write `x.npy` alone'],
])('stops the case %s, with one error', (item, message) => {
  const { kernels, diagnostics } = resolveProject(projectWith(item));
  expect(diagnostics).toMatchObject([{ code: 'binding', line: 8, message: expect.stringContaining(message) }]);
  expect(kernels[0].cases[0].diagnostics).toHaveLength(1);
});

it('makes a case of the tensors that are picked, or says why they do not fit', () => {
  const chosen = chosenIn(projectWith('{ dims: { rows: 1, cols: 1 } }'), {});
  expect(offerOf(chosen, ARCHIVE, 'new.npz').operands.map(({ likeliest }) => likeliest)).toEqual([
    'layer.w',
    'x',
    'out',
  ]);
  const { files } = attachArchive(chosen, ARCHIVE, 'new.npz', { x: 'x' });
  const { cases } = resolveProject(new Map([...chosen.project, ...files])).kernels[0];
  expect([cases[1].name, Object.fromEntries(cases[1].dims)]).toEqual(['new', { rows: 1, cols: 5 }]);
  const misfit = capture(() => attachArchive(chosen, ARCHIVE, 'new.npz', { x: 'x', out: 'out', w: 'x' }));
  expect(misfit.diagnostics[0].message).toMatch(/`w` has shape \[3, 10\], but `new.npz::x` has shape \[5\]/);
});
