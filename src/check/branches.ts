// Cases for the branches of an `#if` on a dim, which are other code than the written cases may ever compile.
import type { Planned } from '../plan/planner.ts';
import { branchesOf } from '../plan/lowering.ts';
import { bulkOf, nearest, type PlanFor } from './fit.ts';
import type { Reach } from './large.ts';
import { make, type CaseSource, type Sample } from './sample.ts';

/** Each try lowers the kernel. */
const MOST = { tries: 48, cases: 12 };
/** Elements for each unit of `bulkOf`, as the large cases reckon them. */
const ROOM_UNIT = 2 ** 12;

/** For each dim that a condition reads: at and beside each number that it meets there, and at a multiple of it. */
function movesFrom(sample: Sample, { units }: Planned): Sample[] {
  return units.flatMap(({ constants, numbers }) =>
    constants.flatMap((dim) => {
      const now = sample.dims.get(dim) ?? sample.model.case.dims.get(dim);
      if (now === undefined) return [];
      const values = numbers.flatMap((number) => [
        number + 1,
        number,
        number - 1,
        number * Math.ceil(now / number),
        now + 1,
      ]);
      return values
        .filter((value) => value > 0)
        .map((value) => ({ ...sample, dims: new Map(sample.dims).set(dim, value) }));
    }),
  );
}

/** A case for each new choice of branches that is found from `usual`, a small case that has run. */
export function* branchSamples(usual: Sample, source: CaseSource, planFor: PlanFor, reach: Reach): Generator<Sample> {
  const start = planFor(make(usual, source).workload, usual.config);
  if (!start.ok) return;
  const reached = new Set([branchesOf(start.value.units)]);
  const tried = new Set<string>();
  const queue: Sample[] = [];
  const explored = new Set<string>();
  // Past an `&&`, the same branches may come with new numbers.
  const explore = (sample: Sample, planned: Planned): void => {
    const key = branchesOf(planned.units) + String(planned.units.flatMap(({ numbers }) => numbers));
    if (!explored.has(key)) queue.push(...movesFrom(sample, planned).slice(0, MOST.tries));
    explored.add(key);
  };
  explore(usual, start.value);
  const room = Math.max(1, reach.quick ? 1 : reach.elements / ROOM_UNIT);
  for (const wish of queue) {
    if (tried.size === MOST.tries || reached.size > MOST.cases) return;
    const key = String([...wish.dims]);
    if (tried.has(key)) continue;
    tried.add(key);
    const sample = nearest(wish, source, planFor, room);
    if (!sample || sample === 'large') continue;
    const { workload } = make(sample, source);
    const planned = planFor(workload, usual.config);
    // A branch that does not compile, as with an `#error`, is a finding too.
    const branches = planned.ok
      ? branchesOf(planned.value.units)
      : `${planned.diagnostics[0]!.file}:${planned.diagnostics[0]!.line}`;
    if (!reached.has(branches)) yield { ...sample, large: bulkOf(workload) > 1 };
    reached.add(branches);
    if (planned.ok) explore(sample, planned.value);
  }
}
