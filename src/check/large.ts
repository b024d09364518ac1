// The few generated cases that are large: at each bound in `where`, past each number in a launch, and past what F16 can
// count. The other dims stay small, and a size that does not run is followed by a smaller one.
import { costOf } from '../plan/cost.ts';
import { membersOf } from '../plan/members.ts';
import { scratchBytesOf } from '../plan/plan.ts';
import { elementsOf, type Workload } from '../plan/workload.ts';
import { DTYPES } from '../tensor/dtype.ts';
import { boundOf, launchThresholds } from './bounds.ts';
import { productOf, type Dims } from './dims.ts';
import { bulkOf, nearest, type PlanFor } from './fit.ts';
import { make, type CaseSource, type Sample } from './sample.ts';
import { LONG, pastOneWorkgroup, type Sizes } from './sizes.ts';
import type { Pattern } from './values.ts';

/** How a case went: the kernel or the reference took too long, it was left out for another reason, or it counted. */
export type Fate = 'slow' | 'left-out' | 'ran';

export interface Reach {
  /** The most elements in a case that is large for a bound or a launch; 0 for no such case. */
  elements: number;
  /** See `CheckOptions`. */
  quick?: boolean;
  /** The dims that may grow; by default all. */
  dims?: string[];
}

/** The first prime past 4,096, where F16 no longer holds even every second whole number. */
const F16_LENGTH = 4099;
/** Declared `flops` of any case, and the work and elements of one in which several dims are at their bounds. */
const MOST = { flops: 2 ** 30, jointWork: 2 ** 24, jointElements: 2 ** 21, dims: 6, tries: 3 };
/** A bound that is out of reach is worth this many elements. */
const SHORT_OF = 2 ** 21;
/** Quadratic work is quick at this size. */
const AFTER_SLOW = 2053;
/** Up to this `bulkOf`, a second kind of data costs little. */
const CHEAP = 8;

interface Placed {
  sample: Sample;
  workload: Workload;
}

/** `usual` is a small case, and `isUnseen` tells whether a case is new, once. */
export function* largeSamples(
  usual: Sample,
  sizes: Sizes,
  source: CaseSource,
  planFor: PlanFor,
  reach: Reach,
  isUnseen: (sample: Sample) => boolean,
): Generator<Sample, void, Fate | undefined> {
  const { variant, written } = source;
  const { config, model } = usual;
  const shapeDims = [...usual.dims.keys()];
  const names = reach.dims ?? [...new Set([...shapeDims, ...model.case.dims.keys()])];
  const least = nearest({ ...usual, dims: new Map(shapeDims.map((dim) => [dim, 2])) }, source, planFor, Infinity);
  if (!least || least === 'large') return;
  const small = make(least, source).workload;
  const f16 = [...model.inputs, ...model.outputs].flatMap(membersOf).some(({ dtype }) => dtype === 'F16');
  const whole = model.inputs.flatMap(membersOf).some(({ dtype }) => !DTYPES[dtype].float);
  const flopsOf = (workload: Workload): number => costOf(variant, workload, config).flops ?? 0;

  const place = (dims: Dims, below: boolean, room: number): Placed | undefined => {
    const probe = { ...least, dims: new Map([...least.dims, ...dims]), below };
    const sample = nearest(probe, source, planFor, reach.quick ? 1 : room / 2 ** 12);
    if (!sample || sample === 'large') return undefined;
    const { workload } = make(sample, source);
    const planned = planFor(workload, config);
    const scratch = planned.ok ? scratchBytesOf(planned.value.plan) / 4 : 0;
    const fits = Math.max(elementsOf(workload), scratch) <= room && flopsOf(workload) <= MOST.flops;
    return fits ? { sample: { ...sample, large: true }, workload } : undefined;
  };

  /** At `value`, or else as near below it as there is room for. */
  const placeUpTo = (dim: string, value: number, below: boolean, room: number): Placed | undefined => {
    let placed = place(new Map([[dim, value]]), below, room);
    for (let less = Math.min(value / 2, SHORT_OF) | 1; !placed && less > sizes.widest + 1; less = (less >> 1) | 1)
      placed = place(new Map([[dim, less]]), true, Math.min(room, SHORT_OF));
    return placed;
  };

  /** The dims of the large cases that counted. */
  const done: Dims[] = [];

  function* run({ sample, workload }: Placed): Generator<Sample, Fate, Fate | undefined> {
    if (!isUnseen(sample)) return 'ran';
    const fate = (yield sample) ?? 'ran';
    if (fate === 'ran') done.push(sample.dims);
    // Sums that do not cancel are the first to overflow, or to stop growing.
    const pattern: Pattern = whole ? 'highest' : 'positive';
    const again = { ...sample, pattern };
    if (fate === 'ran' && (f16 || whole) && bulkOf(workload) <= CHEAP && isUnseen(again)) yield again;
    return fate;
  }

  /** `goals` are values of `dim`, the largest first. Any of them that runs stands for the rest. */
  function* descend(
    dim: string,
    goals: { value: number; below: boolean }[],
  ): Generator<Sample, void, Fate | undefined> {
    let [goal] = goals;
    for (let tries = 0; goal && tries < MOST.tries; tries++) {
      const placed = placeUpTo(dim, goal.value, goal.below, reach.elements);
      if (!placed) return;
      const fate = yield* run(placed);
      if (fate === 'ran') return;
      const value = placed.sample.dims.get(dim)!;
      const next = fate === 'slow' ? Math.min(AFTER_SLOW, value >> 2) : value >> 3;
      goal = goals.find((one) => one.value < value / 2 && one.value > next) ?? { value: next | 1, below: true };
      if (goal.value <= Math.max(sizes.capacity, ...done.map((dims) => dims.get(dim) ?? 0))) return;
    }
  }

  const bounds = new Map(names.map((dim) => [dim, boundOf(dim, small, variant, config)]));
  const boundAt = (dim: string): number => bounds.get(dim) ?? Infinity;
  if (f16) {
    for (const dim of shapeDims.filter((one) => boundAt(one) >= F16_LENGTH).slice(0, MOST.dims)) {
      const placed = place(new Map([[dim, F16_LENGTH]]), false, MOST.jointElements);
      if (placed) yield* run(placed);
    }
  }
  if (reach.elements === 0) return;

  const eligible = written.filter((one) => planFor(one, config).ok);
  const isWritten = (dim: string, value: number): boolean => eligible.some((one) => one.case.dims.get(dim)! >= value);
  const open = names.filter((dim) => bounds.get(dim) && !isWritten(dim, boundAt(dim)));

  // Dims reach their bounds together where that is cheap, which also tries the corner.
  const joint: Dims = new Map();
  let corner: Placed | undefined;
  for (const dim of open.toSorted((a, b) => boundAt(a) - boundAt(b))) {
    const dims = new Map(joint).set(dim, boundAt(dim));
    const placed = place(dims, true, Math.min(reach.elements, MOST.jointElements));
    if (!placed || [...dims].some(([one, value]) => placed.sample.dims.get(one)! < 0.9 * value)) continue;
    if (Math.max(productOf(placed.sample.dims), flopsOf(placed.workload)) > MOST.jointWork) continue;
    joint.set(dim, boundAt(dim));
    corner = placed;
  }
  const reached = joint.size > 1 && (yield* run(corner!)) === 'ran' ? joint : new Map();

  for (const dim of names.filter((one) => !reached.has(one)).slice(0, MOST.dims)) {
    // The small cases pass a tile and a small fixed launch. Two more elements make a ragged edge.
    const fixed = shapeDims.includes(dim) ? [sizes.fixedThreads + 3] : [];
    const tile = sizes.tiles.get(dim) ?? 0;
    // Where a thread takes one element, a small case is as deep.
    const deep = sizes.launches > 1 && tile > sizes.widest ? [pastOneWorkgroup(sizes, tile)] : [];
    const past = [...launchThresholds(dim, small, variant, config).map((value) => value + 2), ...fixed, ...deep]
      .filter((value) => value > Math.max(sizes.capacity, 2 * tile, LONG) + 3)
      .filter((value) => value < boundAt(dim) && !isWritten(dim, value))
      .map((value) => ({ value, below: false }));
    const bound = open.includes(dim) ? [{ value: boundAt(dim), below: true }] : [];
    const goals = [...bound, ...past].sort((a, b) => b.value - a.value);
    const inReach = goals.find(({ value, below }) => place(new Map([[dim, value]]), below, reach.elements));
    // Short of the largest goal, a case must still pass the largest that is in reach.
    const short = inReach !== goals[0] && placeUpTo(dim, goals[0]!.value, true, reach.elements);
    const skipped = inReach && !(short && short.sample.dims.get(dim)! >= inReach.value) ? goals.indexOf(inReach) : 0;
    yield* descend(dim, goals.slice(skipped));
  }
}
