// The slack that the default tolerance adds for each element: how far it moves under perturbations that no right kernel
// can avoid. Each draw costs a call of the reference or a run of the kernel, so only an element that misses asks for any.
import type { Diagnostic } from '../base/diagnostic.ts';
import { digestData } from '../base/digest.ts';
import type { AdapterDetails } from '../gpu/adapter.ts';
import type { Contents } from '../gpu/bound-plan.ts';
import { PLACES, type Plan } from '../plan/plan.ts';
import { DTYPES, encode, roundTo } from '../tensor/dtype.ts';
import type { Values } from '../tensor/values.ts';
import { callsInexactBuiltin, perturbBuiltins } from '../wgsl/passes/perturb.ts';
import { builtinPerturbation, inputPerturbation, type Model, type Perturbation } from './perturb.ts';
import { startingContents } from './poison.ts';
import { readBack, type Standard } from './readback.ts';
import { inExpectedOrder, matched } from './rows.ts';
import type { Arrays, Changes, TestData } from './test-data.ts';

const DRAWS = 12;
const IN_ADVANCE = { draws: 4, margin: 4 };
/** After so many draws, an output that misses by so many times its slack is wrong, whatever the other draws bring. */
const HOPELESS = { draws: 4, times: 64 };
/** A move of less than this share of an element's excess is not worth confirming. */
const NEGLIGIBLE = 1 / 8;
/** A move is confirmed by the same draw at this many times less and more. */
const GAIN = 64;

type Moves = Arrays<Float32Array>;

/** For each element, the sum over the perturbations of its largest move under each. */
class Tally {
  readonly total: Moves;
  private readonly largest: Moves[];

  constructor(like: Arrays<Float64Array>, sources: number) {
    const zeros = (): Moves => new Map([...like].map(([name, { length }]) => [name, new Float32Array(length)]));
    this.total = zeros();
    this.largest = Array.from({ length: sources }, zeros);
  }

  add(source: number, draw: Moves): void {
    for (const [name, total] of this.total) {
      const largest = this.largest[source]!.get(name)!;
      draw.get(name)?.forEach((move, i) => {
        total[i]! += Math.max(0, move - largest[i]!);
        largest[i] = Math.max(largest[i]!, move);
      });
    }
  }
}

/**
 * The moves of one draw that grow with the noise. A jump, as at a `floor` or a tie, is either absent from the smaller
 * draw or as large there, and does not grow in the larger. A model that rounds may not feel the smaller draw at all.
 */
async function continuous(
  perturb: Perturbation,
  draw: number,
  matters: (name: string, i: number, move: number) => boolean,
): Promise<Moves> {
  const near = await perturb(draw, 1);
  const kept = new Map([...near].map(([name, move]) => [name, new Float32Array(move.length)]));
  const tests: [number, (near: number, other: number) => boolean][] = [
    [1 / GAIN, (move, less) => move >= 4 * less && move <= 4 * GAIN * less],
    [GAIN, (move, more) => more >= (GAIN / 4) * move],
  ];
  for (const [gain, grows] of tests) {
    const open = [...near].some(([name, move]) => move.some((one, i) => !kept.get(name)![i] && matters(name, i, one)));
    if (!open) break;
    for (const [name, other] of await perturb(draw, gain)) {
      const confirmed = kept.get(name)!;
      near.get(name)!.forEach((move, i) => grows(move, other[i]!) && (confirmed[i] = move));
    }
  }
  return kept;
}

/** Floats are not rounded, which would hide a small move. */
function referenceModel(testData: TestData): Model<Changes> {
  return {
    key: testData.key,
    async evaluate(changes) {
      const outputs = await testData.evaluate(changes);
      return new Map(
        testData.workload.outputs.map(({ name, dtype }) => {
          const values = outputs.get(name)!;
          return [name, DTYPES[dtype].float ? values : roundTo(dtype, values)];
        }),
      );
    },
  };
}

/** A Plan on its back end. */
export interface Runner {
  plan: Plan;
  details: AdapterDetails;
  /** Executes the Plan, or a perturbed copy. Always guarded: the kernel has not met this data. */
  execute(plan: Plan, contents: Contents): Promise<Contents>;
}

export class Sensitivity {
  /** Why the model gave nothing on moved inputs, if it did not. */
  failure?: Diagnostic;
  private readonly perturbations: [inputs: Perturbation, ...calls: Perturbation[]];

  /** `runners` are the kernel's, and before it that of a reference variant. */
  constructor(
    private readonly testData: TestData,
    private readonly standard: Standard,
    runners: Runner[],
  ) {
    const onDevice: Model<Changes> = {
      key: this.keyOf(runners[0]!),
      rounds: true,
      evaluate: (changes) => this.execute(runners[0]!, changes?.inputs),
    };
    const calls = runners
      .filter(({ plan }) => plan.shaders.some(callsInexactBuiltin))
      .map((runner) =>
        builtinPerturbation({
          key: this.keyOf(runner),
          evaluate: (noise) => {
            if (!noise) return this.execute(runner);
            const shaders = runner.plan.shaders.map((one) => perturbBuiltins(one, noise.draw, noise.gain));
            return this.execute({ ...runner, plan: { ...runner.plan, shaders } });
          },
        }),
      );
    const model = testData.reference?.kind === 'file' ? referenceModel(testData) : onDevice;
    this.perturbations = [
      inputPerturbation(testData, { ...model, onFailure: (cause) => (this.failure ??= cause) }, standard.expected),
      ...calls,
    ];
  }

  /** `excess` is how far each element is past the tolerance. It draws until all are covered, or plainly will not be. */
  async slack(excess: Arrays<Float64Array>): Promise<Moves> {
    const tally = new Tally(excess, this.perturbations.length);
    const slack = tally.total;
    const matters = (name: string, i: number, move: number): boolean => {
      const over = excess.get(name)?.[i] ?? 0;
      return over > 0 && over > slack.get(name)![i]! && move >= NEGLIGIBLE * over;
    };
    for (let draw = 0; draw < DRAWS; draw++) {
      for (const [source, perturb] of this.perturbations.entries()) {
        if (![...excess].some(([name, values]) => values.some((over, i) => over > slack.get(name)![i]!))) return slack;
        tally.add(source, await continuous(perturb, draw, matters));
      }
      if (draw + 1 === HOPELESS.draws && (await this.isHopeless(excess, slack))) break;
    }
    return slack;
  }

  /**
   * Slack for results that are yet to come from another GPU, where nothing can be measured. It takes fewer draws, and a
   * wider margin in their place. `allowed` is the tolerance of each element without it.
   */
  async slackInAdvance(allowed: Arrays<Float64Array>): Promise<Moves> {
    const tally = new Tally(allowed, this.perturbations.length);
    const matters = (name: string, i: number, move: number): boolean =>
      IN_ADVANCE.margin * move > (allowed.get(name)?.[i] ?? Infinity);
    for (let draw = 0; draw < IN_ADVANCE.draws && allowed.size > 0; draw++)
      for (const [source, perturb] of this.perturbations.entries())
        tally.add(source, await continuous(perturb, draw, matters));
    return new Map(
      [...tally.total].map(([name, moves]) => [
        name,
        moves.map((move, i) => (matters(name, i, move) ? IN_ADVANCE.margin * move : 0)),
      ]),
    );
  }

  /** Whether most of these elements jump by about their error when the inputs move a few ULP, one way or the other. */
  async jumps(name: string, errors: [index: number, size: number][]): Promise<boolean> {
    if (this.testData.reference?.kind !== 'file') return false;
    const [perturb] = this.perturbations;
    const moves = [(await perturb(0, 1)).get(name), (await perturb(0, -1)).get(name)];
    const explained = errors.filter(([i, size]) => moves.some((move) => move && move[i]! >= size));
    return 2 * explained.length > errors.length;
  }

  /** It goes by the moves as they came, since those that were too small to matter were never confirmed. */
  private async isHopeless(excess: Arrays<Float64Array>, slack: Moves): Promise<boolean> {
    const seen: Moves[] = [];
    for (let draw = 0; draw < HOPELESS.draws; draw++)
      for (const perturb of this.perturbations) seen.push(await perturb(draw, 1));
    let balance = 0;
    for (const [name, values] of excess) {
      const moves = seen.flatMap((one) => one.get(name) ?? []);
      values.forEach((over, i) => {
        if (over > slack.get(name)![i]!) balance += moves.every((move) => HOPELESS.times * move[i]! < over) ? 1 : -1;
      });
    }
    return balance > 0;
  }

  private keyOf({ plan, details }: Runner): string {
    return digestData([this.testData.key, plan, details], PLACES);
  }

  private async execute({ plan, execute }: Runner, changed: Changes['inputs'] = new Map()): Promise<Arrays<Values>> {
    const { testData } = this;
    const inputs = new Map(testData.inputs());
    for (const { name, dtype } of testData.workload.inputs)
      if (changed.has(name)) inputs.set(name, encode(dtype, changed.get(name)!));
    const after = await execute(plan, startingContents(plan, inputs, 0));
    // A move is told element by element, so each execution's rows must be in one order.
    const read = matched(readBack(plan, after, this.standard), this.standard.rules);
    return new Map(read.map(({ name, got, rows }) => [name, inExpectedOrder(got, rows)]));
  }
}
