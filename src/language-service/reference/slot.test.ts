import { expect, test } from 'vitest';
import { contract, definition, hover, offers } from '../testing.ts';

const js = (text: string) => ({ 'ref.js': text });
const REST = ['bias', 'out', 'rows', 'cols', 'gain', 'has_bias', 'n'];

test.each([
  ['export default function ({ x, ‸', REST],
  ['export default async ({ ‸, x }) => {}', REST],
  ['export default ({ x, ‸ })', REST],
  ['export default ({ x, // the input\n  ‸ }) => {}', REST],
  ["export default ({ x }) => { 'x.‸' }", []],
  ['function run({ x, ‸ }) {}\nexport default run;', REST],
  ['const run = ({ x, ‸ }) => {};\nexport { run as default };', REST],
  ['export default (a) => { const { x, ‸ } = a; }', REST],
  ['export default a => { a.‸', ['x', ...REST]],
  ['export default ({ x: input, rows }) => { ‸', ['input', 'rows']],
  ['export default ({ rows }) => { rows.‸', []],
  ['export default ({ x }) => {}\nfunction helper(x) { x.‸ }', []],
  ['export default ({ x }) => { // x.‸', []],
  ['export const unused = ({ ‸ }) => {}', []],
])('%j', (text, names) => expect(offers(js(text))).toEqual(names));

test.each([
  'export default ({ x }) => { x.‸',
  'export default (a) => { a.out.‸',
  'export default ({ x, out }) => x.‸.forEach((value, i) => (out[i] = 2 * value));',
  'export default ({ x }) => {\n  x.‸\n  for (;;) {}\n}',
  'export default ({ x }) => { /"/.test(x); x?.‸ }',
  'export default ({ x }) => { const row = x.subarray(0, Math.min(1, 2));\n row.map((v) => v).‸',
])('%j is an array', (text) => expect(offers(js(text))).toEqual(expect.arrayContaining(['length', 'subarray'])));

test('text that the parser gives up on offers nothing', () => {
  expect(offers(js(`export default ({ x }) => { ${'['.repeat(1e5)}‸`))).toEqual([]);
});

test('a named export is followed', () => {
  expect(offers({ ...contract('ref.js', 'ref.js::mine'), ...js('export function mine({ x, ‸') })).toEqual(REST);
});

test('fields have types, values and definitions', () => {
  const text = 'export default ({ x, gain, has_bias }) => { ';
  expect(hover(js(`${text}‸x`), { case: 'big' })).toMatch(/^x: Float64Array\n[^]*20×300/);
  expect(hover(js(`${text}ga‸in`))).toMatch(/^gain: number\n[^]*0\.5/);
  expect(hover(js(`${text}has‸_bias`))).toMatch(/^has_bias: boolean\n[^]*true/);
  expect(definition(js(`${text}ga‸in`))).toBe('c.fkc.md gain: { kind: f32 }');
});
