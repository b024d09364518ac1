import { expect, test } from 'vitest';
import { follower, isStale } from './since.ts';

const files = (texts) => new Map(Object.entries(texts));

test('a line is followed past an edit, and lost inside one', () => {
  const follow = follower(files({ f: 'a\nb\nc' }), files({ f: 'a\nx\ny\nc' }));
  expect([1, 2, 3].map((line) => follow({ file: 'f', line, endLine: line })?.line)).toEqual([1, undefined, 4]);
});

test('an edit that the core has not seen makes all stale but the variants that do not use the file', () => {
  const texts = { own: '1', other: '2', reference: '3' };
  const known = { project: files(texts), revisions: new Map([['k', new Map([['v', 'r']])]]) };
  const report = { kernel: 'k', variant: 'v', revision: 'r', foreign: ['other'] };
  const after = (path) => isStale(report, known, files({ ...texts, [path]: 'edited' }));
  expect(Object.keys(texts).map(after)).toEqual([true, false, true]);
  expect(isStale({ ...report, revision: 'older' }, known, known.project)).toBe(true);
});
