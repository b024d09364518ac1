import { expect, test } from 'vitest';
import { unwrap } from '../../base/outcome.ts';
import { parse } from '../../wgsl/syntax/parser.ts';
import { print } from '../../wgsl/syntax/printer.ts';
import { linesFrom, originsOf, sourceOf } from './origins.ts';

const SOURCE = `// A comment.
fn f(a: f32) -> f32 {
  if (a > 0) { return 1; }
  return a +
    2;
}
`;

test('a printed line belongs to each source line that has a part in it, and leads to the first', () => {
  const { text, map } = print(unwrap(parse(SOURCE, 'k.wgsl')));
  const origins = originsOf(text, map);
  const lit = (line: number) => linesFrom(origins, { file: 'k.wgsl', line }).map((at) => text.split('\n')[at - 1]);
  expect([1, 2, 3, 4, 5, 6].map(lit)).toEqual([
    [],
    ['fn f(a: f32) -> f32 {', '}'],
    ['  if (a > 0) {', '    return 1;', '  }'],
    ['  return a + 2;'],
    ['  return a + 2;'],
    ['}'],
  ]);
  expect([5, 7].map((line) => sourceOf(origins, line))).toEqual([{ file: 'k.wgsl', line: 4 }, null]);
  expect(linesFrom(origins, { file: 'other.wgsl', line: 3 })).toEqual([]);
});
