import { expect, test } from 'vitest';
import { resolveProject } from '../resolve.ts';
import { addCase } from './add-case.ts';

const CASE = { name: 'race', dims: { len: 3 }, inputs: { x: { values: [1, -2.5, 1e-30], strides: [2], offset: 0 } } };
const ITEM = '{ name: race, dims: { len: 3 }, inputs: { x: { values: [1, -2.5, 1e-30], strides: [2], offset: 0 } } }';
const contract = (rest, extent = 'len') =>
  `# K\n\n\`\`\`fkc\nkernel: k\naccept: { inputs: [{ name: x, dtypes: [F32], shape: [${extent}] }] }
return: { outputs: [{ name: out, shape: [] }] }\nentry_point: k.wgsl\n${rest}\`\`\`\nAfter.\n`;
const projectOf = (text) => new Map(Object.entries({ 'c.fkc.md': text, 'k.wgsl': '' }));
const namesIn = (text) => resolveProject(projectOf(text)).kernels[0].cases.map(({ name }) => name);

const FORMS = [
  ['cases:\n  - dims: { len: 1 } # one\n# end\n', `cases:\n  - dims: { len: 1 } # one\n  - ${ITEM}\n# end\n`],
  ['cases:\n- dims:\n    len: 1\n\nloop_limit: 9\n', `cases:\n- dims:\n    len: 1\n- ${ITEM}\n\nloop_limit: 9\n`],
  ['cases: [{ dims: { len: 1 } }, ] # one\n', `cases: [{ dims: { len: 1 } }, ${ITEM}, ] # one\n`],
  ['cases: []\n', `cases: [${ITEM}]\n`],
  ['cases: null\n', `cases: [${ITEM}]\n`],
  ['cases: ~ # none\n', `cases: [${ITEM}] # none\n`],
  ['notes: >\n  Some\n  words\n', `notes: >\n  Some\n  words\ncases:\n  - ${ITEM}\n`],
  ['', `cases:\n  - ${ITEM}\n`],
];

test.each(FORMS)('adds to %j and changes nothing else, with either line ending', (before, after) => {
  for (const ending of ['\n', '\r\n']) {
    const [was, is] = [before, after].map((rest) => `\uFEFF${contract(rest).replaceAll('\n', ending)}`);
    const { value } = addCase(projectOf(was), 'k', CASE);
    expect(value.text).toBe(is);
    expect(is.split(ending)[value.at.line - 1].slice(value.at.column - 1, value.at.endColumn - 1)).toBe('race');
  }
});

test('a case is added once, whatever it is called by then', () => {
  const text = addCase(projectOf(contract('')), 'k', CASE).value.text.replace('name: race', 'name: mine');
  expect(addCase(projectOf(text), 'k', { ...CASE, params: undefined }).value).toMatchObject({ text, name: 'mine' });
});

test('a name that is taken gets a number', () => {
  let text = contract('');
  for (let i = 0; i < 3; i++) text = addCase(projectOf(text), 'k', { ...CASE, seed: i }).value.text;
  expect(namesIn(text)).toEqual(['race', 'race_2', 'race_3']);
  const sweep = contract('cases: [{ name: race, dims: { len: [1, 2] } }]\n');
  expect(addCase(projectOf(sweep), 'k', CASE).value.name).toBe('race_2');
});

test('the case that a section ran without a list is kept', () => {
  const { value } = addCase(projectOf(contract('', 3)), 'k', { name: 'mismatch', inputs: { x: { constant: 0 } } });
  expect(namesIn(value.text)).toEqual(['default', 'mismatch']);
});

test('a case that no longer fits is refused', () => {
  expect(addCase(projectOf(contract('', 'size')), 'k', CASE).diagnostics[0].message).toContain('does not fit');
  expect(addCase(projectOf(contract('')), 'gone', CASE).diagnostics[0].message).toContain('no kernel `gone`');
});
