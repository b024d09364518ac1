import fc from 'fast-check';
import { expect, test } from 'vitest';
import { revert } from './revert.ts';

const of = (text?: string) => new Map(text === undefined ? [] : [['a', text]]);
function undo(before?: string, after?: string, now?: string) {
  const { project, conflicts } = revert(of(now), { before: of(before), after: of(after) });
  return conflicts.length > 0 ? 'conflict' : project.get('a');
}

test.each([
  ['a\nb\n', 'a\nB\n', 'typed a\nB\n', 'typed a\nb\n'],
  ['a\nb', 'a\nB', 'a\nB\ntyped', 'a\nb\ntyped'],
  ['a\nb\n', 'a\nB\n', 'a\ntyped\nB\n', 'a\ntyped\nb\n'],
  ['a\nb\n', 'a\nB\n', 'a\nB typed\n', 'conflict'],
  ['old', undefined, 'made again', 'conflict'],
  [undefined, 'added', 'added, and typed', 'conflict'],
  [undefined, 'added', 'added', undefined],
  ['same', 'same', 'typed', 'typed'],
])('%j became %j and then %j, so Undo gives %j', (before, after, now, undone) => {
  expect(undo(before, after, now)).toBe(undone);
});

test('a typed line is never lost without a conflict, and with none typed all comes back', () => {
  const lines = fc.array(fc.constantFrom('a', 'b', 'c', ''));
  const property = fc.property(lines, lines, fc.nat(), (old, changed, at) => {
    const [before, after] = [old.join('\n'), changed.join('\n')];
    expect(undo(before, after, after)).toBe(before);
    const now = changed.toSpliced(at % (changed.length + 1), 0, 'typed').join('\n');
    expect(undo(before, after, now)).toMatch(/^(typed|conflict)$/m);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
