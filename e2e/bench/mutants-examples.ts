// The mutants of every variant of an example.
import { withoutBench } from '../../scripts/examples.ts';
import { unwrap } from '../../src/base/outcome.ts';
import type { Project } from '../../src/base/project.ts';
import { configsOf } from '../../src/check/configs.ts';
import { resolveProject } from '../../src/contract/resolve.ts';
import { filesOf } from '../../src/contract/steps.ts';
import { lowerProject } from '../../src/engine/lower.ts';
import { problemsOf, type Selection } from '../../src/verify/select.ts';
import { parse } from '../../src/wgsl/syntax/parser.ts';
import { print } from '../../src/wgsl/syntax/printer.ts';
import { mutationsOf } from './mutants-make.ts';

export interface Subject {
  project: Project;
  selection: Selection;
}

export interface Mutant extends Subject {
  /** `example/file:line:column before → after` */
  id: string;
  kind: string;
  original: Project;
}

/** The tuning example is wrong on purpose, for want of this `where`. */
function mended(project: Project): Project {
  const contract = project.get('contract.fkc.md') as string;
  return new Map(project).set(
    'contract.fkc.md',
    contract.replace('tune: { STEP', 'where: ["taps % STEP == 0"]\n    $&'),
  );
}

/** Both lower to one text, on each written case and under each combination of tune values. */
function lowerAlike(one: Project, other: Project, selection: Selection): boolean {
  const text = (files: Project, set: Selection['set']): string =>
    lowerProject(files, { ...selection, set }).modules.reduce((all, { wgsl }) => all + wgsl, '');
  for (const set of configsOf(problemsOf(one, selection)[0]!.variants[0]!, {}))
    if (text(one, set) !== text(other, set)) return false;
  return true;
}

/** Where variants share a file, each change to it goes to the first variant whose code it changes. */
export function variantsOf(example: string, written: Project): (Subject & { name: string; mutants: Mutant[] })[] {
  const original = withoutBench(example === 'tuning' ? mended(written) : written);
  const made = new Set<string>();
  return resolveProject(original).kernels.flatMap((kernel) =>
    kernel.variants.map((variant) => {
      const selection = { kernel: kernel.name, variant: variant.name };
      const mutants: Mutant[] = [];
      for (const path of new Set(filesOf(variant).map((file) => file.path))) {
        const module = unwrap(parse(original.get(path) as string, path));
        made.add(print(module).text);
        for (const { kind, line, column, change, text } of mutationsOf(module)) {
          const project = new Map(original).set(path, text);
          if (made.has(text) || lowerAlike(original, project, selection)) continue;
          made.add(text);
          const id = `${example}/${path}:${line}:${column} ${change}`;
          mutants.push({ id, kind, original, project, selection });
        }
      }
      return { name: `${example}/${variant.name}`, project: original, selection, mutants };
    }),
  );
}
