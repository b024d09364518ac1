// Records one dispatch of a variant, for the view of its threads.
import { formatNumber } from '../base/count.ts';
import { captureAsync, fail, unwrap, type Outcome } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import { threadsOf, type Plan } from '../plan/plan.ts';
import { extentOf } from '../tensor/layout.ts';
import { elementCount } from '../tensor/shape.ts';
import type { Context } from '../verify/problem.ts';
import { waiversIn } from '../verify/sanitizers/bounds.ts';
import { collectTrace, type Aim } from './collect.ts';
import { costsOf, type SiteCost } from './model.ts';
import { Runs, withCounts } from './runs.ts';
import { dispatchesOf, problemFor, type ListedDispatch, type SubjectRequest } from './subject.ts';
import type { Trace } from './trace.ts';

/** In one buffer, gaps included. */
const MAX_CELLS = 2 ** 22;
/** The threads up to the dispatch that an untrusted project may have recorded without a click. */
const UNASKED_THREADS = 2 ** 16;
/** What may be shown of it without a click. The page itself goes through a trace, and is frozen meanwhile. */
const UNASKED_SHOWN = { accesses: 2 ** 17, bytes: 2 ** 21 };

export interface ThreadsRequest extends SubjectRequest, Partial<Aim> {
  trusted?: boolean;
}

export interface ThreadsReport {
  dispatches: ListedDispatch[];
  /** The one that was chosen: that of the request if it is there, and else the first. */
  dispatch: number;
  /** Why an untrusted project waits for a click. */
  untrusted: string | null;
  /** Null where it waits, or launches nothing. */
  outcome: Outcome<{ trace: Trace; costs: SiteCost[] } | null>;
}

function burdenOf(plan: Plan, dispatch: number): string | null {
  const threads = plan.dispatches.slice(0, dispatch + 1).reduce((sum, one) => sum + threadsOf(plan, one), 0);
  return threads > UNASKED_THREADS ? `It launches ${formatNumber(threads)} threads.` : null;
}

function bulkOf({ accesses: { site }, strays, sites }: Trace): string | null {
  const count = site.length + strays.site.length;
  if (count > UNASKED_SHOWN.accesses) return `Its threads make ${formatNumber(count)} accesses.`;
  const bytes = site.reduce((sum, id) => sum + sites[id]!.size, 0);
  return bytes > UNASKED_SHOWN.bytes ? `Its threads move ${formatNumber(bytes)} bytes.` : null;
}

function checkCells({ buffers }: Plan): void {
  for (const { tensor, span } of buffers) {
    const cells = tensor ? Math.max(elementCount(tensor.shape), extentOf(tensor.layout)) : 0;
    if (cells <= MAX_CELLS) continue;
    const limit = `and the limit for this view is ${formatNumber(MAX_CELLS)}. Use a smaller case.`;
    fail('launch-limit', `\`${tensor!.name}\` has ${formatNumber(cells)} elements, ${limit}`, span);
  }
}

export async function recordThreads(
  context: Context,
  project: Project,
  request: ThreadsRequest,
): Promise<ThreadsReport> {
  const { dispatch, workgroup = 0, trusted = true } = request;
  const report: Omit<ThreadsReport, 'outcome'> = { dispatches: [], dispatch: 0, untrusted: null };
  const outcome = await captureAsync(async () => {
    const problem = problemFor(context, project, request);
    if (!problem) return null;
    const { plan: planned } = unwrap(problem.plan(problem.variants[0]!, { withMarks: true }));
    checkCells(planned);
    await problem.testData.generate();
    const plan = await withCounts(planned, context, () => problem.contentsOf(planned));
    report.dispatches = dispatchesOf(plan);
    const chosen = report.dispatches.find(({ index }) => index === dispatch) ?? report.dispatches[0];
    if (!chosen) return null;
    report.dispatch = chosen.index;
    if (!trusted && (report.untrusted = burdenOf(plan, chosen.index))) return null;
    context.signal?.throwIfAborted();
    const runs = new Runs(plan, context);
    runs.check();
    const aim = { dispatch: chosen.index, workgroup };
    const trace = await collectTrace(runs, problem.contentsOf(plan), aim, waiversIn(project));
    if (!trusted && (report.untrusted = bulkOf(trace))) return null;
    return { trace, costs: costsOf(trace) };
  });
  return { ...report, outcome };
}
