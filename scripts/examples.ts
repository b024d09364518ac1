// The examples, as the tests and the benchmarks run them.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../src/base/project.ts';
import { ROOT } from '../src/cli/paths.ts';
import { loadFolder } from '../src/node/folder.ts';

const EXAMPLES = join(ROOT, 'public/examples');

/** The whole of one, with the `live` case that it plays on. */
export const exampleProject = (name: string): Project => loadFolder(join(EXAMPLES, name)).project;

/** An example writes such a case on one line. */
function withoutCase(project: Project, name: string): Project {
  const contract = project.get('contract.fkc.md') as string;
  return new Map(project).set('contract.fkc.md', contract.replace(new RegExp(`.*name: ${name},.*`), ''));
}

/** `only` names some of their folders. The `live` and `large` cases are left out: they are for a GPU, and slow to simulate. */
export function exampleProjects(only?: string[]): { name: string; project: Project }[] {
  return (only ?? readdirSync(EXAMPLES)).map((name) => ({
    name,
    project: ['live', 'large'].reduce(withoutCase, exampleProject(name)),
  }));
}

/** A `bench` case is there to be timed, and takes seconds. */
export const withoutBench = (project: Project): Project => withoutCase(project, 'bench');
