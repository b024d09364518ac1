// How many mechanical mutants of the examples `check` catches, and how many `run` alone does.
import { availableParallelism } from 'node:os';
import { exampleProjects, withoutBench } from '../../scripts/examples.ts';
import { isError } from '../../src/base/diagnostic.ts';
import { unwrap } from '../../src/base/outcome.ts';
import type { Project } from '../../src/base/project.ts';
import { configsOf } from '../../src/check/configs.ts';
import { table } from '../../src/cli/terminal.ts';
import { resolveProject } from '../../src/contract/resolve.ts';
import { entryStepsOf } from '../../src/contract/steps.ts';
import { Engine } from '../../src/engine/engine.ts';
import { lowerProject } from '../../src/engine/lower.ts';
import { openGpu } from '../../src/node/dawn.ts';
import { callReference } from '../../src/node/reference.ts';
import { problemsOf, type Selection } from '../../src/verify/select.ts';
import { parse } from '../../src/wgsl/syntax/parser.ts';
import { KINDS, mutationsOf } from './mutants-make.ts';
import { REASONS } from './mutants-survivors.ts';

interface Subject {
  project: Project;
  selection: Selection;
}

interface Mutant extends Subject {
  id: string;
  kind: string;
  original: Project;
}

type Fate = 'invalid' | 'run' | 'check' | 'survived';

const GOAL = { mutants: 200, share: 0.95 };
const INVALID = ['compile', 'binding', 'specialization-limit'];
const CHECK_ONLY = ['out-of-bounds', 'race', 'not-deterministic', 'layout-claim'];

/** All of the gallery would take hours, so only the first rungs of these ladders are mutated. */
const VARIANTS: Record<string, string[]> = {
  matmul: ['naive', 'tiled', 'register', 'vectorized'],
  softmax: ['three_pass', 'online', 'workgroup'],
  'prefix-sum': ['serial', 'doubling', 'blocked'],
  histogram: ['direct', 'staged'],
};

/** The tuning example is wrong on purpose, for want of this `where`. */
function mended(project: Project): Project {
  const contract = project.get('contract.fkc.md') as string;
  return new Map(project).set(
    'contract.fkc.md',
    contract.replace('tune: { STEP', 'where: ["taps % STEP == 0"]\n    $&'),
  );
}

function mutantsOf(example: string, project: Project): Mutant[] {
  const made = new Map<string, Mutant>();
  for (const kernel of resolveProject(project).kernels) {
    for (const variant of kernel.variants) {
      const selection = { kernel: kernel.name, variant: variant.name };
      for (const {
        file: { path },
        entry,
      } of entryStepsOf(variant.steps)) {
        const module = unwrap(parse(project.get(path) as string, path));
        const others = module.declarations.flatMap((one) =>
          entry && one.kind === 'fn' && one.attributes.length > 0 && one.name !== entry ? one.name : [],
        );
        for (const { kind, place, within, change, text } of mutationsOf(module)) {
          if (others.includes(within) || made.has(text)) continue;
          made.set(text, {
            id: `${example}/${path}:${place} ${change}`,
            kind,
            original: project,
            project: new Map(project).set(path, text),
            selection,
          });
        }
      }
    }
  }
  return [...made.values()];
}

/** It lowers to the original's very text, on each written case and under each combination of tune values. */
function isNoChange({ project, original, selection }: Mutant): boolean {
  const configs = [...configsOf(problemsOf(project, selection)[0]!.variants[0]!, {})];
  const texts = (files: Project): string =>
    configs.flatMap((set) => lowerProject(files, { ...selection, set }).modules.map(({ wgsl }) => wgsl)).join();
  return texts(project) === texts(original);
}

/** The verdicts of a run, without its timing. */
async function failsRun(engine: Engine, { project, selection }: Subject): Promise<boolean> {
  const { results } = await engine.run(project, { selection, timing: false });
  return results.some(({ findings }) => findings.some(isError));
}

async function fateOf(engine: Engine, mutant: Subject): Promise<Fate> {
  const { results } = await engine.check(mutant.project, { selection: mutant.selection, bail: true });
  const { findings, generated } = results.at(-1)!;
  const codes = findings.filter(isError).map(({ code }) => code);
  if (codes.length === 0) return 'survived';
  if (generated) return 'check';
  if (codes.some((code) => INVALID.includes(code))) return 'invalid';
  // Where only a sanitizer stopped the check, a later written case may still fail.
  const byRun = codes.some((code) => !CHECK_ONLY.includes(code)) || (await failsRun(engine, mutant));
  return byRun ? 'run' : 'check';
}

/** Nothing is timed, and most of the work is compiling, so a few engines share it. */
async function fatesOf<S extends Subject>(gpu: GPU, subjects: S[]): Promise<(S & { fate: Fate })[]> {
  const fates: Fate[] = [];
  const queue = subjects.entries();
  const work = async (): Promise<void> => {
    const engine = new Engine({ gpu, callReference });
    for (const [i, subject] of queue) fates[i] = await fateOf(engine, subject);
    await engine.dispose();
  };
  await Promise.all(Array.from({ length: Math.min(4, availableParallelism()) }, work));
  return subjects.map((subject, i) => ({ ...subject, fate: fates[i]! }));
}

export async function mutants(only?: string[]): Promise<void> {
  const gpu = (await openGpu())!;
  const started = performance.now();
  const wanted = exampleProjects(only).flatMap((example) => {
    const project = withoutBench(example.name === 'tuning' ? mended(example.project) : example.project);
    const inGallery = problemsOf(example.project, { case: 'bench' }).length > 0;
    const own = mutantsOf(example.name, project).filter(
      ({ selection }) => !inGallery || VARIANTS[example.name]?.includes(selection.variant!),
    );
    const selections = [...new Set(own.map(({ selection }) => selection))];
    return selections.map((selection) => ({
      name: `${example.name}/${selection.variant}`,
      project,
      selection,
      own: own.filter((one) => one.selection === selection),
    }));
  });
  // A variant that fails as it is would have all its mutants counted as caught.
  const originals = await fatesOf(gpu, wanted);
  const faulty = originals.filter(({ fate }) => fate !== 'survived').map(({ name }) => name);
  const all = await fatesOf(
    gpu,
    originals.flatMap(({ fate, own }) => (fate === 'survived' ? own : [])),
  );

  const same = all.filter((one) => one.fate === 'survived' && isNoChange(one));
  const valid = all.filter((one) => one.fate !== 'invalid' && !same.includes(one));
  const count = (kind: string, ...fates: Fate[]): number =>
    valid.filter((one) => (kind === 'all' || one.kind === kind) && fates.includes(one.fate)).length;
  const total = (kind: string): number => count(kind, 'run', 'check', 'survived');
  const share = (kind: string, ...fates: Fate[]): string =>
    `${count(kind, ...fates)} (${((100 * count(kind, ...fates)) / Math.max(1, total(kind))).toFixed(1)}%)`;
  const lines = table<string>(
    [
      { title: 'kind', cell: (kind) => kind },
      { title: 'mutants', cell: (kind) => String(total(kind)), numeric: true },
      { title: 'run catches', cell: (kind) => share(kind, 'run'), numeric: true },
      { title: 'check catches', cell: (kind) => share(kind, 'run', 'check'), numeric: true },
    ],
    [...Object.keys(KINDS), 'all'],
  );
  const met = valid.length >= GOAL.mutants && count('all', 'run', 'check') >= GOAL.share * valid.length;
  console.log(`\nMutants of the examples, in ${Math.round((performance.now() - started) / 1000)} s`);
  for (const line of lines) console.log(`  ${line}`);
  console.log(`  Goal: ${100 * GOAL.share}% of at least ${GOAL.mutants}; ${met ? 'met' : 'MISSED'}.`);
  const alike = valid.filter(({ id, fate }) => fate === 'survived' && REASONS[id]?.startsWith('Equivalent')).length;
  console.log(`  Of the ${count('all', 'survived')} survivors, ${alike} are labelled equivalent: still right kernels.`);
  console.log(
    `  Left out: ${all.length - valid.length - same.length} that do not compile, and ${same.length} that lower to the original's text.`,
  );
  if (faulty.length > 0) console.log(`  Not mutated, since check fails them as they are: ${faulty.join(', ')}.`);
  console.log('  Neither column runs a `bench` case.');
  console.log('  Survivors, with model-labelled reasons:');
  for (const { id } of valid.filter(({ fate }) => fate === 'survived'))
    console.log(`    ${id}\n      ${REASONS[id] ?? 'no reason on record'}`);
}
