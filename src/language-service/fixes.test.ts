import { expect, test } from 'vitest';
import { cpu, FRONT, inputs, outputs } from '../contract/testing.ts';
import { fixable } from './fixes.ts';
import { contract, queryOf } from './testing.ts';
import { FileText } from './text.ts';

function fixed(files: Record<string, string>) {
  const query = queryOf(files);
  const text = new FileText(query.project, query.file);
  return fixable(query)[0]?.fix!.edits.reduceRight((content, { span, text: next }) => {
    const end = text.offsetOf({ line: span.endLine, column: span.endColumn });
    return content.slice(0, text.offsetOf(span)) + next + content.slice(end);
  }, text.content);
}

test.each([
  ['threads:', 'thr‸aeds:'],
  ['[F32]', '[F‸23]'],
  ['same_as(x)', 'same‸as(x)'],
  ['same_as(x)', 'same_as(‸X)'],
  ['kind: f32', 'kind: f‸33'],
  ['rows: 2,', 'ro‸w: 2,'],
  ['rows: 2,', 'ro‸ws:2,'],
  ['rows: 2,', 'rows: "‸2",'],
  ['gain: 2', 'gi‸an: 2'],
  ['threads: [cols', 'threads: [co‸l'],
  ['k.wgsl', 'k‸k.wgsl'],
  ['ref.js', 'r‸fe.js'],
  ['optional: true', 'optional: y‸es'],
  ['```fkc', '```F‸KC'],
  ['  inputs:\n    - {', '‸\tinputs:\n\t\t- {'],
])('%j comes back from %j', (right, wrong) =>
  expect(fixed(contract(right, wrong))).toBe(contract(right, right)['c.fkc.md']),
);

test.each([
  ['threads: [cols, rows]', 'threads: [m‸in(cols, max(1, 2)), 1]', 'threads: ["min(cols, max(1, 2))", 1]'],
  ['threads: [cols, rows]', 'threads: [2 * x.dim‸[0] + 1, 1]', 'threads: ["2 * x.dim[0] + 1", 1]'],
  ['threads: [cols, rows]', 'threads: ci‸el(cols)', 'threads: ceil(cols)'],
  ['kernel: scale', 'kernel: n‸o', 'kernel: "no"'],
])('in place of %j, %j becomes %j', (old, wrong, right) => {
  expect(fixed(contract(old, wrong))).toBe(contract(old, right)['c.fkc.md']);
});

test.each([
  ['accept', inputs('name: x, dtypes: [«f32|F32»]')],
  ['accept', inputs('name: x, dtype_class: «flaot|float»')],
  ['accept', inputs('name: x, dtypes: [F32], layout: { strided: «acepted|accepted» }')],
  [
    'accept',
    inputs(
      'name: x, dtypes: [F32], layout: { strided: accepted, awkward_layout_strategy: «handle_strided|handles_strided» }',
    ),
  ],
  ['accept', inputs('name: x, dtypes: [U8], fdx: { quant: { family: «GGML_BLOK|GGML_BLOCK» } }')],
  ['accept', inputs('name: x, dtypes: [U8], fdx: { quant: { ggml_dtype: «Q4_K|Q4K» } }')],
  ['accept', inputs('name: x, dtypes: [U8], fdx: { quant: { scale_operand: «xx|x» } }')],
  ['accept', inputs('name: x, dtypes: [U8], fdx: { extent_kind: «scaler|scalar» }')],
  ['return', outputs('dtype_rule: fixed(«U33|U32»)')],
  ['return', outputs('dtype_rule: «pasthrough|passthrough»(x)')],
  ['cost', '{ provenance: «declard|declared», flops: 1 }'],
  ['cost', '\n  provenance: declared\n  flops: «n|"n"»'],
  ['kernel_revision_hash', '«atuo|auto»'],
])("in Fuel's own rules, %s: %s", (key, value) => {
  const text = (side: string) => FRONT + cpu({ [key]: value.replace(/«(.*)\|(.*)»/, side) });
  expect(fixed({ 'c.fkc.md': text('‸$1') })).toBe(text('$2'));
});

test('a file is written relative to its contract', () => {
  const moved = (path: string) => contract('k.wgsl', path)['c.fkc.md'].replace('scale', 'other');
  expect(fixed({ 'sub/d.fkc.md': moved('../k‸k.wgsl') })).toBe(moved('../k.wgsl'));
});

test('a misspelt name in WGSL', () => {
  const kernel = (name: string) => `@compute @workgroup_size(1) fn main() { out[${name}] = 1; }`;
  expect(fixed({ 'k.wgsl': kernel('co‸sl') })).toBe(kernel('cols'));
});

test('nothing is offered for a word that is near nothing', () =>
  expect(fixed(contract('[F32]', '[ban‸ana]'))).toBeUndefined());
