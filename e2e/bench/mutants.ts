// How many mechanical mutants of the examples `check` catches, and how many `run` alone does.
import { availableParallelism } from 'node:os';
import { exampleProjects } from '../../scripts/examples.ts';
import { isError } from '../../src/base/diagnostic.ts';
import { table } from '../../src/cli/terminal.ts';
import { Engine } from '../../src/engine/engine.ts';
import { openGpu } from '../../src/node/dawn.ts';
import { sleepBetweenPolls } from '../../src/node/polling.ts';
import { callReference } from '../../src/node/reference.ts';
import { problemsOf } from '../../src/verify/select.ts';
import { counterexample, SHAPES } from './mutants-equivalence.ts';
import { variantsOf, type Mutant, type Subject } from './mutants-examples.ts';
import { KINDS } from './mutants-make.ts';
import { reasonFor } from './mutants-survivors.ts';
import { printGoal } from './report.ts';

/** `right` is a survivor whose reason the runs against its original bear out. */
type Fate = 'invalid' | 'run' | 'check' | 'right' | 'survived';
type Judged = Mutant & { fate: Fate; note?: string };

const GOAL = 0.99;
const INVALID = ['compile', 'binding', 'specialization-limit'];

/** As a run judges it, less the timing and the search for the faulty line. */
async function fateInRun({ context }: Engine, { project, selection }: Subject): Promise<Fate> {
  for (const problem of problemsOf(project, selection, context)) {
    const fault = (await problem.verify(problem.variants[0]!)).findings.find(isError);
    if (fault) return INVALID.includes(fault.code) ? 'invalid' : 'run';
  }
  return 'survived';
}

async function failsCheck(engine: Engine, { project, selection }: Subject): Promise<boolean> {
  const { results } = await engine.check(project, { selection, bail: true });
  return results.some(({ findings }) => findings.some(isError));
}

async function judge(engine: Engine, mutant: Mutant): Promise<Judged> {
  const fate = await fateInRun(engine, mutant);
  if (fate !== 'survived') return { ...mutant, fate };
  if (await failsCheck(engine, mutant)) return { ...mutant, fate: 'check' };
  const reason = reasonFor(mutant);
  const against = await counterexample(mutant, engine.context);
  if (reason && !against) return { ...mutant, fate: 'right', note: reason };
  return { ...mutant, fate, note: against ?? 'It has no reason on record.' };
}

/** Nothing is timed, and much of the work is compiling, so a few engines share it. */
async function onEngines<T, R>(gpu: GPU, items: T[], each: (engine: Engine, item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  const queue = items.entries();
  const work = async (): Promise<void> => {
    const engine = new Engine({ gpu, callReference });
    for (const [i, item] of queue) results[i] = await each(engine, item);
    await engine.dispose();
  };
  await Promise.all(Array.from({ length: Math.min(4, availableParallelism()) }, work));
  return results;
}

function report(all: Judged[]): void {
  const count = (kind: string, ...fates: Fate[]): number =>
    all.filter((one) => (kind === 'all' || one.kind === kind) && fates.includes(one.fate)).length;
  const wrong = (kind: string): number => count(kind, 'run', 'check', 'survived');
  const share = (kind: string, ...fates: Fate[]): string =>
    `${count(kind, ...fates)} (${((100 * count(kind, ...fates)) / Math.max(1, wrong(kind))).toFixed(1)}%)`;
  const lines = table<string>(
    [
      { title: 'kind', cell: (kind) => kind },
      { title: 'mutants', cell: (kind) => String(wrong(kind) + count(kind, 'right')), numeric: true },
      { title: 'still right', cell: (kind) => String(count(kind, 'right')), numeric: true },
      { title: 'run catches', cell: (kind) => share(kind, 'run'), numeric: true },
      { title: 'check catches', cell: (kind) => share(kind, 'run', 'check'), numeric: true },
    ],
    [...Object.keys(KINDS), 'all'],
  );
  for (const line of lines) console.log(`  ${line}`);
  const caught = `Of ${wrong('all')} that are not shown to be right, check catches ${share('all', 'run', 'check')}`;
  printGoal(caught, count('all', 'run', 'check') >= GOAL * wrong('all'), `at least ${100 * GOAL}%`);
  console.log(`  Left out: ${count('all', 'invalid')} that do not compile. Neither column runs a \`bench\` case.`);
  const titles = { right: `Like the original on ${SHAPES} shapes, with model-labelled reasons`, survived: 'Missed' };
  for (const [fate, title] of Object.entries(titles)) {
    const own = all.filter((one) => one.fate === fate);
    if (own.length > 0) console.log(`  ${title}:`);
    for (const note of new Set(own.map((one) => one.note))) {
      console.log(`    ${note}`);
      for (const { id } of own.filter((one) => one.note === note)) console.log(`      ${id}`);
    }
  }
}

export async function mutants(only?: string[]): Promise<void> {
  sleepBetweenPolls();
  const gpu = (await openGpu())!;
  const all: Judged[] = [];
  console.log('\nMutants of the examples');
  for (const { name, project } of exampleProjects(only)) {
    const started = performance.now();
    const variants = variantsOf(name, project);
    // A variant that fails as it is would have all its mutants counted as caught.
    const faulty = await onEngines(gpu, variants, failsCheck);
    for (const variant of variants.filter((_, i) => faulty[i]))
      console.log(`  ${variant.name} is not mutated, since check fails it as it is.`);
    const own = variants.flatMap((variant, i) => (faulty[i] ? [] : variant.mutants));
    all.push(...(await onEngines(gpu, own, judge)));
    console.log(`  ${name}: ${own.length} in ${Math.round((performance.now() - started) / 1000)} s`);
  }
  report(all);
}
