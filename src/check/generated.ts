// Runs generated cases, and tells a kernel's faults from those of the case.
import { isError, warning, type Diagnostic } from '../base/diagnostic.ts';
import { capture, captureAsync } from '../base/outcome.ts';
import { inline } from '../contract/edit/inline.ts';
import { chooseConfig } from '../plan/config.ts';
import type { Config } from '../plan/plan.ts';
import { make, type CaseSource, type Made, type Sample } from './sample.ts';
import type { Scale } from './scales.ts';
import { shrink } from './shrink.ts';
import type { Counterexample } from './summary.ts';
import type { CheckedCase, VariantCheck } from './variant.ts';

/** A case that has no right answer says nothing of the kernel. */
export type Tried = Made & ({ checkedCase: CheckedCase } | { leftOut: string });

/** The same code ran on a written case, so only a generated constant or size can cause these. */
const UNFIT = ['compile', 'binding', 'launch-limit', 'specialization-limit'];

/** Past this and every written case, a right kernel of quadratic work can outlast its limits. */
const FAR = 300;

/** Whether all that is wrong is at elements that should be NaN or infinite. */
function failsOnlyWhereUndefined({ findings, views }: CheckedCase): boolean {
  const errors = findings.filter(isError);
  return (
    errors.length > 0 &&
    errors.every(({ code }) => code === 'mismatch' || code === 'layout-claim') &&
    views.every(({ want, status }) => status.every((wrong, i) => !wrong || !Number.isFinite(want?.[i])))
  );
}

export class GeneratedCases {
  constructor(
    private readonly variantCheck: VariantCheck,
    private readonly source: CaseSource,
    private readonly scale: Scale,
  ) {}

  async run(sample: Sample): Promise<Tried> {
    const made = make(sample, this.source);
    const { workload } = made;
    // First, since data that the reference cannot finish on may hold the kernel for long too.
    const expected = await captureAsync(() => this.variantCheck.testData(workload).expected());
    if (!expected.ok) return { ...made, leftOut: expected.diagnostics[0]!.message };
    const far = [...sample.dims].some(
      ([dim, value]) => value > FAR && this.source.written.every((one) => value > one.case.dims.get(dim)!),
    );
    const verified = await this.variantCheck.verify(workload, sample.config, this.scale.outputs, far);
    const cause = verified.findings.find(isError);
    if (cause?.code === 'reference') return { ...made, leftOut: cause.message };
    if (cause?.code === 'loop-limit' && far) return { ...made, leftOut: 'The kernel takes too long at this size.' };
    if (cause && UNFIT.includes(cause.code)) {
      const message = `This case cannot be built, so it was not tested. If the kernel is not meant for it, say so in \`where\`. ${cause.message}`;
      const skipped = { ...verified, verdict: 'skipped' as const, findings: [warning('not-eligible', message, cause)] };
      return { ...made, checkedCase: await this.variantCheck.check(workload, skipped) };
    }
    // Warnings are about the code, and were given on the written cases, or about data that nobody chose.
    const findings = verified.findings.filter((one) => isError(one) || verified.verdict === 'skipped');
    const checkedCase = await this.variantCheck.check(workload, { ...verified, findings }, this.scale.outputs);
    if (!this.scale.notFinite && failsOnlyWhereUndefined(checkedCase))
      return {
        ...made,
        leftOut: 'The reference gives NaN or an infinity, which WGSL leaves open. Narrow `range` or `where`.',
      };
    return { ...made, checkedCase };
  }

  /** `failed` is what `sample` gave, and `code` the finding to keep. */
  async counterexample(
    sample: Sample,
    failed: Made & { checkedCase: CheckedCase },
    { code }: Diagnostic,
    usual: Config,
  ): Promise<Counterexample> {
    const { variant, planFor, options } = this.variantCheck;
    let smallest = failed;
    const fails = async (smaller: Sample): Promise<boolean> => {
      const tried = await this.run(smaller);
      if (!('checkedCase' in tried) || !tried.checkedCase.findings.some((one) => one.code === code)) return false;
      smallest = tried;
      return true;
    };
    // A difference between runs comes by chance, and the smaller the case the more seldom.
    const { config } =
      options.bail || code === 'not-deterministic' ? sample : await shrink(sample, usual, this.source, planFor, fails);
    const untuned = capture(() => chooseConfig(variant, smallest.workload));
    const same = untuned.ok && JSON.stringify(untuned.value) === JSON.stringify(config);
    const written = { ...smallest.written, name: code.replaceAll('-', '_') };
    return {
      from: { case: failed.written.name, dtypes: failed.workload.key.dtypes },
      case: written,
      text: inline(written),
      config,
      set: same ? {} : config,
      findings: smallest.checkedCase.findings.filter(isError),
    };
  }
}
