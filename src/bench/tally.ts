// What has been found of one kernel so far, over all its runs and its search.
import { isError, warning, type Diagnostic } from '../base/diagnostic.ts';
import type { Decision } from '../tune/types.ts';
import type { Result } from '../verify/result.ts';
import type { Size } from './gallery.ts';
import { isOverLimit, MOST, rounded, type BenchRow, type Best, type Miss } from './report.ts';

export class Tally {
  readonly diagnostics: Diagnostic[] = [];
  best: Best | null = null;
  /** An adapter's timestamps may turn out to be of no use. */
  usedWallClock = false;
  private readonly passed = new Set<string>();
  private readonly misses = new Map<string, Miss>();

  constructor(
    private readonly folder: string,
    private readonly variants: number,
  ) {}

  get row(): BenchRow {
    const { folder: kernel, variants, best } = this;
    const passed = [...this.passed].filter((variant) => !this.misses.has(variant)).length;
    return { kernel, variants, passed, misses: [...this.misses.values()].slice(0, MOST.misses), best };
  }

  /** Whether it is of no use to try this variant again. One that was over a limit may yet run on a smaller case. */
  isOut(variant: string): boolean {
    const miss = this.misses.get(variant);
    return miss !== undefined && !isOverLimit(miss.code);
  }

  add({ variant, case: name, verdict, findings }: Result): void {
    if (verdict === 'pass') return void this.passed.add(variant);
    const finding = findings.find(isError) ?? findings[0];
    if (verdict === 'unverified' || !finding || finding.code === 'not-eligible') return;
    this.miss({ variant, case: name, verdict, code: finding.code }, finding);
  }

  /** A tuning space may hold values that this adapter has no room for, so only a wrong candidate counts. */
  addSearch({ case: name, candidates }: Decision): void {
    for (const { variant, status, finding, medianNs } of candidates) {
      if (medianNs !== null) this.passed.add(variant);
      if (status === 'wrong' && finding)
        this.miss({ variant, case: name, verdict: 'fail', code: finding.code }, finding);
    }
  }

  /** Takes a result as the best, if it has a time and its variant has been right wherever it ran. */
  take({ case: name, dims, problem, flops, bytes }: Size, result: Result | undefined, tried: number): boolean {
    if (result?.verdict !== 'pass' || !result.timing?.medianNs || this.isOut(result.variant)) return false;
    const { variant, config, timing } = result;
    this.usedWallClock ||= timing.clock === 'wall';
    this.best = {
      ...{ case: name, dims, problem, flops: rounded(flops), bytes: rounded(bytes), variant, config, tried },
      medianNs: rounded(timing.medianNs),
      lowNs: rounded(timing.lowNs),
      highNs: rounded(timing.highNs),
      samples: timing.samples,
      coarse: timing.coarse,
      launchBound: timing.launchBound,
      caches: timing.caches,
    };
    return true;
  }

  private miss(miss: Miss, finding: Diagnostic): void {
    const known = this.misses.get(miss.variant);
    if (known && (known.verdict === 'fail' || miss.verdict !== 'fail')) return;
    this.misses.set(miss.variant, miss);
    if (miss.variant === this.best?.variant && this.isOut(miss.variant)) this.best = null;
    if (miss.verdict === 'skipped') return;
    const message = `\`${miss.variant}\` on \`${miss.case}\`: ${finding.message}`;
    const placed = { ...finding, message, file: `${this.folder}/${finding.file}`, cause: undefined };
    this.diagnostics.push(isOverLimit(miss.code) ? warning(finding.code, message, placed) : placed);
  }
}
