// A faulty kernel can give the expected outputs by luck, so a candidate meets the sanitizers before it wins or ships.
import { LRUCache } from 'lru-cache';
import { warning, type Diagnostic } from '../base/diagnostic.ts';
import { digestData } from '../base/digest.ts';
import { unwrap } from '../base/outcome.ts';
import { bulkOf, MOST_SANITIZED, type PlanFor } from '../check/fit.ts';
import type { Device } from '../gpu/device.ts';
import { PLACES } from '../plan/plan.ts';
import type { Workload } from '../plan/workload.ts';
import { elementCount } from '../tensor/shape.ts';
import { candidateLike, type Candidate } from '../verify/candidate.ts';
import type { Problem } from '../verify/problem.ts';
import type { Coverage, Sanitized } from '../verify/sanitized.ts';
import { lineOf, withNote } from '../verify/sanitizers/findings.ts';
import { smallerWorkloads } from './smaller.ts';
import { idOf } from './space.ts';

export interface Safety {
  /** The sanitizers' findings, but for reads out of bounds that reach no output. With any, the candidate is wrong. */
  faults: Diagnostic[];
  /** Those reads, waits for other workgroups, and what could not be tested. */
  warnings: Diagnostic[];
  coverage: Coverage;
}

/** A candidate meets the sanitizers once, where Check has dozens of cases, so it gets this many times their budget. */
const PATIENCE = 4;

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

const faultsIn = ({ findings, unusedReads }: Sanitized): Diagnostic[] =>
  findings.filter((finding) => !unusedReads.includes(finding));

/** Whether an integer param has the value of a dim that `small` has changed, or of a tensor's count of elements. */
function restatesSize(own: Workload, small: Workload): boolean {
  const sizesOf = ({ case: { dims }, inputs, outputs }: Workload): number[] => [
    ...[...own.case.dims.keys()].map((dim) => dims.get(dim)!),
    ...[...inputs, ...outputs].map(({ shape }) => elementCount(shape)),
  ];
  const shrunk = sizesOf(small);
  const changed = sizesOf(own).filter((size, i) => size !== shrunk[i]);
  return own.kernel.params.some(({ name, kind }) => kind !== 'f32' && changed.includes(own.values.get(name)!));
}

async function sanitize(problem: Problem, candidate: Candidate): Promise<Safety> {
  const own = unwrap(problem.workload);
  const { variant, config } = candidate;
  const options = { patience: PATIENCE };
  let ownRun: Promise<Sanitized> | undefined;
  const onOwn = (): Promise<Sanitized> => (ownRun ??= problem.sanitize(candidate, options));
  // A param or a constant may restate a dim, and then a smaller case is outside what the kernel was written for.
  const misleads = async (small: Workload, sanitized: Sanitized): Promise<boolean> => {
    const strays = (one: Sanitized): boolean => faultsIn(one).some(({ code }) => code === 'out-of-bounds');
    if (!strays(sanitized)) return false;
    const real = await onOwn();
    return !strays(real) && (real.untested['out-of-bounds'] === undefined || restatesSize(own, small));
  };

  const warned = new Map<string, Diagnostic>();
  let untested = '';
  for (const workload of workloadsFor(problem, candidate)) {
    const sanitized = await (workload === own ? onOwn() : problem.on(workload).sanitize(candidate, options));
    if (await misleads(workload, sanitized)) continue;
    const where = workload === own ? '' : `This is on the smaller case \`${workload.case.name}\`.`;
    const faults = faultsIn(sanitized).map((fault) => withNote(fault, where));
    const coverage = { case: workload.case.name, untested: null };
    if (faults.length > 0) return { faults, warnings: [], coverage };
    for (const one of [...sanitized.unusedReads, ...sanitized.portability]) {
      const key = `${one.code} ${lineOf(one)}`;
      if (!warned.has(key)) warned.set(key, { ...withNote(one, where), severity: 'warning' });
    }
    const [gap] = Object.values(sanitized.untested);
    if (gap === undefined) return { faults, warnings: [...warned.values()], coverage };
    if (workload === own) untested = gap;
  }
  const id = idOf({ variant: variant.name, config });
  const message = `\`${id}\` may have a fault that this adapter hides, such as a race: the sanitizers could not cover \`${own.case.name}\`, or a smaller case like it. ${untested}`;
  const warnings = [...warned.values(), warning('not-sanitized', message, variant.span)];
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
  const places = digestData([variant.name, variant.span, ...planned.files.map((path) => [path, project.get(path)])]);
  // A Plan has no comments, so it does not tell which reads are waived.
  const waivers = planned.files.some((path) => String(project.get(path)).includes('assay-allow'));
  const key = digestData(
    [problem.testData.key, problem.case.name, conditions, planned.plan, variant.precision, waivers && places],
    PLACES,
  );
  const kept = known.get(device)!.get(key);
  if (kept && (kept.places === places || kept.safety.faults.length + kept.safety.warnings.length === 0))
    return kept.safety;
  const safety = await sanitize(problem, candidateLike(variant, planned));
  context.signal?.throwIfAborted();
  known.get(device)!.set(key, { safety, places });
  return safety;
}
