// Records one dispatch of a variant, for the view of its threads.
import { formatNumber } from '../base/count.ts';
import { captureAsync, fail, unwrap, type Outcome } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import type { Aim } from '../gpu/follow.ts';
import { threadsOf, type Plan } from '../plan/plan.ts';
import { extentOf } from '../tensor/layout.ts';
import { elementCount } from '../tensor/shape.ts';
import type { Context } from '../verify/problem.ts';
import { problemOf, type Selection } from '../verify/select.ts';
import { collectTrace } from './collect.ts';
import { costsOf, type SiteCost } from './model.ts';
import type { Trace } from './trace.ts';

/** In one buffer, gaps included. */
const MAX_CELLS = 2 ** 22;
/** What an untrusted project may have recorded without a click: threads up to the dispatch, and probes in its shader. */
const UNASKED = { threads: 2 ** 16, probes: 200 };
/** What may be shown of it without a click. The page itself goes through a trace, and is frozen meanwhile. */
const UNASKED_SHOWN = { accesses: 2 ** 17, bytes: 2 ** 21 };

export interface ThreadsRequest extends Partial<Aim> {
  /** Names one variant, case and key. */
  selection: Selection;
  /** Nobody asked for this recording. */
  live?: boolean;
  trusted?: boolean;
}

export interface ThreadsReport {
  /** The user's own dispatches, by their index in the Plan. */
  dispatches: { index: number; label: string }[];
  /** The one that was chosen: that of the request if it is there, and else the first. */
  dispatch: number;
  /** Why an untrusted project waits for a click. */
  untrusted: string | null;
  /** Null where it waits, or launches nothing. */
  outcome: Outcome<{ trace: Trace; costs: SiteCost[] } | null>;
}

function burdenOf(plan: Plan, dispatch: number): string | null {
  const threads = plan.dispatches.slice(0, dispatch + 1).reduce((sum, one) => sum + threadsOf(plan, one), 0);
  if (threads > UNASKED.threads) return `It launches ${formatNumber(threads)} threads.`;
  const probes = plan.shaders[plan.dispatches[dispatch]!.shader]!.instrumented?.size ?? 0;
  return probes > UNASKED.probes ? 'Its kernel has many accesses, and may take long to compile.' : null;
}

function bulkOf({ accesses: { site }, sites }: Trace): string | null {
  if (site.length > UNASKED_SHOWN.accesses) return `Its threads make ${formatNumber(site.length)} accesses.`;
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
  { selection, dispatch, workgroup = 0, live = false, trusted = true }: ThreadsRequest,
): Promise<ThreadsReport> {
  const report: Omit<ThreadsReport, 'outcome'> = { dispatches: [], dispatch: 0, untrusted: null };
  const outcome = await captureAsync(async () => {
    const problem = problemOf(project, selection, context);
    if (!problem) return null;
    const { plan } = unwrap(problem.plan(problem.variants[0]!, { instrumented: true }));
    report.dispatches = plan.dispatches.flatMap(({ shader }, index) => {
      const { label } = plan.origins[shader]!;
      return label === null ? [] : { index, label };
    });
    const chosen = report.dispatches.find(({ index }) => index === dispatch) ?? report.dispatches[0];
    if (!chosen) return null;
    report.dispatch = chosen.index;
    checkCells(plan);
    if (!trusted && (report.untrusted = burdenOf(plan, chosen.index))) return null;
    context.signal?.throwIfAborted();
    const trace = await problem.executeOnAdapter(plan, ({ backend, contents, timeout }) => {
      const advice = live ? 'If it does, press Record to give them longer.' : timeout.advice;
      return collectTrace(
        backend.device,
        plan,
        contents(),
        { ...timeout, advice },
        { dispatch: chosen.index, workgroup },
      );
    });
    if (!trusted && (report.untrusted = bulkOf(trace))) return null;
    return { trace, costs: costsOf(trace) };
  });
  return { ...report, outcome };
}
