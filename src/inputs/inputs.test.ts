import { encode } from 'fast-png';
import { expect, test } from 'vitest';
import { exampleProject } from '../../scripts/examples.ts';
import { capture } from '../base/outcome.ts';
import { inputRecipes } from '../plan/data.ts';
import { imageEndingOf } from '../tensor/image.ts';
import { writeNpy } from '../tensor/npy.ts';
import { attach } from './attach.ts';
import { chosenIn, workloadWith } from './chosen.ts';
import { slidersOf, turn } from './sliders.ts';

function contract(cases, { shape = '[rows, cols]', dtype = 'F32', where = '[]' } = {}) {
  return `\uFEFF# Title
\`\`\`fkc
kernel: k
accept:
  inputs: [{ name: x, dtypes: [${dtype}], shape: ${shape} }, { name: y, dtypes: [F32], shape: [cols] }]
  op_params: { fields: { gain: { kind: f32 }, flip: { kind: bool } } }
return: { outputs: [{ name: out, shape_rule: same_as(x) }] }
where: ${where}
cases:
${cases}
entry_point: k.wgsl
\`\`\`
`.replaceAll('\n', '\r\n');
}

const PARAMS = 'params: { gain: 1.0, flip: false }';
const flow = (dims = 'rows: 2, cols: 4', rest = '') => `  - { dims: { ${dims} }, ${PARAMS}${rest} } # mine`;
const open = (text, name, files = []) =>
  chosenIn(new Map([['in/c.fkc.md', text], ['in/k.wgsl', ''], ...files]), { case: name });
const turned = (text, name, value, { onward = false, chosen = undefined } = {}) =>
  capture(() => turn(open(text, chosen), { name, value, step: 1, onward }));

test('a knob changes its own number, and the name of a case that has none', () => {
  const text = contract(flow());
  for (const [name, value, from, to] of [
    ['cols', 16, 'cols: 4', 'cols: 16'],
    ['gain', -0.25, 'gain: 1.0', 'gain: -0.25'],
    ['flip', 1, 'flip: false', 'flip: true'],
  ])
    expect(turned(text, name, value).value.files).toEqual([['in/c.fkc.md', text.replace(from, to)]]);
  expect(turned(text, 'cols', 16).value.case).toBe('rows=2,cols=16');
});

test('a case is not taken for a sweep of its name', () => {
  const text = contract([flow('rows: [1, 3], cols: 4', ', name: a'), flow(undefined, ', name: a')].join('\n'));
  expect(open(text, 'a').case.name).toBe('a');
});

test('a knob keeps to `where` and to whole shapes', () => {
  const text = contract(flow(), { where: '["cols % 4 == 0", rows == 2]', shape: '[rows, cols / 2]' });
  expect(turned(text, 'cols', 11).value).toMatchObject({ value: 12, notes: [expect.stringContaining('It is 12')] });
  expect(turned(text, 'cols', 5).value).toMatchObject({ value: 4, files: [] });
  expect(turned(text, 'cols', 5, { onward: true }).value.value).toBe(8);
  expect(turned(text, 'rows', 3, { onward: true }).diagnostics[0].message).toContain('`rows == 2`');
  expect(turned(contract(flow()), 'rows', -3).value.value).toBe(0);
});

test('in a sweep, a knob moves its own case and steps over the others', () => {
  const text = contract(`  - name: s\n    dims:\n      rows: 2\n      cols: [3, 4, 5]\n    ${PARAMS}`);
  const { files, case: name } = turned(text, 'cols', 5, { onward: true, chosen: 's[cols=4]' }).value;
  expect([name, files[0][1]]).toEqual(['s[cols=6]', text.replace('3, 4, 5', '3, 6, 5')]);
});

const ARRAY = writeNpy('I32', [3, 2], [1, 2, 3, 4, 5, 6]);

/** The contract after `given` became `x`, and what a run would then see. */
function attached(text, given = ARRAY, chosen = undefined) {
  const edit = attach(open(text, chosen), 0, given, `a, b${imageEndingOf(given) ?? '.npy'}`);
  const now = open(text, edit.case, edit.files);
  expect(now.case.diagnostics).toEqual([]);
  const workload = workloadWith(now);
  const values = [...inputRecipes(workload, now.project).get('x').make()];
  return { ...edit, now, text: now.project.get('in/c.fkc.md'), shape: workload.inputs[0].shape, values };
}

test('a file replaces a missing one that was to settle the dims, and settles them itself', () => {
  const text = contract(`  - { name: a, ${PARAMS}, inputs: { x: { file: gone.png } } }`);
  const image = encode({ width: 2, height: 1, data: new Uint8Array(8) });
  expect(attached(text, image)).toMatchObject({ shape: [1, 2], text: text.replace('gone.png', '"../a, b.png"') });
});

const FILE = 'file: "../a, b.npy"';
const block = (dims, rest) => `  - dims: { ${dims} }\n    ${PARAMS} # mine${rest}\n  # next`;

test.each([
  [flow, '', `, inputs: { x: { ${FILE} } }`],
  [flow, ', inputs: {}', `, inputs: { x: { ${FILE} } }`],
  [flow, ', inputs: { y: { iota: 0 } }', `, inputs: { y: { iota: 0 }, x: { ${FILE} } }`],
  [flow, ', inputs: { x: { normal: [0, 1], strides: [1, rows] } }', `, inputs: { x: { ${FILE}, strides: [1, rows] } }`],
  [block, '', `\n    inputs: { x: { ${FILE} } }`],
  [block, '\n    inputs: ~ # none', `\n    inputs: { x: { ${FILE} } } # none`],
  [
    block,
    '\n    inputs:\n      x:\n        uniform:\n          - 0\n          - 1 # top',
    `\n    inputs:\n      x:\n        ${FILE} # top`,
  ],
])('a file goes into case %#, and all other text stays', (write, before, after) => {
  const { text, values, now } = attached(contract(write('rows: 2, cols: 4', before)));
  expect(text).toBe(contract(write('rows: 3, cols: 2', after)));
  expect(values).toEqual([1, 2, 3, 4, 5, 6]);
  expect(slidersOf(now).map(({ lock }) => lock !== null)).toEqual([true, true, false, false]);
});

test("a param's slider has the ends of its range on this case", () => {
  const text = contract(flow()).replace('kind: f32', 'kind: u32, range: [1, 2 * cols]');
  expect(slidersOf(open(text)).map(({ limits }) => limits)).toEqual([undefined, undefined, [1, 7], undefined]);
});

test('a case that cannot be read takes no file, and says why', () => {
  const text = contract(block('rows: 2, cols: 4', '\n    inputs: # none'));
  expect(() => attach(open(text), 0, ARRAY, 'a.npy')).toThrow('`inputs` has nothing after it');
});

test.each([
  flow('rows: [2, 3], cols: 4'),
  flow(undefined, ', inputs: { y: { values: [1, 2, 3, 4] } }'),
  flow('rows: 1, cols: 1', ', outputs: { out: { values: [1] } }'),
])('a case that rewriting would spoil gets a copy: %s', (item) => {
  const { text, case: name, shape } = attached(contract(item));
  expect(text).toContain(item);
  expect([name, shape]).toEqual(['a, b', [3, 2]]);
});

test.each(['[1, 2]', '[0, 1]'])('strides of %s, which would fold the data onto itself, are left behind', (strides) => {
  const { now, text } = attached(contract(flow(undefined, `, inputs: { x: { strides: ${strides} } }`)));
  expect(workloadWith(now).inputs[0].layout.strides).toEqual([2, 1]);
  expect(text).toContain(`strides: ${strides}`);
});

test('an array is flattened for a vector, and refused where it does not fit', () => {
  expect(attached(contract(flow('cols: 4'), { shape: '[2 * cols]' }))).toMatchObject({ shape: [6], case: 'cols=3' });
  const why = (options, given = ARRAY) =>
    capture(() => attached(contract(flow(), options), given)).diagnostics[0].message;
  expect(why({ shape: '[rows, cols, 1]' })).toContain('3×2 does not fit');
  expect(why({ shape: '[rows, rows]' })).toContain('3×2 does not fit');
  expect(why({ where: '[cols > 2]' })).toContain('does not meet `cols > 2`');
  expect(why({ dtype: 'U32' }, writeNpy('F32', [1, 1], [0.5]))).toContain('cannot hold 0.5');
});

test.each([
  ['[rows, cols]', 'U32', [1, 2], [76, 210]],
  ['[cols * rows]', 'I32', [2], [76, 210]],
  ['[rows, cols, 3]', 'F32', [1, 2, 3], [1, 0, 0, Math.fround(0.8), Math.fround(0.8), 1]],
  ['[rows, cols, 2]', 'U8', [1, 2, 2], [255, 0, 204, 204]],
  ['[cols * rows * 4]', 'I8', [8], [127, -128, -128, 127, -128, -128, 127, -77]],
  ['[rows * cols, 4]', 'U32', [2, 4], [255, 0, 0, 255, 0, 0, 255, 51]],
  ['[1, 3, rows, cols]', 'F32', [1, 3, 1, 2], [1, 0.8, 0, 0.8, 0, 1].map(Math.fround)],
])('an image fits %s', (written, dtype, shape, values) => {
  const image = encode({ width: 2, height: 1, data: Uint8Array.of(255, 0, 0, 255, 0, 0, 255, 51) });
  expect(attached(contract(flow('rows: 3, cols: 4'), { shape: written, dtype }), image)).toMatchObject({
    shape,
    values,
    case: 'rows=1,cols=2',
  });
});

/** 5 by 2 pixels, from black to white. */
const RAMP = encode({ width: 5, height: 2, channels: 1, data: Uint8Array.of(0, 1, 2, 3, 4, 5, 6, 7, 8, 255) });

function droppedOn(project, selection, index = 0, image = RAMP) {
  const edit = attach(chosenIn(project, selection), index, image, 'photo.png');
  const now = chosenIn(new Map([...project, ...edit.files]), { case: edit.case });
  const workload = workloadWith(now);
  const valuesOf = (name) => [...inputRecipes(workload, now.project).get(name).make()];
  return { now, workload, valuesOf };
}

test.each([
  ['flag', 0],
  ['flag', 2],
  ['noise', 0],
])('a photo on the case %s of blur goes to all four inputs, from input %i', (name, index) => {
  const { workload, valuesOf } = droppedOn(exampleProject('blur'), { case: name }, index);
  expect(workload.inputs.map(({ shape }) => shape)).toEqual(Array(4).fill([2, 5, 3]));
  for (const { name } of workload.inputs) expect(valuesOf(name).slice(-4)).toEqual([Math.fround(8 / 255), 1, 1, 1]);
});

test.each([
  ['conv2d', [2, 5, 3], 1],
  ['life', [2, 5], 255],
  ['pixel-sort', [2, 5], 65535],
  ['reaction-diffusion', [2, 5, 2], 1],
  ['fluid', [2, 5, 4], 1],
])('a photo fits the example %s', (name, shape, white) => {
  const { workload, valuesOf } = droppedOn(exampleProject(name), {});
  const [first] = workload.inputs;
  expect([first.shape, valuesOf(first.name).at(-1)]).toEqual([shape, white]);
});

test.each([
  ['let c = unpack4x8unorm(x[i]);', 0x33ff0201],
  ['let c = vec3(x[i] & 0xFFu, (x[i] >> 8u) & 0xFFu, (x[i] >> 16u) & 0xFFu);', 0x33ff0201],
  ['let c = x[i] >> 8u;', 210],
])('the pixels suit a shader that has %s', (wgsl, value) => {
  const project = new Map([
    ['c.fkc.md', contract(flow(), { dtype: 'U32' })],
    ['k.wgsl', wgsl],
  ]);
  const image = encode({ width: 1, height: 1, data: Uint8Array.of(1, 2, 255, 51) });
  expect(droppedOn(project, {}, 0, image).valuesOf('x')).toEqual([value]);
});
