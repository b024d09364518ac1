// A race or a stray write can give expected outputs by luck, so a candidate meets the sanitizers before it wins or ships.
import { LRUCache } from 'lru-cache';
import { warning, type Diagnostic } from '../base/diagnostic.ts';
import { digestData } from '../base/digest.ts';
import { unwrap } from '../base/outcome.ts';
import { bulkOf, MOST_SANITIZED, type PlanFor } from '../check/fit.ts';
import type { Device } from '../gpu/device.ts';
import { PLACES } from '../plan/plan.ts';
import type { Workload } from '../plan/workload.ts';
import { candidateLike, type Candidate } from '../verify/candidate.ts';
import type { Problem } from '../verify/problem.ts';
import type { Coverage, Sanitized } from '../verify/sanitized.ts';
import { smallerWorkloads } from './smaller.ts';
import { idOf } from './space.ts';

export interface Safety {
  /** Races, and writes out of bounds. With any, the candidate is wrong. */
  faults: Diagnostic[];
  /** Reads out of bounds, and what could not be tested. */
  warnings: Diagnostic[];
  coverage: Coverage;
}

/** A finding is good only while its lines stay put, which `places` tells. */
const known = new WeakMap<Device, LRUCache<string, { safety: Safety; places: string }>>();

/** The case itself, where it is small or nothing smaller will do. */
function* workloadsFor(problem: Problem, candidate: Candidate): Generator<Workload> {
  const own = unwrap(problem.workload);
  const quick = bulkOf(own) <= MOST_SANITIZED;
  if (quick) yield own;
  const planFor: PlanFor = (workload) => problem.on(workload).plan(candidate);
  yield* smallerWorkloads(problem.project, own, candidate.variant, unwrap(problem.plan(candidate)), planFor);
  if (!quick) yield own;
}

async function sanitize(problem: Problem, candidate: Candidate): Promise<Safety> {
  const own = unwrap(problem.workload);
  const { variant, config } = candidate;
  let ownRun: Promise<Sanitized> | undefined;
  const onOwn = (): Promise<Sanitized> => (ownRun ??= problem.sanitize(candidate));
  // A param or a constant may restate a dim, and then a smaller case is outside what the kernel was written for.
  const misleads = async ({ strayWrites }: Sanitized): Promise<boolean> => {
    if (strayWrites.length === 0) return false;
    const real = await onOwn();
    return real.strayWrites.length === 0 && real.untested['out-of-bounds'] === undefined;
  };

  const reads = new Map<string, Diagnostic>();
  let untested = '';
  for (const workload of workloadsFor(problem, candidate)) {
    const sanitized = await (workload === own ? onOwn() : problem.on(workload).sanitize(candidate));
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

/** Of a candidate that has ended, guarded, on this problem. It is worked out once for each device, Plan and set of data. */
export async function checkSafety(problem: Problem, candidate: Candidate): Promise<Safety> {
  const { project, kernel, context } = problem;
  const { variant } = candidate;
  const planned = unwrap(problem.plan(candidate));
  const device = await context.devices.acquire(variant.span);
  if (!known.has(device)) known.set(device, new LRUCache({ max: 256 }));
  const conditions = [...kernel.where, ...variant.where].map(({ text }) => text);
  const key = digestData([problem.testData.key, problem.case.name, conditions, planned.plan], PLACES);
  const places = digestData([variant.name, variant.span, ...planned.files.map((path) => [path, project.get(path)])]);
  const kept = known.get(device)!.get(key);
  if (kept && (kept.places === places || kept.safety.faults.length + kept.safety.warnings.length === 0))
    return kept.safety;
  const safety = await sanitize(problem, candidateLike(variant, planned));
  context.signal?.throwIfAborted();
  known.get(device)!.set(key, { safety, places });
  return safety;
}
