// The debugger's request: which threads a cell or a finding leads to, and what each of them did.
import { dequal } from 'dequal/lite';
import { counted } from '../base/count.ts';
import { error, isError, type Diagnostic } from '../base/diagnostic.ts';
import { captureAsync, fail, failWith, unwrap } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import type { Contents } from '../gpu/bound-plan.ts';
import { lastSpanOf, threadsOf, type Config, type Plan } from '../plan/plan.ts';
import { formatValue } from '../tensor/dtype.ts';
import { elementCount } from '../tensor/shape.ts';
import type { OutputView } from '../verify/compare.ts';
import { outputsOf } from '../verify/outputs.ts';
import { startingContents } from '../verify/poison.ts';
import type { Context, Problem } from '../verify/problem.ts';
import type { Standard } from '../verify/readback.ts';
import type { Subject } from '../verify/result.ts';
import { expectedIn, rowRulesOf, type RowRule } from '../verify/rows.ts';
import { diagnosticsOf, nothingRan } from '../verify/select.ts';
import { withSampling } from '../verify/texels.ts';
import { toleranceFor } from '../verify/tolerance.ts';
import { cellNamed, type OutputCell } from './cell-name.ts';
import { traceCell, type TracedCell } from './cell.ts';
import { conditionsToTry, conditionsOfSetting, conditionsText, type ConditionsChoice } from './conditions.ts';
import { findAtomic, findConflict } from './conflict.ts';
import { followThread } from './follow.ts';
import { Runs, withCounts, type Conditions } from './runs.ts';
import type { Followed, ThreadAim } from './steps.ts';
import { dispatchesOf, problemFor, type ListedDispatch, type SubjectRequest } from './subject.ts';

export type DebugAim =
  /** The last store to a cell, which may be named as in `c[2, 3]`. Null is the worst cell, or the first if all are right. */
  | { kind: 'cell'; cell: OutputCell | string | null }
  | { kind: 'threads'; threads: ThreadAim[] }
  /** Where a finding of this variant and case comes from. A race has two threads. */
  | { kind: 'finding'; finding: Diagnostic };

export interface DebugRequest extends SubjectRequest {
  aim: DebugAim;
  /** Without them, a cell or a finding is followed under the first that show the fault. */
  conditions?: Conditions;
  /** Also gives each step's value in the workgroup's other threads, and its memory. */
  workgroup?: boolean;
}

export interface DebugReport {
  /** Null where the selection has nothing to run. */
  subject: (Subject & { config: Config }) | null;
  dispatches: ListedDispatch[];
  /** Those that the threads ran under, and all that might make a difference, the usual ones first. */
  conditions: Conditions;
  choices: ConditionsChoice[];
  /** `onAdapter` is set where the adapter left another value there, and that one is wrong. */
  cell: (TracedCell & { onAdapter?: number }) | null;
  /** Why the aim names no cell of this case. */
  mistake: string | null;
  /** Empty where the aim is a race that is no longer there. */
  threads: Followed[];
  /** Sentences on how the threads were simulated, where that is not as usual. */
  notes: string[];
  /** Why there are no threads. */
  diagnostics: Diagnostic[];
}

function notesOf({ cell, threads, conditions, choices }: DebugReport, rules: RowRule[]): string[] {
  const notes: string[] = [];
  if (rules.some(({ name, unordered }) => unordered && name === cell?.output))
    notes.push("The rows may come in any order. These are the simulator's, and the adapter's may lie elsewhere.");
  if (!dequal(conditions, choices[0]!.conditions)) notes.push(`This is ${conditionsText(conditions)}.`);
  if (cell?.onAdapter !== undefined) {
    const why = 'A race, a read out of bounds or an undefined value can make the two differ.';
    notes.push(`The adapter gave ${formatValue(cell.onAdapter, cell.dtype)}. ${why}`);
  }
  if (cell?.alone)
    notes.push('The case is too large to simulate whole, so only this workgroup ran. Another may write the cell too.');
  else if (threads.some(({ first }) => first))
    notes.push('The dispatch is too large to simulate whole, so this workgroup ran before all others.');
  return notes;
}

class Debugging {
  /** The conditions to try, in turn. */
  private readonly tried: Conditions[];
  private readonly rules: RowRule[];

  constructor(
    private readonly problem: Problem,
    private readonly plan: Plan,
    private readonly request: DebugRequest,
    private readonly report: DebugReport,
  ) {
    this.rules = rowRulesOf(unwrap(problem.workload));
    report.dispatches = dispatchesOf(plan);
    new Runs(plan, problem.context).check();
    const { aim, conditions } = request;
    const found =
      aim.kind === 'finding' && aim.finding.setting ? conditionsOfSetting(plan, aim.finding.setting) : undefined;
    report.choices = conditionsToTry(plan, [found ?? [], conditions ?? []].flat());
    const all = report.choices.map((choice) => choice.conditions);
    this.tried = conditions ? [conditions] : found ? [found, ...all] : all;
    report.conditions = this.tried[0]!;
  }

  async run(): Promise<void> {
    const { aim } = this.request;
    if (aim.kind === 'finding') await this.followFinding(aim.finding);
    else await this.follow(aim.kind === 'cell' ? await this.writerOf(aim.cell) : aim.threads);
    this.report.notes = notesOf(this.report, this.rules);
  }

  private async follow(aims: ThreadAim[]): Promise<void> {
    const { plan, report, request } = this;
    const { runs, contents } = this.prepare(report.conditions);
    const options = { workgroup: request.workgroup, first: report.cell?.alone };
    report.threads = [];
    for (const aim of aims) {
      this.checkDispatch(aim.dispatch);
      const count = threadsOf(plan, plan.dispatches[aim.dispatch]!);
      if (!(Number.isInteger(aim.thread) && aim.thread >= 0 && aim.thread < count))
        fail('binding', `There is no such thread now: the dispatch has ${counted(count, 'thread')}.`, plan.span);
      report.threads.push(await followThread(runs, contents, aim, options));
    }
  }

  private async followFinding(finding: Diagnostic): Promise<void> {
    const { report, tried } = this;
    const { code, element, threads: [thread] = [] } = finding;
    if (thread && code === 'race') return this.follow(await this.conflictOf(finding, tried));
    if (thread && (code === 'out-of-bounds' || code === 'undefined-value')) {
      const moment = { kind: code, at: finding };
      // It ends with the usual ones again where none shows it.
      for (report.conditions of tried.length > 1 ? [...tried, tried[0]!] : tried) {
        await this.follow([{ ...thread, moment }]);
        if (report.threads[0]!.found !== null) break;
      }
      return;
    }
    if (code === 'loop-limit') return this.follow(await this.stalled());
    const unordered = this.rules.some((one) => one.unordered && one.name === element?.output);
    const writer = await this.writerOf(unordered ? null : (element ?? null));
    const atomics = code === 'order-dependent' ? await this.atomicsOf(finding) : [];
    if (atomics.length > 0) report.diagnostics = [];
    return this.follow(atomics.length > 0 ? atomics : writer);
  }

  /** Those whose order, or spurious failure, makes the output wrong under the report's conditions. */
  private async atomicsOf(finding: Diagnostic): Promise<ThreadAim[]> {
    const { conditions, cell } = this.report;
    if (!cell?.wrong) return [];
    if (finding.threads) return this.conflictOf(finding, [conditions]);
    const { runs, contents } = this.prepare(conditions);
    return conditions.schedule?.spurious ? findAtomic(runs, contents, finding) : [];
  }

  /** The first thread that passes the loop limit, at the last step that it takes. */
  private async stalled(): Promise<ThreadAim[]> {
    const { runs, contents } = this.prepare(this.report.conditions);
    const ran = await captureAsync(() => runs.before(this.plan.dispatches.length, contents));
    const threads = ran.ok ? [] : (ran.diagnostics[0]!.threads ?? failWith(ran.diagnostics));
    return threads.map((thread) => ({ ...thread, moment: { kind: 'step', index: Infinity } }));
  }

  private async conflictOf(finding: Diagnostic, tried: Conditions[]): Promise<ThreadAim[]> {
    const { code, related = [], threads } = finding;
    const search = { dispatch: threads![0]!.dispatch, lines: [finding, ...related], atomic: code !== 'race' };
    this.checkDispatch(search.dispatch);
    for (const conditions of tried) {
      const { runs, contents } = this.prepare(conditions);
      const aims = await findConflict(runs, contents, search);
      if (aims.length === 0) continue;
      this.report.conditions = conditions;
      return aims;
    }
    return [];
  }

  private checkDispatch(dispatch: number): void {
    if (!this.report.dispatches.some(({ index }) => index === dispatch))
      fail('binding', `This variant has no dispatch ${dispatch} on this case.`, this.plan.span);
  }

  private prepare(conditions: Conditions): { runs: Runs; contents: Contents } {
    const { plan, problem } = this;
    const contents = startingContents(plan, problem.testData.inputs(), conditions.poison ?? 0);
    return { runs: new Runs(plan, problem.context, conditions), contents };
  }

  /** `views` are empty where the variant was skipped. */
  private async standardOf(views: OutputView[]): Promise<Standard> {
    const { variants, testData } = this.problem;
    const expected = views.length > 0 ? expectedIn(views) : await testData.expected();
    const precision = withSampling(variants[0]!.precision, this.plan, this.problem.testData.inputs(), expected);
    return { precision, expected, rules: this.rules };
  }

  private async writerOf(named: OutputCell | string | null): Promise<ThreadAim[]> {
    const { problem, plan, report } = this;
    const outputs = outputsOf(plan);
    const asked = named === null ? null : cellNamed(named, outputs, problem.case.name);
    if (typeof asked === 'string') {
      report.mistake = asked;
      return [];
    }
    const { views, findings, verdict } = await problem.verify(problem.variants[0]!, { reuse: true });
    const stalled = named === null && findings[0]?.code === 'loop-limit' ? await this.stalled() : [];
    if (stalled.length > 0) return stalled;
    if (verdict === 'error') failWith(findings.filter(isError));
    const filled = outputs.find(({ shape }) => elementCount(shape) > 0);
    if (!filled) return [];
    const standard = await this.standardOf(views);
    // Where rows come in any order, the simulator's worst cell is not where the adapter's is.
    const wrong = views.find(({ worst, rows }) => worst !== null && !rows);
    const { cell, conditions } = await traceCell({
      conditions: this.tried,
      cell: asked ?? (wrong ? { output: wrong.name, index: wrong.worst! } : null),
      fallback: { output: filled.name, index: 0 },
      standard,
      prepare: (conditions) => this.prepare(conditions),
    });
    report.cell = besideAdapter(cell, views, standard);
    report.conditions = conditions;
    if (cell.store) return [{ ...cell.store, moment: { kind: 'write', index: cell.store.write } }];
    const { start, store } = outputs.find(({ name }) => name === cell.output)!;
    const more =
      start === 'poison' ? 'Do the launch and the bounds check cover it?' : 'It keeps the value that it starts with.';
    report.diagnostics.push(
      error('unwritten', `No thread writes \`${cell.name}\`. ${more}`, store ?? lastSpanOf(plan)),
    );
    return [];
  }
}

/** A verdict allows more than the plain tolerance does, so where the two back ends agree, it has the last word. */
function besideAdapter(cell: TracedCell, views: OutputView[], { precision }: Standard): DebugReport['cell'] {
  const view = views.find(({ name }) => name === cell.output);
  if (!view?.want || view.rows || cell.want === null) return cell;
  const tolerance = toleranceFor(view.dtype, precision, view.want, 0, view.texture);
  const got = view.got[cell.index]!;
  const wrong = view.status[cell.index] === 1;
  if (Object.is(cell.got, got) || tolerance.allows(cell.got, got))
    return { ...cell, wrong: view.status[cell.index] !== 0 };
  return wrong ? { ...cell, onAdapter: got } : cell;
}

export async function debugThreads(context: Context, project: Project, request: DebugRequest): Promise<DebugReport> {
  const report: DebugReport = {
    subject: null,
    dispatches: [],
    conditions: {},
    choices: [],
    cell: null,
    mistake: null,
    threads: [],
    notes: [],
    diagnostics: [],
  };
  const outcome = await captureAsync(async () => {
    const problem = problemFor(context, project, request);
    if (!problem)
      failWith(diagnosticsOf(project, request.selection, [nothingRan('There is nothing to follow.', undefined)]));
    const variant = problem.variants[0]!;
    const { plan } = unwrap(problem.plan(variant, { withMarks: true }));
    report.subject = { ...problem.subject(variant), config: plan.config };
    await problem.testData.generate();
    await new Debugging(
      problem,
      await withCounts(plan, context, () => problem.contentsOf(plan)),
      request,
      report,
    ).run();
  });
  return outcome.ok ? report : { ...report, threads: [], diagnostics: outcome.diagnostics };
}
