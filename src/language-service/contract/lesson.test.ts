import { expect, test } from 'vitest';
import { resolveProject } from '../../contract/resolve.ts';
import { contract, hover, offers, queryOf } from '../testing.ts';

const lesson = (text) => contract('cases:', `lesson: ${text}\ncases:`);
const resolved = (text) => resolveProject(queryOf({ ...lesson(text), 's.wgsl': '‸' }).project);

test('the keys and values of a lesson are completed and explained', () => {
  expect(offers(lesson('{ ‸ }'))).toEqual(['id', 'edit', 'solution', 'hints', 'budget']);
  expect(offers(lesson('{ solution: ‸ }'))).toContain('k.wgsl');
  const names = offers(lesson('{ budget: { bytes: 4 * ‸ } }'));
  expect(names).toEqual(expect.arrayContaining(['rows', 'gain', 'n', 'ceil']));
  expect(hover(lesson('{ hin‸ts: [a] }'))).toContain('one at a time');
});

test('a solution sees the names that the student’s file sees', () => {
  const files = { ...lesson('{ id: a, solution: s.wgsl }'), 's.wgsl': 'fn f() { let a = co‸ls; }' };
  expect(hover(files)).toContain('const cols = 3');
});

test.each([
  ['{ hints: [a] }', 'needs an `id`'],
  ['{ id: a, edit: s.wgsl }', 'No variant of this section uses `s.wgsl`'],
  ['{ id: a, solution: k.wgsl }', 'a file of its own'],
  ['{ id: a, solution: gone.wgsl }', 'no file `gone.wgsl`'],
  ['{ id: a, solution: ../s.wgsl }', 'leaves the project'],
  ['{ id: a, budget: { bytes: 4 * row } }', 'Did you mean `rows`'],
  ['{ id: a, budget: 100 }', 'must be a mapping'],
  [`{ id: a, hints: [${Array(17).fill('a')}] }`, 'at most 16'],
])('`lesson: %s` is an error at its line, and the kernel still runs', (text, message) => {
  const { diagnostics, kernels } = resolved(text);
  expect(diagnostics).toMatchObject([{ line: 19, code: 'binding', message: expect.stringContaining(message) }]);
  expect(kernels[0].variants[0].diagnostics).toEqual([]);
});

test('a lesson changes no revision', () => {
  const revision = (text) => resolved(text).kernels[0].variants[0].revision;
  expect(revision('{ id: a, solution: s.wgsl, hints: [b] }')).toBe(revision('null'));
});
