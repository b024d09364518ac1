import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../cli/paths.ts';
import { outlineLesson } from '../../lessons/lesson.ts';
import { loadFolder } from '../../node/folder.ts';
import { glanceAt } from '../workspace/glance.ts';
import { firstFile, pathsOf } from './files.ts';

const projectOf = (contract, yaml, ...others) =>
  new Map([
    [contract, `Prose, with entry_point: a.wgsl\n\n\`\`\`fkc\n${yaml}\n\`\`\`\n`],
    ...others.map((path) => [path, '']),
  ]);

test('each built-in lesson opens on the file that its student edits, and its solution is known', () => {
  const lessons = join(ROOT, 'public/lessons');
  for (const id of readdirSync(lessons)) {
    const { project } = loadFolder(join(lessons, id));
    const { edit, solution } = outlineLesson(project);
    expect([id, firstFile(project), glanceAt(project).solution]).toEqual([id, edit, solution]);
  }
});

test.each([
  ['c.fkc.md', '# entry_point: a.wgsl\nentry_point: b.wgsl::main', 'b.wgsl'],
  ['c.fkc.md', 'variants: [{ entry_point: "./my b.wgsl" }, { entry_point: a.wgsl }]', 'my b.wgsl'],
  ['k/c.fkc.md', 'entry_point: b.wgsl', 'k/b.wgsl'],
  ['c.fkc.md', 'entry_point: gone.wgsl\nlesson: { id: x, solution: a.wgsl }', 'b.wgsl'],
])('%s with %j opens on %s', (contract, yaml, file) => {
  expect(firstFile(projectOf(contract, yaml, 'a.wgsl', 'b.wgsl', 'my b.wgsl', 'k/b.wgsl'))).toBe(file);
});

test('the student’s own file is never taken for the solution', () => {
  const project = projectOf('c.fkc.md', 'entry_point: a.wgsl\nlesson:\n  solution: a.wgsl', 'a.wgsl');
  expect(glanceAt(project)).toEqual({ lesson: 'c.fkc.md', start: 'a.wgsl' });
});

test('an edit to a kernel scans and sorts nothing, and a new name does', () => {
  const project = projectOf('c.fkc.md', 'entry_point: b.wgsl', 'a.wgsl');
  const [glance, paths] = [glanceAt(project), pathsOf(project)];
  const edited = new Map(project).set('a.wgsl', '// typed');
  expect(glanceAt(edited)).toBe(glance);
  expect(pathsOf(edited)).toBe(paths);
  const renamed = projectOf('c.fkc.md', 'entry_point: b.wgsl', 'b.wgsl');
  expect([glanceAt(renamed).start, pathsOf(renamed)]).toEqual(['b.wgsl', ['c.fkc.md', 'b.wgsl']]);
});
