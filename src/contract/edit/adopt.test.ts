import { expect, it } from 'vitest';
import { unwrap } from '../../base/outcome.ts';
import { chosenOn } from '../kernel.ts';
import { resolveProject } from '../resolve.ts';
import { adoption } from './adopt.ts';
import { setNumber } from './set-case.ts';

const CONTRACT = `\`\`\`fkc
kernel: k
accept: { inputs: [{ name: x, dtypes: [F32, U32], shape: [len] }] }
return: { outputs: [{ name: out, shape: [len] }] }
cases:
  - { name: by, dims: { len: [4, 8] } }
  - { dims: { len: 3 } }
variants:
  - { variant: plain, entry_point: k.wgsl }
  - { variant: tiled, entry_point: k.wgsl, tune: { TILE: [8, 16], FAST: [false, true] } } # kept
  - { variant: piped, steps: [{ kernel: k, variant: tiled }] }
MORE\`\`\`
`;
const projectWith = (more = '', ending = '\n') =>
  new Map([
    ['contract.fkc.md', CONTRACT.replace('MORE', more && `${more}\n`).replaceAll('\n', ending)],
    ['k.wgsl', ''],
  ]);
const WINNER = {
  kernel: 'k',
  case: 'by[len=8]',
  dtypes: ['F32', 'F32'],
  variant: 'tiled',
  config: { TILE: 16, FAST: 1 },
  calls: [],
};
const ITEM = '{ case: "by[len=8]", dtypes: [F32, F32], variant: tiled, config: { TILE: 16, FAST: 1 } }';
const kernelOf = (files) => resolveProject(files).kernels[0];

it.each([
  ['no list', '', `chosen:\n  - ${ITEM}`],
  ['an empty list', 'chosen: []', `chosen: [${ITEM}]`],
  [
    'another size',
    'chosen:\n  - { case: "by[len=4]", variant: plain } # mine',
    `chosen:\n  - { case: "by[len=4]", variant: plain } # mine\n  - ${ITEM}`,
  ],
  [
    'an item for the same case and key',
    'chosen:\n  - case: by[len=8]\n    dtypes: [f32, f32]\n    variant: gone # mine\nnotes: x',
    `chosen:\n  - ${ITEM} # mine\nnotes: x`,
  ],
])('adopts a winner where there is %s, and changes no other text or revision', (_, before, after) => {
  for (const ending of ['\n', '\r\n']) {
    const { file, text } = unwrap(adoption(projectWith(before, ending), WINNER));
    expect(text).toBe(projectWith(after, ending).get(file));
  }
  const revisions = (more) => kernelOf(projectWith(more)).variants.map(({ revision }) => revision);
  expect(revisions(after)).toEqual(revisions(''));
});

it('writes the choices for called kernels', () => {
  const calls = [{ kernel: 'k', variant: 'tiled', config: { TILE: 16 } }];
  const { text } = unwrap(adoption(projectWith(), { ...WINNER, variant: 'piped', config: {}, calls }));
  expect(text).toContain('variant: piped, calls: [{ kernel: k, variant: tiled, config: { TILE: 16 } }] }');
});

it.each([{ kernel: 'j' }, { case: 'gone' }, { variant: 'gone' }, { config: { TILE: 4 } }])(
  'refuses a winner with %j',
  (change) => {
    expect(adoption(projectWith(), { ...WINNER, ...change }).ok).toBe(false);
  },
);

it.each([
  ['{ case: bye, variant: tiled }', /case `bye`.* `by/],
  ['{ variant: tild }', /no variant `tild`. Did you mean `tiled`/],
  ['{ case: by }', /needs a `variant`/],
  ['{ variant: tiled, config: { TILES: 8 } }', /no tune value `TILES`. Did you mean `TILE`/],
  ['{ variant: tiled, config: { TILE: 32 } }', /does not list 32 for `TILE`: it lists 8, 16/],
  ['{ variant: tiled, dtypes: [F32, U32] }', /no dtype key `\[F32, U32\]`/],
  ['{ variant: piped, calls: [{ kernel: j, variant: tiled }] }', /No kernel is called `j`/],
  ['{ variant: piped, calls: [{ kernel: k, variant: tiled, config: { TILE: 1 } }] }', /does not list 1/],
])('reports %s at its line, and keeps the kernel', (item, message) => {
  const { diagnostics, kernels } = resolveProject(projectWith(`chosen: [${item}]`));
  expect(diagnostics).toMatchObject([{ severity: 'error', line: 12, message: expect.stringMatching(message) }]);
  expect(kernels[0].chosen).toMatchObject({ items: [], diagnostics: { length: 1 } });
});

it('takes the narrowest item that applies', () => {
  const items = [
    '{ case: "by[len=8]", dtypes: U32, variant: piped }',
    '{ case: by, variant: tiled }',
    '{ variant: plain }',
  ];
  const kernel = kernelOf(projectWith(`chosen: [${items}]`));
  const taken = kernel.cases.flatMap((one) => kernel.keys.map((key) => chosenOn(kernel, one, key).variant.name));
  expect(taken).toEqual(['tiled', 'tiled', 'tiled', 'piped', 'plain', 'plain']);
});

it('follows a case that a slider renames', () => {
  const project = projectWith('chosen: [{ case: len=3, variant: tiled }]');
  const kernel = kernelOf(project);
  const moved = setNumber({ project, kernel, case: kernel.cases[2] }, 'len', 5);
  expect(moved.kernel.chosen).toMatchObject({ items: [{ cases: ['len=5'] }], diagnostics: [] });
});
