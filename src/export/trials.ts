// Verifies a candidate on one set of values as Check would, under the loop guard and the sanitizers, and then runs the
// exported Program itself there, through the runtime.
import { isError, type Diagnostic } from '../base/diagnostic.ts';
import { capture, captureAsync, fail, unwrap } from '../base/outcome.ts';
import type { PlanFor } from '../check/fit.ts';
import { GeneratedCases, LARGE } from '../check/generated.ts';
import type { Fate } from '../check/large.ts';
import { make, type CaseSource, type Made, type Sample } from '../check/sample.ts';
import type { Scale } from '../check/scales.ts';
import type { CheckOptions } from '../check/types.ts';
import type { Planned } from '../plan/planner.ts';
import { elementsOf, skip, workloadOf, type Workload } from '../plan/workload.ts';
import { createKernel, type Kernel } from '../runtime/kernel.ts';
import type { Candidate } from '../verify/candidate.ts';
import { placeMismatches } from '../verify/place.ts';
import type { Problem, Verified } from '../verify/problem.ts';
import { expectedIn } from '../verify/rows.ts';
import { verifyExecution } from '../verify/verdict.ts';
import { BoundProgram } from './bound-program.ts';
import { meetsConditions, type Shipment } from './shipment.ts';
import { sampleAt, samplesFor } from './samples.ts';

export interface Trial {
  /** Those that differ from the exported case's. */
  changed: Map<string, number>;
  verdict: 'pass' | 'unverified' | 'fail';
  /** The errors. */
  findings: Diagnostic[];
}

/** Of the other written cases. */
const MOST_WRITTEN = 64;

const valuesOf = ({ case: { dims, params } }: Workload): Map<string, number> => new Map([...dims, ...params]);

export class Trials {
  private readonly own: Workload;
  private readonly planned: Planned;
  private readonly candidate: Candidate;
  private readonly source: CaseSource;
  private readonly cases: GeneratedCases;
  private kernel?: Promise<Kernel<string>>;

  /** `verified` is the candidate on `problem`, of which `shipment` was made. */
  constructor(
    private readonly problem: Problem,
    private readonly verified: Verified,
    private readonly shipment: Shipment,
    private readonly scale: Scale,
    objection: CheckOptions['objection'],
  ) {
    const { project, kernel, key } = problem;
    const { candidate } = verified;
    const cases = kernel.cases.filter((one) => !one.explicit || one.name === problem.case.name);
    const written = cases.map((one) => capture(() => workloadOf(kernel, one, key)));
    this.own = unwrap(problem.workload);
    this.planned = unwrap(problem.plan(candidate));
    this.candidate = candidate;
    this.source = {
      project,
      variant: candidate.variant,
      written: written.flatMap((one) => (one.ok ? one.value : [])),
      seed: 1,
    };
    this.cases = new GeneratedCases(problem, this.source, scale, [], { candidate, objection, bail: true });
  }

  /** The errors of the Program on the exported case. */
  onOwn(): Promise<Diagnostic[]> {
    return this.runProgram(this.problem, this.verified);
  }

  /** On generated values, and then on the other written cases that the Program serves. */
  async *onOthers(): AsyncGenerator<Trial> {
    const { own, planned, source, planFor } = this;
    const free = [...planned.program.values.keys()].filter((name) => !this.isFixed(name));
    if (free.length === 0) return;
    const seen = new Set([String([...valuesOf(own)])]);
    const samples = samplesFor(own, planned, free, source, planFor);
    for (let fate: Fate | undefined, next; !(next = samples.next(fate)).done;) {
      const made = this.make(next.value);
      const key = made && String([...valuesOf(made.workload)]);
      const done = !key ? 'left-out' : seen.has(key) ? 'ran' : await this.run(next.value, made);
      if (key) seen.add(key);
      fate = typeof done === 'string' ? done : 'ran';
      if (typeof done !== 'string') yield done;
    }
    const isLaidAlike = ({ case: one }: Workload): boolean => one.placements.size + own.case.placements.size === 0;
    const written = source.written.filter((one) => one.case !== own.case && isLaidAlike(one) && this.serves(one));
    for (const workload of written.filter((one) => elementsOf(one) <= LARGE.usual).slice(0, MOST_WRITTEN)) {
      const sample = sampleAt(own, planned, valuesOf(workload));
      const isOther = this.changedIn(workload).size > 0;
      const done = isOther && (await this.run(sample, { workload, written: { name: workload.case.name } }));
      if (typeof done === 'object') yield done;
    }
  }

  /** With just these values changed. Null where that cannot be run. */
  async at(values: Iterable<[string, number]>): Promise<Trial | null> {
    const sample = sampleAt(this.own, this.planned, values);
    const made = this.make(sample);
    const done = made && (await this.run(sample, made));
    return typeof done === 'object' ? done : null;
  }

  private readonly planFor: PlanFor = (workload) =>
    capture(() => {
      if (!this.serves(workload)) skip('not-eligible', 'The module does not serve these values.', workload.case.span);
      return unwrap(this.problem.on(workload).plan(this.candidate));
    });

  private isFixed(name: string): boolean {
    return Object.hasOwn(this.shipment.program.fixed, name);
  }

  private changedIn(workload: Workload): Map<string, number> {
    return new Map(
      [...valuesOf(workload)].filter(([name, value]) => !Object.is(value, this.planned.program.values.get(name))),
    );
  }

  private serves(workload: Workload): boolean {
    const values = valuesOf(workload);
    return (
      values.size === this.planned.program.values.size &&
      [...this.changedIn(workload).keys()].every(
        (name) => this.planned.program.values.has(name) && !this.isFixed(name),
      ) &&
      meetsConditions(this.shipment.program, values)
    );
  }

  /** Its inputs lie as the exported case's do, which is all that the Program takes. */
  private make(sample: Sample): Made | null {
    const { kernel, key, case: own } = this.own;
    const made = capture(() => {
      const { workload, written } = make(sample, this.source);
      return { written, workload: workloadOf(kernel, { ...workload.case, placements: own.placements }, key) };
    });
    return made.ok && this.serves(made.value.workload) ? made.value : null;
  }

  private async run(sample: Sample, made: Made): Promise<Trial | Exclude<Fate, 'ran'>> {
    const tried = await this.cases.run(sample, made);
    this.problem.context.signal?.throwIfAborted();
    if ('leftOut' in tried) return tried.leftOut.slow ? 'slow' : 'left-out';
    const { problem, checked } = tried;
    if (checked.verdict === 'skipped') return 'left-out';
    const changed = this.changedIn(made.workload);
    // As on the exported case, a read out of bounds that reaches no output is no reason to refuse.
    const isFault = (one: Diagnostic): boolean => isError(one) && !checked.sanitized?.unusedReads.includes(one);
    if (checked.findings.some(isFault))
      return { changed, verdict: 'fail', findings: (await placeMismatches(problem, checked)).findings.filter(isFault) };
    // It did not end on the adapter.
    if (checked.simulated) return 'left-out';
    const findings = await this.runProgram(problem, checked, this.scale.outputs);
    return { changed, verdict: findings.length > 0 ? 'fail' : checked.judged ? 'pass' : 'unverified', findings };
  }

  private async runProgram(problem: Problem, verified: Verified, leastScale?: Scale['outputs']): Promise<Diagnostic[]> {
    const { candidate, shipment } = this;
    const planned = unwrap(problem.plan(candidate));
    const { plan } = planned;
    const done = await captureAsync(async () => {
      const execution = await problem.executeOnAdapter(plan, async ({ backend, contents, timeout }) => {
        const before = contents();
        // The Program has no loop guard, so every build that has one must end on these contents first.
        if (plan.shaders.some(({ loops }) => loops)) {
          const compiled = await backend.compile(plan, timeout);
          await compiled.execute(before);
          await compiled.executePlain?.(before);
        }
        return backend.device.watch(plan.span, async () => {
          // It may hold a shader that no case so far has launched, and so compiled.
          this.kernel ??= createKernel(backend.device.gpu, [shipment.program]).catch((thrown: Error) =>
            fail('compile', thrown.message, plan.span),
          );
          const bound = new BoundProgram(backend.device, await this.kernel, shipment, planned);
          return { before, after: await bound.execute(before).finally(() => bound.destroy()) };
        });
      });
      const precision = { ...candidate.variant.precision, leastScale };
      const expectation = await problem.expectationOf(plan, expectedIn(verified.views), precision);
      return (await verifyExecution(execution, expectation)).findings;
    });
    return (done.ok ? done.value : done.diagnostics).filter(isError);
  }
}
