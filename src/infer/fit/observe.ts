// Simulates one case of a draft, and says what is wrong with it.
import type { Diagnostic } from '../../base/diagnostic.ts';
import { getOrInsert } from '../../base/maps.ts';
import { unwrap } from '../../base/outcome.ts';
import type { Contents } from '../../gpu/bound-plan.ts';
import type { Plan } from '../../plan/plan.ts';
import { skip, workloadOf } from '../../plan/workload.ts';
import { projection, SimulatorBackend } from '../../simulator/backend.ts';
import type { Dataflow, Listener } from '../../simulator/listener.ts';
import { simulate } from '../../simulator/simulate.ts';
import { elementCount } from '../../tensor/shape.ts';
import { texelShapeOf } from '../../tensor/texture.ts';
import type { Candidate } from '../../verify/candidate.ts';
import { UNWRITTEN, type OutputView } from '../../verify/compare.ts';
import { outputsOf, type PlannedOutput } from '../../verify/outputs.ts';
import type { Problem } from '../../verify/problem.ts';
import { Bounds, waiversIn } from '../../verify/sanitizers/bounds.ts';
import { Races, type Conflict } from '../../verify/sanitizers/races.ts';
import { OpenValues } from '../../verify/sanitizers/values.ts';
import { verifyExecution } from '../../verify/verdict.ts';
import type { Shader } from '../../wgsl/lower.ts';
import { Reaches } from './reach.ts';
import { Suspects, type Suspect } from './suspects.ts';

/** In scalar operations: for one simulation, and for a search. A plan counts as `planning` for each unit of its inlined size. */
const WORK = { one: 2 ** 24, all: 2 ** 27, planning: 2 ** 9, leastPlan: 2 ** 19 };

/** What the outputs show: nothing but zeros, mostly NaN, the same whatever the data, or a result. */
export type Output = 'zero' | 'nan' | 'constant' | 'varied';

export interface Observation {
  faults: Diagnostic[];
  /** Those of `faults` that are reads out of bounds. */
  strayReads: Diagnostic[];
  conflicts: Conflict[];
  reaches: Reaches;
  /** The outputs that have an element with no store. */
  unwritten: string[];
  /** Worked out when it is asked for, since it takes another simulation. */
  output(hasData: boolean): Promise<Output>;
  /** Likewise, for each of `faults`. One that has none is the shader's own. */
  suspects(): Promise<Map<Diagnostic, Suspect[]>>;
}

/** As in `bins[x[i]] += 1`, which is the shader's own fault however its indices come. */
export const isLostUpdate = ({ ours, theirs }: Conflict): boolean =>
  ours.mode === 'update' || (ours.mode !== theirs.mode && ours.span.line === theirs.span.line);

const halvesOf = (bytes: Uint8Array): Uint16Array => new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length >> 1);

/** The outputs' bits, 16 at a time, where an execution changed them, and elsewhere 0. */
function changesOf(plan: Plan, before: Contents, after: Contents): Uint16Array[] {
  return outputsOf(plan).map(({ index }) => {
    const was = halvesOf(before[index]!);
    return halvesOf(after[index]!).map((bits, i) => (bits === was[i] ? 0 : bits));
  });
}

/** Whether two executions both changed some place, and left different bits there. */
function differ(ours: Uint16Array[], theirs: Uint16Array[], inPlace: boolean[]): boolean {
  return ours.some((one, at) =>
    one.some((bits, i) => bits !== theirs[at]![i] && !(inPlace[at] && bits * theirs[at]![i]! === 0)),
  );
}

function hasDifferentRows({ got, shape }: OutputView): boolean {
  const row = shape.length > 1 ? shape.at(-1)! : 1;
  for (let i = row; i < got.length; i++) if (!Object.is(got[i], got[i - row])) return true;
  return false;
}

async function contentsOf(problem: Problem, plan: Plan): Promise<Contents> {
  await problem.testData.generate();
  return problem.contentsOf(plan);
}

/** From another seed, and then without `generate`, whose data may be the same for every seed. */
export function withOtherData(problem: Problem): Problem[] {
  const { kernel, case: written, key } = unwrap(problem.workload);
  const drawn = { ...kernel, inputs: kernel.inputs.map((one) => ({ ...one, generate: null })) };
  const kernels = kernel.inputs.some(({ generate }) => generate) ? [kernel, drawn] : [kernel];
  return kernels.map((one) => problem.on(workloadOf(one, { ...written, seed: 2 }, key), {}));
}

export class Observer {
  private left = WORK.all;
  /** By their text. Most trials differ only in their uniforms, and so share what the simulator has compiled. */
  private readonly shaders = new Map<string, Shader>();
  private readonly plans = new WeakMap<Plan, Plan>();

  get exhausted(): boolean {
    return this.left <= 0;
  }

  /** The generated cases have a budget of their own, so that they are tried however long the search has taken. */
  renew(): void {
    this.left = WORK.all;
  }

  /** It fails where the case cannot be planned or simulated, or is too much work. */
  async observe(problem: Problem, candidate: Candidate): Promise<Observation> {
    const plan = this.planOf(problem, candidate);
    const before = await contentsOf(problem, plan);
    const waived = waiversIn(problem.project);
    const [bounds, races, values, reaches] = [new Bounds(waived), new Races(), new OpenValues(waived), new Reaches()];
    const after = await this.simulate(plan, before, [bounds, races, values, reaches]);
    const expectation = await problem.expectationOf(plan, new Map(), candidate.variant.precision);
    const { views } = await verifyExecution({ before, after }, expectation);
    const changes = changesOf(plan, before, after);

    const lacksTexels = ({ name, shape, texture }: PlannedOutput): boolean =>
      !!texture && (reaches.texels.get(name)?.size ?? 0) < elementCount(texelShapeOf(texture, shape));
    const output = async (hasData: boolean): Promise<Output> => {
      if (changes.every((one) => one.every((bits) => bits === 0))) return 'zero';
      const shown = views.map(({ got, status }) =>
        Float64Array.from(got).filter((value, i) => value !== 0 && status[i] === 0),
      );
      if (shown.every((some) => 2 * some.filter(Number.isFinite).length <= some.length)) return 'nan';
      if (!hasData) return views.some(hasDifferentRows) ? 'varied' : 'constant';
      const inPlace = outputsOf(plan).map(({ start }) => start === 'input');
      for (const changed of withOtherData(problem)) {
        const other = await contentsOf(changed, plan);
        if (differ(changes, changesOf(plan, other, await this.simulate(plan, other, [])), inPlace)) return 'varied';
      }
      return 'constant';
    };
    const faults = [
      ...bounds.findings,
      ...races.findings,
      ...(await this.undefinedValues(plan, before, changes, values)),
    ];
    const conflicts = [...races.conflicts.values()];
    const suspects: Observation['suspects'] = async () => {
      const found = new Suspects(problem.kernel.inputs.map(({ name }) => name));
      if (faults.length > 0) await this.simulate(plan, before, [found], found);
      const isOwn = ({ code }: Diagnostic): boolean => code === 'race' && conflicts.some(isLostUpdate);
      return new Map(faults.map((fault) => [fault, isOwn(fault) ? [] : found.at(fault)]));
    };
    let suspected: ReturnType<typeof suspects> | undefined;
    return {
      faults,
      strayReads: [...bounds.reads.values()],
      conflicts,
      suspects: () => (suspected ??= suspects()),
      reaches,
      unwritten: [
        ...views.filter(({ status }) => status.includes(UNWRITTEN)),
        ...outputsOf(plan).filter(lacksTexels),
      ].map(({ name }) => name.split('.')[0]!),
      output,
    };
  }

  private planOf(problem: Problem, candidate: Candidate): Plan {
    const planned = problem.plan(candidate, { withMarks: true });
    if (!planned.ok) this.left -= WORK.leastPlan;
    const { plan } = unwrap(planned);
    if (!this.plans.has(plan)) {
      this.left -= plan.shaders.reduce((sum, one) => sum + WORK.planning * one.inlinedSize, WORK.leastPlan);
      const shaders = plan.shaders.map((one) => getOrInsert(this.shaders, one.wgsl, () => one));
      this.plans.set(plan, { ...plan, shaders });
    }
    const shared = this.plans.get(plan)!;
    const backend = new SimulatorBackend(WORK.one);
    backend.check(shared);
    backend.checkBulk(shared);
    return shared;
  }

  /** The calls outside their domains, if another result of theirs would change an output. */
  private async undefinedValues(
    plan: Plan,
    before: Contents,
    changes: Uint16Array[],
    seen: OpenValues,
  ): Promise<Diagnostic[]> {
    const calls = [...seen.sources.values()].filter(({ finding }) => finding);
    const keys = new Set(calls.map(({ key }) => key));
    for (const value of calls.length > 0 ? [1001, -1001, NaN] : []) {
      const after = await this.simulate(plan, before, [new OpenValues(() => false, { keys, value: () => value })]);
      if (differ(changes, changesOf(plan, before, after), [])) return calls.map(({ finding }) => finding!);
    }
    return [];
  }

  private async simulate(
    plan: Plan,
    contents: Contents,
    listeners: Listener[],
    dataflow?: Dataflow,
  ): Promise<Contents> {
    const budget = { left: WORK.one };
    const giveUp = (): never => skip('not-simulated', 'It is too much work for a trial run.', plan.span);
    try {
      return await simulate(plan, contents, {
        listeners: [...listeners, projection(plan, budget, giveUp)],
        dataflow,
        budget,
      });
    } finally {
      this.left -= WORK.one - budget.left + plan.buffers.reduce((sum, { bytes }) => sum + bytes, 0);
    }
  }
}
