// A race or a stray write can give right answers by luck, so a candidate meets the sanitizers before it wins or ships.
import { LRUCache } from 'lru-cache';
import { warning, type Diagnostic } from '../base/diagnostic.ts';
import { digestData } from '../base/digest.ts';
import { capture, captureAsync, unwrap } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import { bulkOf, type PlanFor } from '../check/fit.ts';
import { MOST_SANITIZED, VariantCheck } from '../check/variant.ts';
import type { Variant } from '../contract/kernel.ts';
import type { Device } from '../gpu/device.ts';
import { PLACES } from '../plan/plan.ts';
import { planVariant, type Planned } from '../plan/planner.ts';
import type { Workload } from '../plan/workload.ts';
import { callsOf, inTurn } from '../verify/chosen.ts';
import { notSanitized, sanitize } from '../verify/sanitize.ts';
import type { Sanitized } from '../verify/sanitized.ts';
import type { Bench } from '../verify/verifier.ts';
import { smallerWorkloads } from './smaller.ts';
import { idOf } from './space.ts';
import type { Coverage } from './types.ts';

export interface Safety {
  /** Races, and writes out of bounds. With any, the candidate is wrong. */
  faults: Diagnostic[];
  /** Reads out of bounds, and what could not be tested. */
  warnings: Diagnostic[];
  coverage: Coverage;
}

/** A candidate that has ended, guarded, on this workload. */
export interface PlannedCandidate {
  project: Project;
  workload: Workload;
  variant: Variant;
  planned: Planned;
}

/** A finding is good only while its lines stay put, which `places` tells. */
const known = new WeakMap<Device, LRUCache<string, { safety: Safety; places: string }>>();

/** The case itself, where it is small or nothing smaller will do. */
function* workloadsFor(
  { project, workload, variant, planned }: PlannedCandidate,
  planFor: PlanFor,
): Generator<Workload> {
  const quick = bulkOf(workload) <= MOST_SANITIZED;
  if (quick) yield workload;
  yield* smallerWorkloads(project, workload, variant, planned, planFor);
  if (!quick) yield workload;
}

async function check(variantCheck: VariantCheck, candidate: PlannedCandidate): Promise<Safety> {
  const { project, workload: own, variant, planned } = candidate;
  const { config } = planned.plan;
  const calls = callsOf(planned);
  const planFor: PlanFor = (workload) => capture(() => planVariant(project, workload, variant, config, inTurn(calls)));
  const sanitizeOn = async (workload: Workload): Promise<Sanitized> => {
    const done = await captureAsync(async () => {
      const { plan } = unwrap(planFor({ ...workload, instrumented: true }, config));
      return unwrap(await variantCheck.onDevice(workload, plan, sanitize));
    });
    return done.ok ? done.value : notSanitized(done.diagnostics[0]!.message);
  };

  let ownRun: Promise<Sanitized> | undefined;
  const onOwn = (): Promise<Sanitized> => (ownRun ??= sanitizeOn(own));
  // A param or a constant may restate a dim, and then a smaller case is outside what the kernel was written for.
  const misleads = async ({ strayWrites }: Sanitized): Promise<boolean> => {
    if (strayWrites.length === 0) return false;
    const real = await onOwn();
    return real.strayWrites.length === 0 && real.untested['out-of-bounds'] === undefined;
  };

  const reads = new Map<string, Diagnostic>();
  let untested = '';
  for (const workload of workloadsFor(candidate, planFor)) {
    const sanitized = await (workload === own ? onOwn() : sanitizeOn(workload));
    if (await misleads(sanitized)) continue;
    const where = workload === own ? '' : ` This is on the smaller case \`${workload.case.name}\`.`;
    const placed = (finding: Diagnostic): Diagnostic => ({ ...finding, message: finding.message + where });
    const faults = [...sanitized.findings.filter(({ code }) => code === 'race'), ...sanitized.strayWrites].map(placed);
    const coverage = { case: workload.case.name, untested: null };
    if (faults.length > 0) return { faults, warnings: [], coverage };
    for (const read of sanitized.findings) {
      const line = `${read.file}:${read.line}`;
      if (!reads.has(line)) reads.set(line, { ...placed(read), severity: 'warning' });
    }
    const [gap] = Object.values(sanitized.untested);
    if (gap === undefined) return { faults, warnings: [...reads.values()], coverage };
    if (workload === own) untested = gap;
  }
  const id = idOf({ variant: variant.name, config });
  const message = `\`${id}\` may have a race or a write out of bounds: the sanitizers could not cover \`${own.case.name}\`, or a smaller case like it. ${untested}`;
  const warnings = [...reads.values(), warning('not-sanitized', message, variant.span)];
  return { faults: [], warnings, coverage: { case: own.case.name, untested } };
}

/** Worked out once for each device, Plan and set of data. */
export async function safetyOf(bench: Bench, candidate: PlannedCandidate, signal?: AbortSignal): Promise<Safety> {
  const { project, workload, variant, planned } = candidate;
  const device = await bench.devices.acquire(variant.span);
  if (!known.has(device)) known.set(device, new LRUCache({ max: 256 }));
  const variantCheck = new VariantCheck(bench, project, variant, { signal });
  const conditions = [...workload.kernel.where, ...variant.where].map(({ text }) => text);
  const key = digestData([variantCheck.testData(workload).key, workload.case.name, conditions, planned.plan], PLACES);
  const places = digestData([variant.name, variant.span, ...planned.files.map((path) => [path, project.get(path)])]);
  const kept = known.get(device)!.get(key);
  if (kept && (kept.places === places || kept.safety.faults.length + kept.safety.warnings.length === 0))
    return kept.safety;
  const safety = await check(variantCheck, candidate);
  signal?.throwIfAborted();
  known.get(device)!.set(key, { safety, places });
  return safety;
}
