import { expect, test } from 'vitest';
import { isStale } from './stale.ts';

const files = (texts) => new Map(Object.entries(texts));

test('an edit that the core has not seen makes all stale but the variants that do not use the file', () => {
  const texts = { own: '1', other: '2', reference: '3' };
  const known = { project: files(texts), revisions: new Map([['k', new Map([['v', 'r']])]]) };
  const report = { kernel: 'k', variant: 'v', revision: 'r', foreign: ['other'] };
  const after = (path) => isStale(report, { known, project: files({ ...texts, [path]: 'edited' }) });
  expect(Object.keys(texts).map(after)).toEqual([true, false, true]);
  expect(isStale({ ...report, revision: 'older' }, { known, project: known.project })).toBe(true);
});

test('a result is stale once a part of its basis has changed, and no other part counts', () => {
  const now = { run: 2, project: files({}), policy: {}, request: { case: 'a' } };
  const made = { project: now.project, request: { case: 'a' } };
  expect(isStale(made, { ...now, run: 3, policy: { budget: 1 } })).toBe(false);
  expect(isStale(made, { ...now, project: files({}) })).toBe(true);
  expect(isStale(made, { ...now, request: { case: 'b' } })).toBe(true);
  expect(isStale(null, now)).toBe(true);
});
