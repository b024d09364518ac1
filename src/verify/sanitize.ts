// Simulates a Plan under the sanitizers: once forwards, and then as other GPUs may run it, where that could matter.
import { formatNumber } from '../base/count.ts';
import { error, type Diagnostic } from '../base/diagnostic.ts';
import { capture, captureAsync, unwrap, type Outcome } from '../base/outcome.ts';
import type { Contents } from '../gpu/bound-plan.ts';
import { lastSpanOf, threadsOf, type Plan } from '../plan/plan.ts';
import type { Listener } from '../simulator/listener.ts';
import { dependencesOf, type Dependences } from '../simulator/simulate.ts';
import type { OutputView } from './compare.ts';
import type { Sanitized, Sanitizer } from './sanitized.ts';
import { Bounds, type Waived } from './sanitizers/bounds.ts';
import { Effort } from './sanitizers/effort.ts';
import { callsIn, lineOf, withNote } from './sanitizers/findings.ts';
import { orderDependent, schedulesFor, scheduleText, stallWarning, Waits } from './sanitizers/orders.ts';
import { Prints } from './sanitizers/prints.ts';
import { Races } from './sanitizers/races.ts';
import { changeText, Trials, wrongText, type Setting, type TrialOptions } from './sanitizers/trials.ts';
import { OpenValues, reachingOutputs } from './sanitizers/values.ts';

/** In all dispatches together. More would be past any budget. */
const MAX_THREADS = 2 ** 21;
/** The usual one first. */
export const subgroupSizesOf = (plan: Plan): number[] => plan.subgroupSizes ?? [32, 4, 8, 16, 64, 128];

const TOO_WIDE = 'The threads touched more memory than is followed, so only some was checked. Use a smaller case.';

interface Options extends TrialOptions {
  /** Whether the adapter's outputs are right. */
  passed(): Promise<boolean>;
  /** Without a reference, outputs that differ are no proof of a fault: an append may come in any order. */
  hasReference: boolean;
  waived: Waived;
  /** Of the shuffled schedules. */
  seed: number;
}

/** One simulation, with what the sanitizers saw of it. */
interface Trial {
  setting: Setting;
  outputs: Outcome<OutputView[]>;
  bounds: Bounds;
  races: Races;
  values: OpenValues;
  waits: Waits;
}

/** Where a diagnostic is the reason for a gap. The budget's has no place worth naming. */
function reasonOf({ code, file, line, message }: Diagnostic, { span }: Plan): string {
  return code === 'not-simulated' && file === span.file ? message : `${file}:${line}: ${message}`;
}

const under = (setting: Setting, finding: Diagnostic): Diagnostic =>
  setting.schedule ? { ...finding, setting } : finding;
const isLoopLimit = ({ outputs }: Trial): boolean => !outputs.ok && outputs.diagnostics[0]!.code === 'loop-limit';
const sizesText = (sizes: number[]): string => sizes.join(', ').replace(/, (?=\d+$)/, ' or ');

/** Of an execution that the sanitizers could not follow. Its `plan` tells which of them it would have needed. */
export function notSanitized(reason: string, plan: Plan | null): Sanitized {
  const found = plan && capture(() => dependencesOf(plan));
  const { atomics = false, subgroups = false } = found?.ok ? found.value : {};
  return {
    findings: [],
    unusedReads: [],
    portability: [],
    untested: {
      'out-of-bounds': reason,
      race: reason,
      'undefined-value': reason,
      ...(atomics && { 'order-dependent': reason }),
      ...(subgroups && { 'subgroup-size': reason }),
    },
    schedules: atomics ? 0 : null,
    subgroupSizes: subgroups ? [] : null,
    bytes: null,
    effort: null,
    prints: { rows: [], dropped: 0 },
  };
}

class Sanitizers {
  /** By their kind and lines, since each trial meets most of them again. */
  private readonly findings = new Map<string, Diagnostic>();
  /** The keys of the reads that have not been seen to reach an output. */
  private readonly unusedReads = new Set<string>();
  /** The keys of the open values that have been substituted. */
  private readonly substituted = new Set<string>();
  private readonly portability = new Map<string, Diagnostic>();
  private readonly untested: Sanitized['untested'] = {};
  private readonly trials: Trials;
  private readonly sizes: number[];
  private readonly sizesTried: number[] = [];
  private schedules = 0;

  constructor(
    private readonly plan: Plan,
    contents: Contents,
    private readonly dependences: Dependences,
    private readonly options: Options,
  ) {
    this.trials = new Trials(plan, contents, options);
    this.sizes = subgroupSizesOf(plan);
  }

  async run(): Promise<Sanitized> {
    const { plan, dependences, untested } = this;
    const effort = new Effort();
    const prints = new Prints();
    const first = await this.trial({ subgroupSize: this.sizes[0] }, [effort, prints]);
    const { outputs } = first;
    if (!outputs.ok) Object.assign(untested, notSanitized(reasonOf(outputs.diagnostics[0]!, plan), plan).untested);
    const fault = await this.faultOf(first, '');
    const sizes = dependences.subgroups && (outputs.ok || isLoopLimit(first)) ? await this.trySizes(fault) : [];
    if (dependences.atomics && outputs.ok) await this.trySchedules(first, sizes);

    const wrong = outputs.ok && wrongText(outputs.value);
    // Rounding can do this, as at a `floor`, so it is no proof of a fault.
    if (wrong && this.findings.size === this.unusedReads.size && (await this.options.passed()))
      untested['undefined-value'] ??=
        `The output is right on the adapter and wrong on the simulator, where ${wrong}. It may depend on how a GPU rounds, or on a read out of bounds that is waived.`;
    const { distinct, accessed, threadBytes, serialReads } = effort;
    return {
      findings: [...this.findings.values()],
      unusedReads: [...this.unusedReads].map((key) => this.findings.get(key)!),
      portability: [...this.portability.values()],
      untested,
      schedules: dependences.atomics ? this.schedules : null,
      subgroupSizes: dependences.subgroups ? this.sizesTried.sort((a, b) => a - b) : null,
      bytes: outputs.ok ? { distinct, accessed } : null,
      effort: outputs.ok ? { threadBytes, serialReads } : null,
      prints: prints.prints,
    };
  }

  private add(key: string, finding: Diagnostic, note = ''): void {
    if (!this.findings.has(key)) this.findings.set(key, withNote(finding, note));
  }

  private leave(sanitizer: Sanitizer, cause: Diagnostic): void {
    this.untested[sanitizer] ??= reasonOf(cause, this.plan);
  }

  /** What it sees before it is stopped still counts. `note` says how it differs from the first. */
  private async trial(setting: Setting, more: Listener[] = [], note = ''): Promise<Trial> {
    const { waived } = this.options;
    const bounds = new Bounds(waived);
    const races = new Races();
    const values = new OpenValues(waived);
    const waits = new Waits();
    const outputs = await this.trials.run(setting, [bounds, races, values, waits, ...more]);
    for (const finding of bounds.findings) {
      const reads = bounds.reads.get(lineOf(finding)) === finding;
      const key = `${reads ? 'read' : 'write'} ${lineOf(finding)}`;
      if (reads && !this.findings.has(key)) this.unusedReads.add(key);
      this.add(key, under(setting, finding), note);
    }
    for (const race of races.findings)
      this.add(`race ${[race, ...race.related!].map(lineOf).sort()}`, under(setting, race), note);
    if (races.exhausted) this.untested.race ??= TOO_WIDE;
    for (const [line, wait] of waits.warnings) this.portability.set(line, wait);
    return { setting, outputs, bounds, races, values, waits };
  }

  /** Reports those of a trial's open values that reach an output, and tells whether any does. */
  private async substitute({ setting, outputs, values }: Trial, note: string, onlyNew = false): Promise<boolean> {
    const { findings, substituted } = this;
    const sources = [...values.sources.values()].filter(({ key }) => !onlyNew || !substituted.has(key));
    if (!outputs.ok) return false;
    for (const { key } of sources) substituted.add(key);
    let reaches = false;
    const done = await captureAsync(async () => {
      const found = reachingOutputs(this.trials, setting, outputs.value, sources, this.options.waived);
      for await (const [{ key, finding }, effect] of found) {
        reaches = true;
        const read = `read ${key}`;
        if (finding) this.add(`call ${key}`, withNote(finding, effect), note);
        else if (this.unusedReads.delete(read)) findings.set(read, withNote(findings.get(read)!, effect));
      }
    });
    if (!done.ok) this.leave('undefined-value', done.diagnostics[0]!);
    return reaches;
  }

  /** What is wrong with a trial, as a clause, if anything is. */
  private async faultOf(trial: Trial, note: string): Promise<string | undefined> {
    const { outputs, bounds, races } = trial;
    const reaches = await this.substitute(trial, note);
    const wrong = outputs.ok && wrongText(outputs.value);
    if (wrong) return wrong;
    if (isLoopLimit(trial)) return 'a loop passes its limit';
    if (races.conflicts.size > 0) return 'it has a race';
    if (bounds.writes.size > 0) return 'it writes out of bounds';
    return reaches ? 'a value that WGSL leaves open reaches an output' : undefined;
  }

  /** Gives the sizes at which it is right. `fault` is that of the first. */
  private async trySizes(fault: string | undefined): Promise<number[]> {
    const { plan, sizes } = this;
    const faults = new Map([[sizes[0]!, fault]]);
    for (const subgroupSize of sizes.slice(1)) {
      const note = `This is with subgroups of ${subgroupSize}.`;
      const trial = await this.trial({ subgroupSize }, [], note);
      if (trial.outputs.ok || isLoopLimit(trial)) faults.set(subgroupSize, await this.faultOf(trial, note));
      else this.leave('subgroup-size', trial.outputs.diagnostics[0]!);
    }
    const tried = [...faults.keys()].sort((a, b) => a - b);
    const right = tried.filter((size) => !faults.get(size));
    const wrong = tried.filter((size) => faults.get(size));
    this.sizesTried.push(...tried);
    if (right.length === 0 || wrong.length === 0) return right;
    const head = `The kernel is right with subgroups of ${sizesText(right)} threads, and wrong with ${sizesText(wrong)}.`;
    const advice = `Use \`@builtin(subgroup_size)\`, or give the variant \`subgroup_sizes: [${right.join(', ')}]\`.`;
    const [call = lastSpanOf(plan)] = callsIn(plan, /^(subgroup|quad)[A-Z]/);
    const message = `${head} With ${wrong[0]}, ${faults.get(wrong[0]!)}. ${advice}`;
    this.add('subgroup-size', error('subgroup-size', message, call));
    return right;
  }

  /** `sizes` are the subgroup sizes at which it is right forwards. */
  private async trySchedules(first: Trial, sizes: number[]): Promise<void> {
    const { options } = this;
    const usual = first.setting.subgroupSize!;
    const ended = [{ setting: first.setting, views: unwrap(first.outputs) }];
    let racy = first.races.conflicts.size > 0;
    const isSplit = (): boolean => new Set(ended.map(({ views }) => !wrongText(views))).size > 1;
    for (const [i, schedule] of schedulesFor(this.plan, this.dependences, options.seed).entries()) {
      if (isSplit() && !racy) break;
      // Small subgroups have the most orders among them.
      const subgroupSize = i % 2 === 0 && sizes.includes(usual) ? sizes[0] : usual;
      const note = `This is when ${scheduleText(schedule)}.`;
      const trial = await this.trial({ schedule, subgroupSize }, [], note);
      const { setting, outputs, races, waits } = trial;
      racy ||= races.conflicts.size > 0;
      await this.substitute(trial, note, true);
      if (outputs.ok) ended.push({ setting, views: outputs.value });
      else if (waits.warnings.size === 0) {
        const [cause] = outputs.diagnostics as [Diagnostic];
        if (isLoopLimit(trial) && !this.portability.has(lineOf(cause)))
          this.portability.set(lineOf(cause), stallWarning(cause, schedule));
        this.leave('order-dependent', cause);
      }
    }
    this.schedules = ended.length;
    // A race is reason enough for outputs to differ.
    if (racy) {
      this.untested['order-dependent'] ??= 'The kernel has a race, which hides any other effect of order.';
      return;
    }
    const right = ended.find(({ views }) => !wrongText(views));
    const wrong = ended.find(({ views }) => wrongText(views));
    if (wrong && !options.hasReference) {
      const differs = `The output is different when ${scheduleText(wrong.setting.schedule)}`;
      this.untested['order-dependent'] = `${differs}, and no reference says whether that is right.`;
      return;
    }
    // The adapter's order counts only if order matters here too: else the simulator may just round in another way.
    const adapter = wrong && ended.some(({ views }) => changeText(views, wrong.views)) && (await options.passed());
    if (!wrong || !(right || adapter)) return;
    const when = right ? `when ${scheduleText(right.setting.schedule)}` : 'on this adapter';
    const finding = await orderDependent(this.trials, when, wrong.setting, wrongText(wrong.views)!);
    this.add('order-dependent', under(wrong.setting, finding));
  }
}

/** `plan` is marked. What stands in the way is a reason in `untested`, and never a failure. */
export async function sanitize(plan: Plan, contents: Contents, options: Options): Promise<Sanitized> {
  const threads = plan.dispatches.reduce((sum, dispatch) => sum + threadsOf(plan, dispatch), 0);
  if (threads > MAX_THREADS) {
    const limit = `the sanitizers follow at most ${formatNumber(MAX_THREADS)}`;
    return notSanitized(`This case has ${formatNumber(threads)} threads, and ${limit}. Use a smaller one.`, plan);
  }
  const dependences = capture(() => dependencesOf(plan));
  if (!dependences.ok) return notSanitized(reasonOf(dependences.diagnostics[0]!, plan), null);
  return new Sanitizers(plan, contents, dependences.value, options).run();
}
