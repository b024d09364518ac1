import { expect, test } from 'vitest';
import { gapsIn, verdictOf } from './verdict.ts';

const result = (more = {}) => ({ case: 'a', verdict: 'pass', findings: [], untested: {}, generated: false, ...more });
const report = (results, status = 'held') => ({
  results,
  selection: {},
  state: 'done',
  summary: { claims: [{ title: 'Cost', status }], notes: [] },
});

test('a case that was not sanitized is not counted clean, and its reason is given once', () => {
  const untested = { race: 'Too large.', 'out-of-bounds': 'Too large.' };
  const found = report([result(), result({ case: 'b', untested }), result({ case: 'c', untested })]);
  expect(verdictOf(found)).toEqual({ status: 'clean', text: 'over 1 case; 2 more not fully tested' });
  expect(gapsIn(found)).toEqual(['Races and indices, on `b` and 1 more. Too large.']);
  expect(verdictOf(report([result({ untested })])).text).toBe('nothing broke on 1 case, and none was fully tested');
});

test('only a finished check with every claim held is clean', () => {
  const skipped = result({ verdict: 'skipped', findings: [{ message: 'No f16.' }] });
  const reports = [
    report([result()], 'broken'),
    report([result()], 'not-tested'),
    report([skipped], 'not-tested'),
    { ...report([result()]), summary: null, state: 'cancelled' },
  ];
  expect(reports.map((one) => verdictOf(one).status)).toEqual(['broken', 'partly-tested', 'not-tested', 'unfinished']);
  expect(gapsIn(reports[2])).toEqual(['Everything, on `a`. No f16.']);
});
