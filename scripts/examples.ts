// The examples, as the tests and the benchmarks run them.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../src/base/project.ts';
import { ROOT } from '../src/cli/paths.ts';
import { loadFolder } from '../src/node/folder.ts';

const EXAMPLES = join(ROOT, 'public/examples');

/** `only` names some of their folders. */
export function exampleProjects(only?: string[]): { name: string; project: Project }[] {
  return (only ?? readdirSync(EXAMPLES)).map((name) => ({ name, project: loadFolder(join(EXAMPLES, name)).project }));
}

/** A `bench` case is there to be timed, and takes seconds. An example writes it on one line. */
export function withoutBench(project: Project): Project {
  const contract = project.get('contract.fkc.md') as string;
  return new Map(project).set('contract.fkc.md', contract.replace(/.*name: bench,.*/, ''));
}
