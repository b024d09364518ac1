import { expect, test } from 'vitest';
import { outcomeFor } from './outcome.ts';

const project = new Map([
  ['contract.fkc.md', 'cases'],
  ['k.wgsl', 'kernel'],
]);
const row = { kernel: 'k', variant: 'v', case: 'a', dtypes: ['F32'], verdict: 'pass' };
const passed = { ...row, findings: [], untested: {} };
const at = (line) => ({ file: 'k.wgsl', line, endLine: line });
const racy = {
  ...passed,
  verdict: 'fail',
  findings: [{ severity: 'error', code: 'race', ...at(12), related: [at(9)] }],
};

function textOf(report, result = {}, { now = project, revision = 'r' } = {}) {
  const basis = { kernel: 'k', variant: 'v', revision: 'r', foreign: [], project };
  const selection = { case: 'a', dtypes: ['F32'] };
  const done = { ...basis, live: true, selection, state: 'done', results: [passed], summary: { claims: [] } };
  const known = { project: now, revisions: new Map([['k', new Map([['v', revision]])]]) };
  return outcomeFor({ ...row, ...result }, { project: now, known, check: { reports: [{ ...done, ...report }] } })?.text;
}

const otherCases = { now: new Map(project).set('contract.fkc.md', 'other cases') };

test('a row is called checked only for the text, case and dtypes that were', () => {
  expect(textOf({})).toBe('checked: 1');
  expect(textOf({ selection: {} }, { case: 'b' })).toBe('checked: 1');
  const others = [
    textOf({}, { case: 'b' }),
    textOf({}, { dtypes: ['F16'] }),
    textOf({}, {}, otherCases),
    textOf({}, {}, { revision: 'edited' }),
    textOf({ state: 'cancelled', summary: null }),
  ];
  expect(new Set(others)).toEqual(new Set(['not checked yet']));
  expect(textOf({ results: [{ ...passed, untested: { race: 'Too large.' } }] })).toBe('partly checked: 1');
  expect(textOf({}, { verdict: 'fail' })).toBeUndefined();
});

test('a fault shows at once and on every row of its variant, until it may have been fixed', () => {
  const results = [passed, racy];
  expect(textOf({ results, state: 'running', summary: null })).toBe('race: lines 9 and 12');
  expect(textOf({ results }, { case: 'b', dtypes: ['F16'] })).toBe('race: lines 9 and 12');
  expect(textOf({ results, live: false }, {}, otherCases)).toBe('race: lines 9 and 12');
  expect(textOf({ results }, {}, otherCases)).toBe('not checked yet');
  expect(textOf({ results, live: false }, {}, { revision: 'edited' })).toBe('not checked yet');
});
