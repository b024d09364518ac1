// From the dims that a probe would like to the nearest that a variant takes, at a size that runs quickly.
import { capture, type Outcome } from '../base/outcome.ts';
import { namesOf } from '../contract/expr.ts';
import type { Kernel } from '../contract/kernel.ts';
import { chooseConfig } from '../plan/config.ts';
import type { Config } from '../plan/plan.ts';
import type { Planned } from '../plan/planner.ts';
import { snapped } from '../runtime/formula.ts';
import { elementsOf, type Workload } from '../plan/workload.ts';
import { dimsNear, type Constraint, type Dims } from './dims.ts';
import { make, paramsOf, type CaseSource, type Sample } from './sample.ts';

export type PlanFor = (workload: Workload, config: Config) => Outcome<Planned>;

/** A sample whose `dims` are only wishes. Its `focus` is the last dim to be made smaller. */
export interface Probe extends Sample {
  /** Where `where` refuses a dim, a smaller one is wanted rather than a larger. */
  below?: boolean;
  focus?: { dim: string; least: number };
}

/** Elements of all operands; the product of the dims, which bounds the work of most kernels; the shaders' inlined size. */
const SMALL = { elements: 2 ** 15, product: 2 ** 19, inlinedSize: 4000 };
/** By `bulkOf`: a larger case is not worth starting to simulate. */
export const MOST_SANITIZED = 16;
/** How much larger a case may be where it must, to pass a workgroup. */
const STRETCH = 8;
const MOST = { shapes: 64, plans: 6 };

export function shapeDimsOf({ inputs, outputs, cases }: Kernel): string[] {
  const used = [...inputs, ...outputs].flatMap(({ shape }) => shape?.flatMap(namesOf) ?? []);
  return [...new Set(used)].filter((name) => cases.some(({ dims }) => dims.has(name)));
}

/** Above 1 for a case that is not small. */
export function bulkOf(workload: Workload): number {
  const product = shapeDimsOf(workload.kernel).reduce((all, dim) => all * workload.case.dims.get(dim)!, 1);
  return Math.max(elementsOf(workload) / SMALL.elements, product / SMALL.product);
}

function constraintsOn({ model: { kernel }, dims }: Probe, { variant }: CaseSource): Constraint[] {
  const least = [...dims.values()].includes(0) ? 0 : 1;
  const whole = (extent: number): boolean => Number.isInteger(snapped(extent)) && extent >= least;
  const extents = [...kernel.inputs, ...kernel.outputs].flatMap(({ shape }) => shape ?? []);
  return [
    ...[...kernel.where, ...variant.where].map((expr) => ({ expr, holds: (value: number) => value !== 0 })),
    ...extents.filter((expr) => namesOf(expr).some((name) => dims.has(name))).map((expr) => ({ expr, holds: whole })),
  ];
}

const inlinedSizeOf = ({ plan }: Planned): number =>
  plan.shaders.reduce((sum, { inlinedSize }) => sum + inlinedSize, 0);

/** Unrolled code grows with a dim, and the time to compile it grows faster still. */
function isHeavy(planned: Planned, { written }: CaseSource, planFor: PlanFor): boolean {
  const inlinedSize = inlinedSizeOf(planned);
  if (inlinedSize <= SMALL.inlinedSize) return false;
  const usual = written.slice(-MOST.plans).map((one) => planFor(one, planned.plan.config));
  return usual.some(({ ok }) => ok) && usual.every((one) => !one.ok || inlinedSize > 1.25 * inlinedSizeOf(one.value));
}

/** `room` is the largest `bulkOf` that will do. */
export function nearest(
  probe: Probe,
  source: CaseSource,
  planFor: PlanFor,
  room: number,
): Sample | 'large' | undefined {
  const { model, config, params, views } = probe;
  const known = new Map([...model.case.dims, ...paramsOf(probe), ...Object.entries(config)]);
  let [shapes, plans] = [0, 0];
  for (const dims of dimsNear(probe.dims, constraintsOn(probe, source), known, probe.below)) {
    if (++shapes > MOST.shapes) break;
    const sample: Sample = { model, dims, params, config, views, pattern: 'random' };
    const made = capture(() => make(sample, source));
    if (made.ok && bulkOf(made.value.workload) > room) return 'large';
    if (!made.ok && made.diagnostics[0]!.code === 'launch-limit') return 'large';
    if (!made.ok || !capture(() => chooseConfig(source.variant, made.value.workload, config)).ok) continue;
    // Only a plan tells whether the kernels that it calls take these dims, and whether its scratch has whole extents.
    const planned = planFor(made.value.workload, config);
    if (planned.ok && isHeavy(planned.value, source, planFor)) return 'large';
    if (planned.ok || !planned.diagnostics.some(({ code }) => code === 'not-eligible' || code === 'binding'))
      return sample;
    if (++plans === MOST.plans) break;
  }
  return undefined;
}

function smaller({ dims, focus }: Probe): Dims | undefined {
  const others = [...dims].filter(([dim, value]) => dim !== focus?.dim && value > 3).sort((a, b) => b[1] - a[1]);
  const [dim, value = 0] = others[0] ?? [focus?.dim, focus && dims.get(focus.dim)];
  if (others.length > 0) return new Map(dims).set(dim!, others.length > 1 || focus ? 3 : Math.floor(value / 2) | 1);
  return focus && value > focus.least ? new Map(dims).set(dim!, Math.max(focus.least, (value >> 1) | 1)) : undefined;
}

export function fit(probe: Probe, source: CaseSource, planFor: PlanFor): Sample | undefined {
  for (let now = probe; ;) {
    const found = nearest(now, source, planFor, 1);
    if (found !== 'large') return found;
    const dims = smaller(now);
    if (dims) {
      now = { ...now, dims };
      continue;
    }
    // `where` may allow nothing small. Then the smallest written case is the measure.
    const room = Math.max(STRETCH, 2 * Math.min(...source.written.map(bulkOf)));
    const stretched = nearest(now, source, planFor, room);
    if (stretched !== 'large') return stretched;
    return now.focus && fit({ ...now, focus: undefined }, source, planFor);
  }
}
