// `run --against`: each variant's time over that of the same variant in another version of the project.
import { error, isError, warning, type Diagnostic } from '../base/diagnostic.ts';
import { captureAsync } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import type { Variant } from '../contract/kernel.ts';
import { resolveProject } from '../contract/resolve.ts';
import type { Tensor, Workload } from '../plan/workload.ts';
import { formatShape } from '../tensor/shape.ts';
import type { Comparison } from '../timing/compare.ts';
import { timeAgainst } from '../timing/timing.ts';
import { formatRatio } from '../verify/format.ts';
import type { Problem, Verified } from '../verify/problem.ts';
import { isRight, type Result } from '../verify/result.ts';
import { nothingRan, problemsOf, type Selection } from '../verify/select.ts';
import { loadWesl } from '../wgsl/preprocess/wesl/load.ts';

export interface OldVersion {
  project: Project;
  /** The revision or folder, as the user wrote it. */
  name: string;
  /** A time that is shown to be more than this many times the old one is an error. */
  maxSlowdown?: number;
}

/** What makes the old case other work than the new one of its name, if anything does. */
function differenceOf(now: Workload, old: Workload): string | undefined {
  for (const [name, value] of now.values) {
    const was = old.values.get(name) ?? value;
    if (!Object.is(was, value)) return `\`${name}\` is ${was} there, and ${value} here`;
  }
  const describe = ({ shape, layout }: Tensor): string =>
    `${formatShape(shape)} with strides [${layout.strides.join(', ')}]`;
  for (const tensor of [...now.inputs, ...now.outputs]) {
    const was = [...old.inputs, ...old.outputs].find(({ name }) => name === tensor.name) ?? tensor;
    if (describe(was) !== describe(tensor))
      return `\`${tensor.name}\` is ${describe(was)} there, and ${describe(tensor)} here`;
  }
  return undefined;
}

const quoted = ({ file, line, message }: Diagnostic): string => `${file}:${line}: ${message.split('\n')[0]}`;

export class Against {
  private readonly found: Diagnostic[] = [];
  private compared = 0;

  constructor(
    private readonly old: OldVersion,
    private readonly set: Selection['set'],
  ) {}

  /** A gate that compared nothing must not look as if it had been passed. */
  get diagnostics(): Diagnostic[] {
    const { found, compared, old } = this;
    if (compared > 0 || old.maxSlowdown === undefined) return found;
    return [...found, nothingRan(`No time could be compared with \`${old.name}\`.`, undefined)];
  }

  /** `results` are those of `verified`, timed. `checkpoint` may throw to end it. */
  async compare(problem: Problem, verified: Verified[], results: Result[], checkpoint: () => void): Promise<Result[]> {
    await loadWesl(this.old.project);
    const old = this.oldProblem(problem);
    const compared: Result[] = [];
    for (const [i, result] of results.entries()) {
      checkpoint();
      if (!isRight(result.verdict)) compared.push({ ...result, against: null });
      else {
        const outcome = typeof old === 'string' ? old : await this.measure(problem, verified[i]!, old, checkpoint);
        compared.push(this.report(result, problem.variants[i]!, outcome));
      }
    }
    return compared;
  }

  /** The same kernel, case and dtype key in the old version, or why there is none. */
  private oldProblem({ kernel, case: own, key, workload, context }: Problem): Problem | string {
    const { project } = this.old;
    const selection = { kernel: kernel.name, case: own.name, set: this.set };
    const { kernels, diagnostics } = resolveProject(project);
    if (!kernels.some(({ name }) => name === kernel.name)) {
      const mistake = diagnostics.find(isError);
      return `That version has no kernel \`${kernel.name}\`.${mistake ? ` It has an error at ${quoted(mistake)}` : ''}`;
    }
    const named = problemsOf(project, selection, context).filter((one) => one.case.name === own.name);
    if (named.length === 0) return `That version has no case \`${own.name}\`.`;
    const old = named.find((one) => String(one.key.dtypes) === String(key.dtypes) && one.key.absent === key.absent);
    if (!old) return `That version does not take the dtypes ${key.dtypes.join(', ')}.`;
    const difference = workload.ok && old.workload.ok && differenceOf(workload.value, old.workload.value);
    return difference ? `The case \`${own.name}\` has changed: ${difference}.` : old;
  }

  /** A string says why there is no comparison. */
  private async measure(
    problem: Problem,
    now: Verified,
    old: Problem,
    checkpoint: () => void,
  ): Promise<Comparison | string> {
    const { name } = now.candidate.variant;
    if (now.simulated) return 'It ran on the simulator, which gives no times.';
    const variant = old.variants.find((one) => one.name === name);
    if (!variant) return `That version has no variant \`${name}\`.`;
    const was = await old.verify(variant);
    if (!isRight(was.verdict)) {
      const cause = was.findings.find(isError) ?? was.findings[0];
      return `Its verdict there is \`${was.verdict}\`, so it has no time.${cause ? ` ${quoted(cause)}` : ''}`;
    }
    if (was.simulated) return 'That version ran on the simulator, which gives no times.';
    if (now.plan!.dispatches.length === 0 || was.plan!.dispatches.length === 0)
      return 'One of the two launches no threads.';
    const timed = await captureAsync(() =>
      problem.executeOnAdapter(now.plan!, ({ backend: { device } }) => {
        const ours = problem.runnable(now.plan!, device.details);
        const theirs = { ...old.runnable(was.plan!, device.details), caches: ours.caches };
        return timeAgainst(device, ours, theirs, this.old.maxSlowdown, checkpoint);
      }),
    );
    if (!timed.ok) return `The two could not be timed together. ${timed.diagnostics[0]!.message}`;
    return Number.isFinite(timed.value.high) ? timed.value : "Its time there is too short for the adapter's clock.";
  }

  private report(result: Result, { span }: Variant, outcome: Comparison | string): Result {
    const { name, maxSlowdown } = this.old;
    const warn = (found: Diagnostic, against: Result['against']): Result => {
      this.found.push(found);
      return { ...result, against, findings: [...result.findings, found] };
    };
    if (typeof outcome === 'string') {
      const message = `\`${result.variant}\` was not compared with \`${name}\`. ${outcome}`;
      return warn(warning('not-compared', message, span), null);
    }
    this.compared++;
    const { ratio, low, high, verdict, ratios } = outcome;
    const against = { ratio, low, high, verdict, pairs: ratios.length };
    if (maxSlowdown === undefined || high <= maxSlowdown) return { ...result, against };

    const subject = `On \`${result.case}\` with ${result.dtypes.join(', ')}, \`${result.variant}\``;
    const figures = `${subject} takes ${formatRatio(against)} the time that it takes in \`${name}\`.`;
    if (low > maxSlowdown) {
      this.found.push(error('slowdown', `${figures} The limit is ${maxSlowdown}×.`, span));
      return { ...result, against };
    }
    const doubt = `${against.pairs} paired samples cannot tell whether that is past the limit of ${maxSlowdown}×.`;
    return warn(warning('inconclusive', `${figures} ${doubt}`, span), against);
  }
}
