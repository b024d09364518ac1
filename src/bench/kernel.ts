// One kernel's part of a benchmark. A survey verifies and times its variants on a case at which even the slow ones are
// quick. The fastest is then timed on the largest case that the time allows, and what time is left goes to the tuner.
// Each step leaves a row that stands by itself, so any may be the last.
import { dequal } from 'dequal/lite';
import type { Project } from '../base/project.ts';
import type { Kernel } from '../contract/kernel.ts';
import type { Result } from '../verify/result.ts';
import type { Selection } from '../verify/select.ts';
import type { Estimator } from './estimate.ts';
import { cooperatingIn, type Size } from './gallery.ts';
import { now, until, type Instruments } from './instruments.ts';
import type { Tally } from './tally.ts';

export interface Assignment {
  project: Project;
  kernel: Kernel;
  /** From the smallest. */
  sizes: Size[];
  tally: Tally;
  /** Its share of the budget. */
  seconds: number;
  /** When the whole benchmark must end, by `now`. */
  deadline: number;
  signal: AbortSignal;
  say(label: string): void;
  onChange(): void;
}

/** Of the kernel's seconds: the most for its survey, and the least that the first timing may count on after it. */
const SHARE = { survey: 0.55, measure: 0.4 };
/** Of the time that is left for a search. A search takes some time past its budget to confirm its winner. */
const SEARCHING = 0.8;
/** A variant that takes this many times as long as the survey's fastest is not tuned. */
const CONTENTION = 4;
/** The fewest variants in a survey, however slow the machine. */
const FEWEST = 2;

export class KernelBench {
  private readonly end: number;
  /** The cases whose data has been made. */
  private readonly made = new Set<Size>();
  /** The timed results of the survey, the fastest first. */
  private ranking: Result[] = [];
  private cooperating?: Set<string>;

  constructor(
    private readonly instruments: Instruments,
    private readonly estimator: Estimator,
    private readonly assignment: Assignment,
  ) {
    this.end = now() + assignment.seconds;
  }

  async run(): Promise<void> {
    const surveyed = await this.survey();
    const size = await this.measure(surveyed);
    if (size) await this.tune(size);
  }

  private get isOver(): boolean {
    return this.instruments.isLost() || now() >= this.assignment.deadline;
  }

  /** A step that was misjudged may take the next kernel's share too, and no more. */
  private get cutoff(): number {
    return Math.min(this.end + this.assignment.seconds, this.assignment.deadline);
  }

  private async survey(): Promise<Size> {
    const { sizes, seconds, kernel, tally } = this.assignment;
    const allowed = SHARE.survey * seconds;
    const fits = (size: Size, variants: number): boolean => this.estimator.seconds(size, variants) <= allowed;
    // At `large`, a naive variant could hold a GPU until its driver resets it.
    const size = sizes.findLast((one) => one.case !== 'large' && fits(one, one.variants.length)) ?? sizes[0]!;
    // Where time is short, the naive ones are left out.
    const variants = [...size.variants];
    while (variants.length > FEWEST && !fits(size, variants.length)) variants.shift();

    // A small case is too little work to spread over a device, so its times would rank nothing.
    const results = await this.runOn(size, { variants }, size.case !== 'small');
    this.ranking = results.filter((result) => result.timing).sort((a, b) => a.medianNs! - b.medianNs!);
    tally.take(size, this.ranking[0], 0);
    this.assignment.onChange();

    // Those for other dtypes, such as F16, get a verdict and no time.
    const others = [...new Set(kernel.variants.map(({ name }) => name))].filter((one) => !size.variants.includes(one));
    if (others.length > 0 && variants.length === size.variants.length && now() < this.end)
      await this.runOn(sizes[0]!, { variants: others, dtypes: undefined }, false);
    return size;
  }

  /** The variants that may be the fastest on this case, the likeliest first. */
  private contenders(size: Size): string[] {
    const { project, kernel, sizes, tally } = this.assignment;
    // A gallery lists its variants from naive to fast.
    const eligible = size.variants.filter((variant) => !tally.isOut(variant)).reverse();
    const ranking = this.ranking.filter(({ variant }) => eligible.includes(variant));
    const [fastest] = ranking;
    if (fastest) {
      const close = ranking.filter((one) => one.timing!.launchBound || one.medianNs! <= CONTENTION * fastest.medianNs!);
      const ranked = ranking.map(({ variant }) => variant);
      return [...close.map(({ variant }) => variant), ...eligible.filter((variant) => !ranked.includes(variant))];
    }
    const cooperating = (this.cooperating ??= cooperatingIn(project, kernel, sizes[0]!));
    const { software } = this.instruments.adapter;
    const refined = eligible.filter((variant) => variant !== sizes[0]!.variants[0]);
    const suited = refined.filter((variant) => cooperating.has(variant) !== software);
    // On a CPU the others are so slow that trying them would take all the time.
    const likely = new Set(software && suited.length > 0 ? suited : [...suited, ...refined]);
    return likely.size > 0 ? [...likely] : eligible;
  }

  /** Times the likeliest variant on the largest case that works out, and gives that case. */
  private async measure(surveyed: Size): Promise<Size | undefined> {
    const { sizes, seconds, tally } = this.assignment;
    for (const size of sizes.toReversed()) {
      if (size.case === tally.best?.case) return size;
      const allowed = Math.max(this.end - now(), SHARE.measure * seconds);
      const fits = this.estimator.fitsMemory(size) && this.estimator.seconds(size, 1) <= allowed;
      if (!fits && sizes.indexOf(size) > sizes.indexOf(surveyed)) continue;
      for (const variant of this.contenders(size)) {
        const [result] = await this.runOn(size, { variants: [variant] }, true);
        if (tally.take(size, result, 0)) return size;
        // Another variant may do better after a wrong one, but not where the case is too much.
        if (!tally.isOut(variant)) break;
      }
    }
    return undefined;
  }

  private async tune(size: Size): Promise<void> {
    const { project, kernel, tally, signal, say, onChange } = this.assignment;
    onChange();
    const first = tally.best!;
    const each = this.estimator.seconds(size, 1, true);
    // The winner has yet to be timed after it.
    const seconds = this.end - now() - each;
    if (this.isOver || seconds < 2 * each) return;

    // The tuner takes its first variant as the baseline, and tries the others from the last.
    const others = this.contenders(size).filter((variant) => variant !== first.variant);
    const variants = [first.variant, ...others.toReversed()];
    const report = await until(now() + seconds, signal, (stop) =>
      this.instruments.tune(project, {
        selection: { kernel: kernel.name, case: size.case, dtypes: size.dtypes, variants },
        policy: { budget: SEARCHING * seconds, warmups: 1, finalists: 2 },
        signal,
        stop,
        onEvent: (event) => event.kind === 'progress' && say(`Tuning on ${size.case}: ${event.progress.label}`),
      }),
    );
    const [decision] = report?.decisions ?? [];
    if (!decision?.search) return;
    tally.addSearch(decision);
    const { winner, search } = decision;
    if (!winner || tally.isOut(winner.variant)) return;
    if (winner.variant === first.variant && dequal(winner.config, first.config)) {
      // A search that ended at its baseline has tuned nothing, unless nothing else is there.
      tally.best = { ...first, tried: search.tried > 1 || search.ended === 'exhausted' ? search.tried : 0 };
      return;
    }
    const [result] = await this.runOn(size, { variants: [winner.variant], set: winner.config }, true);
    tally.take(size, result, search.tried);
  }

  /** Empty where it ran out of time. The verdicts so far are kept all the same. */
  private async runOn(size: Size, narrowed: Selection & { variants: string[] }, timing: boolean): Promise<Result[]> {
    if (this.isOver) return [];
    const { project, kernel, sizes, tally, deadline, signal, say } = this.assignment;
    const started = now();
    // Below the smallest case there is nothing to fall back on.
    const report = await until(size === sizes[0] ? deadline : this.cutoff, signal, (ending) =>
      this.instruments.run(project, {
        selection: { kernel: kernel.name, case: size.case, dtypes: size.dtypes, ...narrowed },
        live: true,
        timing,
        signal: ending,
        onResult: (result) => tally.add(result),
        onProgress: ({ label }) => say(`${label} on ${size.case}`),
      }),
    );
    const isSkipped = report?.results.every(({ verdict }) => verdict === 'skipped');
    if (!isSkipped && !narrowed.set)
      this.estimator.learn(size, narrowed.variants.length, this.made.has(size), now() - started);
    this.made.add(size);
    return report?.results ?? [];
  }
}
