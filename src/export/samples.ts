// The other values at which a Program is verified: Check's shapes and params, with only its free values changed.
import { capture, type Outcome } from '../base/outcome.ts';
import { bulkOf, fit, nearest, shapeDimsOf, type PlanFor, type Probe } from '../check/fit.ts';
import { shapesFor } from '../check/generate.ts';
import { LARGE } from '../check/generated.ts';
import { largeSamples, type Fate } from '../check/large.ts';
import { paramRounds } from '../check/params.ts';
import type { CaseSource, Sample } from '../check/sample.ts';
import { sizesOf } from '../check/sizes.ts';
import { limitsOf } from '../contract/params.ts';
import type { Planned } from '../plan/planner.ts';
import type { Workload } from '../plan/workload.ts';

/** By `bulkOf`: any sample may be this large, or else this many times the exported case. */
const ROOM = { least: 8, times: 3 };

/** `own` with some of its dims and params changed. */
export function sampleAt(own: Workload, { plan }: Planned, values: Iterable<[string, number]>): Sample {
  const all = [...values];
  return {
    model: own,
    dims: new Map(all.filter(([name]) => own.case.dims.has(name))),
    params: new Map(all.filter(([name]) => own.case.params.has(name))),
    config: plan.config,
    views: new Map(),
    pattern: 'random',
  };
}

/** Check leaves a count or a mode as it is written. A module serves its neighbours, so they are tried, odd and even. */
function neighboursOf(name: string, { kernel, scope, case: { dims, params } }: Workload): number[] {
  const param = kernel.params.find((one) => one.name === name);
  const value = dims.get(name) ?? params.get(name)!;
  if (param?.kind === 'f32' || param?.kind === 'bool') return [];
  const limits: Outcome<[number, number] | null> | undefined = param && capture(() => limitsOf(param, scope));
  const [least, most] = (limits?.ok && limits.value) || [
    value > 0 ? 1 : param?.kind === 'i32' ? -Infinity : 0,
    Infinity,
  ];
  return [value + 1, value - 1, 2 * value].filter((one) => one >= least && one <= most);
}

/** Small ones come first, and `next` may tell how the last one went. Some may repeat, or be past what `planFor` allows. */
export function* samplesFor(
  own: Workload,
  planned: Planned,
  free: string[],
  source: CaseSource,
  planFor: PlanFor,
): Generator<Sample, void, Fate | undefined> {
  const { variant } = source;
  const base = sampleAt(own, planned, []);
  const dims = shapeDimsOf(own.kernel).filter((dim) => free.includes(dim));
  const all = sizesOf(variant, own, planned);
  const sizes = { ...all, tiles: new Map([...all.tiles].filter(([dim]) => free.includes(dim))) };
  const room = Math.max(ROOM.least, ROOM.times * bulkOf(own));

  // The fixed dims alone may be more than Check's small cases have room for.
  function* place(probe: Probe): Generator<Sample, Sample | undefined> {
    const near = nearest(probe, source, planFor, room);
    const sample = near === 'large' ? fit(probe, source, planFor) : near;
    if (sample) yield sample;
    return sample;
  }

  // Params are varied at a small size, where there is one.
  let usual = base;
  if (dims.length > 0) {
    for (const [i, wish] of shapesFor(sizes, false).entries()) {
      const sample = yield* place({ ...base, ...wish });
      if (sample && i <= 2) usual = sample;
    }
  }
  for (const choices of paramRounds(usual, [own], variant)) {
    for (const { params } of choices) {
      const varied = new Map([...params].filter(([name]) => free.includes(name)));
      if (varied.size > 0 && (yield* place({ ...usual, params: varied }))) break;
    }
  }
  for (const name of free.filter((one) => !dims.includes(one))) {
    for (const value of neighboursOf(name, own)) yield* place(sampleAt(own, planned, [...usual.dims, [name, value]]));
  }
  // A kernel that was written for one size often has room for that and no more.
  for (const dim of dims) yield* place(sampleAt(own, planned, [[dim, Math.ceil(1.25 * own.case.dims.get(dim)!) + 1]]));
  const reach = { elements: LARGE.usual, dims: free.filter((name) => own.case.dims.has(name)) };
  const start = { ...base, dims: new Map(dims.map((dim) => [dim, own.case.dims.get(dim)!])) };
  if (reach.dims.length > 0)
    yield* largeSamples(start, sizes, source, planFor, reach, ({ pattern }) => pattern === 'random');
}
