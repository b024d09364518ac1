// Stand-ins for a case that is too large for the sanitizers. Each dim shrinks to a few whole tiles and its own
// remainder, so that workgroups still meet, loops over tiles still come round, and a ragged edge is as ragged as before.
import { capture } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import type { Dims } from '../check/dims.ts';
import { bulkOf, nearest, shapeDimsOf, type PlanFor } from '../check/fit.ts';
import { make, type CaseSource } from '../check/sample.ts';
import { sizesOf } from '../check/sizes.ts';
import { namesOf } from '../contract/expr.ts';
import type { Variant } from '../contract/kernel.ts';
import { callStepsOf, entryStepsOf } from '../contract/steps.ts';
import { isSized } from '../inputs/chosen.ts';
import { byMember } from '../plan/members.ts';
import { branchesOf } from '../plan/lowering.ts';
import type { Planned } from '../plan/planner.ts';
import { workloadOf, type Workload } from '../plan/workload.ts';
import { DTYPES } from '../tensor/dtype.ts';
import { idOf } from './space.ts';

/** By `bulkOf`. The fewer of the kernel's sizes a stand-in allows for, the fewer are left to try, and the more room it gets. */
const ROOM = { thorough: 2, usual: 4, last: 32 };
/** Of the sizes in a kernel, the largest that such a stand-in takes for the tile of a loop. Tune values always count. */
const LOOP_TILE = { usual: 64, last: 16 };
/** Past this, sizes no longer multiply into a common period. */
const LONGEST_PERIOD = 1024;

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

/** A multiple of the first size, and of as many others as leave it short. */
function periodOf([first, ...others]: number[]): number {
  return others.reduce((period, size) => {
    const common = (period * size) / gcd(period, size);
    return common <= LONGEST_PERIOD ? common : period;
  }, first!);
}

/**
 * What a stand-in must still do: each shader with the same branches of its `#if`s, each axis on which one has several
 * workgroups, and each callee's candidate.
 */
function traitsOf({ plan, calls, units }: Planned): Set<string> {
  const launched = plan.dispatches.flatMap(({ shader, workgroups }) => {
    const { label } = plan.origins[shader]!;
    return label === null ? [] : [label, ...workgroups.flatMap((count, axis) => (count > 1 ? `${label} ${axis}` : []))];
  });
  return new Set([
    ...launched,
    branchesOf(units),
    ...calls.map((call) => `${call.workload.kernel.name} ${idOf(call)}`),
  ]);
}

/** The dims that the launches spread over workgroups. The others are those that threads loop over. */
function launchedDims({ steps }: Variant, { kernel }: Workload): string[] {
  const own = kernel.outputs[0]!.shape ?? [];
  return entryStepsOf(steps).flatMap(({ launch }) => (launch?.counts ?? own).flatMap(namesOf));
}

/** With the large case's own strides, and its data where that means the same at any size. Null if some data cannot shrink. */
function likeLarge(small: Workload, large: Workload): Workload | null {
  const inputs = new Map(small.case.inputs);
  for (const [index, { name, dtype, shape }] of byMember(large).inputs.entries()) {
    const data = byMember(large).case.inputs.get(name);
    const same = String(shape) === String(byMember(small).inputs[index]!.shape);
    // Given integers may be indices that are distinct or in order, and random ones would make a right kernel race.
    if (isSized(data) && !same && !DTYPES[dtype].float && !large.kernel.inputs[index]!.generate) return null;
    if (data && (isSized(data) ? same : data.kind !== 'uniform')) inputs.set(name, data);
  }
  const name = [...small.case.dims].map(([dim, value]) => `${dim}=${value}`).join();
  const { seed, placements } = large.case;
  const laid = capture(() => workloadOf(small.kernel, { ...small.case, name, inputs, seed, placements }, small.key));
  return laid.ok ? laid.value : null;
}

/** The most thorough first. `planned` is the candidate on `large`, and `planFor` plans it on any other workload. */
export function* smallerWorkloads(
  project: Project,
  large: Workload,
  variant: Variant,
  planned: Planned,
  planFor: PlanFor,
): Generator<Workload> {
  const { config } = planned.plan;
  const { tiles, widest, all, capacity } = sizesOf(variant, large, planned);
  const source: CaseSource = { project, variant, written: [large], seed: large.case.seed };
  const launched = launchedDims(variant, large);
  const wanted = [...traitsOf(planned)];
  const tuned = Object.values(config).filter((value) => all.includes(value));
  const dims = shapeDimsOf(large.kernel).map((name) => ({
    name,
    full: large.case.dims.get(name)!,
    tile: tiles.get(name)!,
  }));

  /** The nearest that `where` allows, if it still has the large case's traits and ragged edges. */
  function near(targets: Dims, room: number): Workload | 'large' | null {
    const sample = nearest(
      { model: large, dims: targets, config, views: new Map(), pattern: 'random' },
      source,
      planFor,
      room,
    );
    if (!sample || sample === 'large') return sample ?? null;
    const small = likeLarge(make(sample, source).workload, large);
    const plan = small && planFor(small, config);
    if (!small || !plan?.ok) return null;
    const ragged = dims.every(({ name, full, tile }) => full % tile === 0 || small.case.dims.get(name)! % tile !== 0);
    const traits = traitsOf(plan.value);
    return ragged && wanted.every((trait) => traits.has(trait)) ? small : null;
  }

  function byTiles(sizesFor: (dim: string) => number[], room: number, least = 0): Workload | null {
    const periods = dims.map(({ name, tile }) => periodOf([tile, ...sizesFor(name)]));
    for (let count = 2; ; count *= 2) {
      const targets = dims.map(({ name, full }, i): [string, number] => {
        const period = periods[i]!;
        return [name, Math.min(full, count * period * Math.max(1, Math.ceil(least / period)) + (full % period))];
      });
      if (targets.every(([, value], i) => value === dims[i]!.full)) return null;
      const small = near(new Map(targets), room);
      if (small === 'large') return null;
      // `where` may have moved a dim from its target.
      if (small && dims.every(({ name, full }, i) => small.case.dims.get(name)! >= Math.min(full, periods[i]! + 1)))
        return small;
    }
  }

  /** A tile is overrated where dims share an axis, as in `height * width`, or a callee launches. So this goes by the Plan. */
  function halved(start: Workload): Workload {
    const free = dims.filter(({ name }) => launched.includes(name) || callStepsOf(variant.steps).length > 0);
    const twoTiles = 2 * Math.max(widest, ...tuned);
    let best = start;
    for (let moved = true; moved && bulkOf(best) > 1;) {
      moved = false;
      for (const { name, full, tile } of free) {
        const now = new Map(dims.map((dim) => [dim.name, best.case.dims.get(dim.name)!]));
        const least = full >= twoTiles ? twoTiles : 2;
        const half = Math.max(least, now.get(name)! >> 1) | Number(full % tile !== 0);
        const small = half < now.get(name)! && near(now.set(name, half), Infinity);
        if (!small || small === 'large' || bulkOf(small) >= bulkOf(best) || small.case.dims.get(name)! < least)
          continue;
        best = small;
        moved = true;
      }
    }
    return best;
  }

  const looped = (most: number) => (dim: string) =>
    launched.includes(dim) ? [] : [...tuned, ...all.filter((size) => size <= most)];
  const seen = new Set<string>();
  for (const shrink of [
    () => byTiles(() => all, ROOM.thorough, capacity),
    () => byTiles(looped(Infinity), ROOM.thorough),
    () => byTiles(looped(LOOP_TILE.usual), ROOM.usual),
    () => halved(byTiles(looped(LOOP_TILE.last), Infinity) ?? large),
  ]) {
    const small = shrink();
    if (!small || bulkOf(small) >= Math.min(ROOM.last, bulkOf(large)) || seen.has(small.case.name)) continue;
    seen.add(small.case.name);
    yield small;
  }
}
