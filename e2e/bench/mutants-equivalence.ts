// Tests the claim that a mutant computes what its original does. It draws shapes of its own, and none of `check`'s.
import { capture, captureAsync } from '../../src/base/outcome.ts';
import type { Case } from '../../src/contract/kernel.ts';
import type { Contents } from '../../src/gpu/bound-plan.ts';
import type { Config, Plan } from '../../src/plan/plan.ts';
import { elementsOf, workloadOf } from '../../src/plan/workload.ts';
import { simulate, type Schedule, type SimulateOptions } from '../../src/simulator/simulate.ts';
import { Dice } from '../../src/simulator/testing/programs/scope.ts';
import type { Dtype } from '../../src/tensor/dtype.ts';
import { candidateWith } from '../../src/verify/candidate.ts';
import { outputsOf, valuesOf } from '../../src/verify/outputs.ts';
import type { Context, Problem } from '../../src/verify/problem.ts';
import { Races } from '../../src/verify/sanitizers/races.ts';
import { problemsOf, type Selection } from '../../src/verify/select.ts';
import type { Mutant, Subject } from './mutants-examples.ts';

/** How many shapes are compared, each under a schedule, a subgroup size and tune values of its own. */
export const SHAPES = 48;
const MOST_DRAWS = 1000 * SHAPES;
const MOST_ELEMENTS = 2 ** 17;
const BUDGET = 2 ** 21;
/** A mutant may add in another order. This is a share of the output's largest element. */
const ROUNDING: Partial<Record<Dtype, number>> = { F32: 2 ** -18, F16: 2 ** -9, BF16: 2 ** -7 };
const SUBGROUP_SIZES = [4, 8, 16, 32, 64, 128];
const ORDERS: Schedule['order'][] = ['forwards', 'reversed', 'shuffled'];

/** One execution of the original. */
interface Trial {
  /** An index into the written cases, which give it all but `changes`. */
  model: number;
  changes: Pick<Case, 'dims' | 'seed' | 'inputs'>;
  config: Config;
  setting: Pick<SimulateOptions, 'schedule' | 'subgroupSize'>;
  before: Contents;
  after: Contents;
}

/** Mostly small, often a multiple of what a `where` may ask for, and now and then next to a power of two. */
function extent(dice: Dice): number {
  return dice.choose([
    [4, () => dice.between(1, 9)],
    [2, () => dice.between(10, 140)],
    [3, () => dice.pick([4, 4, 8, 32]) * dice.between(1, 12)],
    [2, () => 2 ** dice.between(3, 13) + dice.pick([-4, -1, 0, 1, 4])],
  ]);
}

/** One long axis among short ones reaches past the largest strip or tile within the budget. */
function elongated(dice: Dice, names: string[]): Map<string, number> {
  const long = dice.pick(names);
  const most = 2 ** dice.between(8, names.length === 1 ? 16 : 13);
  const length = dice.between(most / 2, most);
  const step = dice.pick([1, 4, 32]);
  return new Map(names.map((name) => [name, name === long ? length - (length % step) : dice.pick([1, 2, 3, 4, 8])]));
}

function planOn(written: Problem, changes: Partial<Case>, config: Config): { plan: Plan; problem: Problem } | null {
  const workload = capture(() => workloadOf(written.kernel, { ...written.case, ...changes }, written.key));
  if (!workload.ok || elementsOf(workload.value) > MOST_ELEMENTS) return null;
  const problem = written.on(workload.value);
  const planned = problem.plan(candidateWith(written.variants[0]!, config));
  return planned.ok ? { plan: planned.value.plan, problem } : null;
}

function difference(plan: Plan, theirs: Contents, ours: Contents): string | undefined {
  for (const output of outputsOf(plan)) {
    const [want, got] = [valuesOf(output, theirs), valuesOf(output, ours)];
    const slack = (ROUNDING[output.dtype] ?? 0) * want.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    const at = want.findIndex((value, i) => !Object.is(value, got[i]) && !(Math.abs(value - got[i]!) <= slack));
    if (at >= 0) return `${output.name}[${at}] is ${got[at]}, and ${want[at]} in the original`;
  }
  return undefined;
}

/** Data that is written out, or in a file, fits one shape only. */
function modelsOf({ project, selection }: Subject, context: Context): Problem[] {
  return problemsOf(project, selection, context).filter(
    (one) => ![...one.case.inputs.values()].some(({ kind }) => kind === 'values' || kind === 'file'),
  );
}

/** The case's data, but each input that has a `range` spans it. */
function acrossRange({ kernel, case: written }: Problem): Case['inputs'] {
  const inputs = new Map(written.inputs);
  for (const { name, range, span } of kernel.inputs)
    if (range) inputs.set(name, { kind: 'uniform', lo: range[0], hi: range[1], span });
  return inputs;
}

async function drawTrials(original: Subject, context: Context): Promise<Trial[]> {
  const dice = new Dice(1);
  const models = modelsOf(original, context);
  const trials: Trial[] = [];
  for (let seed = 0; seed < MOST_DRAWS && trials.length < SHAPES; seed++) {
    const model = dice.between(0, models.length - 1);
    const { case: written, variants } = models[model]!;
    const names = [...written.dims.keys()];
    const dims = seed % 2 === 0 ? new Map(names.map((name) => [name, extent(dice)])) : elongated(dice, names);
    const changes = { dims, seed, inputs: dice.oneIn(2) ? written.inputs : acrossRange(models[model]!) };
    const config = Object.fromEntries(variants[0]!.tune.map(({ name, values }) => [name, dice.pick(values)]));
    const { plan, problem } = planOn(models[model]!, changes, config) ?? {};
    if (!plan || !problem) continue;
    const schedule = { order: ORDERS[trials.length % 3]!, interleaved: trials.length % 2 === 1, seed };
    const setting = { schedule, subgroupSize: dice.pick(plan.subgroupSizes ?? SUBGROUP_SIZES) };
    const before = problem.contentsOf(plan);
    const after = await captureAsync(() => simulate(plan, before, { ...setting, budget: { left: BUDGET } }));
    if (after.ok) trials.push({ model, changes, config, setting, before, after: after.value });
  }
  return trials;
}

async function faultOf(plan: Plan, { setting, before, after }: Trial): Promise<string | undefined> {
  let strayed = false;
  const races = new Races();
  const listeners = [races, { outside: () => void (strayed = true) }];
  const ours = await captureAsync(() =>
    simulate(plan, before, { ...setting, listeners, budget: { left: 256 * BUDGET } }),
  );
  if (!ours.ok) return `it stops: ${ours.diagnostics[0]!.message}`;
  if (strayed) return 'it goes out of bounds';
  return races.findings.length > 0 ? 'it has a race' : difference(plan, after, ours.value);
}

/** The mutants of a variant share its selection, and so its trials. */
const drawn = new WeakMap<Selection, Promise<Trial[]>>();

/** The first case on which the mutant is not like its original, if there is one among `SHAPES`. */
export async function counterexample(mutant: Mutant, context: Context): Promise<string | undefined> {
  const { original, selection } = mutant;
  if (!drawn.has(selection)) drawn.set(selection, drawTrials({ project: original, selection }, context));
  const trials = await drawn.get(selection)!;
  if (trials.length < SHAPES) return `Only ${trials.length} shapes could be compared.`;
  const models = modelsOf(mutant, context);
  for (const trial of trials) {
    const { model, changes, config, setting } = trial;
    const plan = planOn(models[model]!, changes, config)?.plan;
    const fault = plan ? await faultOf(plan, trial) : 'it has no plan';
    const values = { ...Object.fromEntries(changes.dims), ...config, subgroupSize: setting.subgroupSize };
    if (fault) return `With ${JSON.stringify(values)}, ${fault}.`;
  }
  return undefined;
}
