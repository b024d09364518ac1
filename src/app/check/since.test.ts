import { expect, test } from 'vitest';
import { follower } from './since.ts';

const files = (texts) => new Map(Object.entries(texts));

test('a line is followed past an edit, and lost inside one', () => {
  const follow = follower(files({ f: 'a\nb\nc' }), files({ f: 'a\nx\ny\nc' }));
  expect([1, 2, 3].map((line) => follow({ file: 'f', line, endLine: line })?.line)).toEqual([1, undefined, 4]);
});
