// What the debugger follows, and the ways into it from a cell or a finding.
import type { Code } from '../../base/codes.ts';
import type { Diagnostic, Span } from '../../base/diagnostic.ts';
import type { Project } from '../../base/project.ts';
import type { CheckResult } from '../../check/types.ts';
import type { DebugAim } from '../../threads/debug.ts';
import type { Conditions } from '../../threads/runs.ts';
import type { Line } from '../../threads/steps.ts';
import type { GeneratedCase } from '../../threads/subject.ts';
import type { LineValues } from '../../threads/values.ts';
import type { Selection } from '../../verify/select.ts';
import type { Subject } from '../../verify/result.ts';
import { showPanel } from '../session/page.ts';
import { choose } from '../session/runs.ts';
import { update, useSession } from '../session/store.ts';
import { chooseVariant } from '../session/variant.ts';
import { singleSelectionOf, type Choice } from '../worker/outline.ts';

/** One place that the visitor has gone to. */
export interface Visit {
  aim: DebugAim;
  conditions?: Conditions;
  /** For the button that returns to it. */
  label?: string;
  /** Where the visitor has stepped since, in that text: each thread's position, and which thread the commands move. */
  stepped?: { project: Project; positions: number[]; active: number };
}

/** What the editor draws of the followed thread. */
export interface StepMarks {
  current: Span;
  /** The step of a race's other thread. */
  other: Span | null;
  lines: LineValues[];
  /** The visitor came here, and did not just edit the text, so it is brought into view. */
  reveal: boolean;
}

export interface Debugging {
  view: 'all' | 'one';
  /** The `subjectKey` that `trail` and `generated` are for. */
  subject: string;
  /** The last is on show. */
  trail: Visit[];
  generated: GeneratedCase | null;
  breakpoints: Line[];
  /** Whether one thread is on show, so that the editor offers breakpoints. */
  stepping: boolean;
  marks: StepMarks | null;
}

/** A result, or as much of one as says what was run. */
export type DebugOrigin = Subject & Partial<Pick<CheckResult, 'config' | 'written'>>;

/** With nothing else asked, the debugger follows the worst cell. */
export const FIRST_VISIT: Visit = { aim: { kind: 'cell', cell: null } };

/** The case goes by the visitor's choice, which is known even before the first run has listed the cases. */
export function subjectKey({ kernel, variant, dtypes }: Selection, choice: Choice): string {
  return JSON.stringify([kernel, variant, dtypes, choice.case ?? null]);
}

/** Opens the Debug tab on one thread of this result. */
export function startDebugging(origin: DebugOrigin, aim: DebugAim): void {
  const { kernel, variant, dtypes, written = null, config } = origin;
  const { outline, choice } = useSession.getState();
  const now = singleSelectionOf(outline?.kernels ?? [], choice);
  const isChosen =
    now.kernel === kernel && String(now.dtypes) === String(dtypes) && (written || now.case === origin.case);
  if (!isChosen) choose({ kernel, dtypes, ...(!written && { case: origin.case }) });
  chooseVariant(variant);
  update('sides', { main: written ? { set: config } : {} });
  const subject = subjectKey(origin, useSession.getState().choice);
  update('debug', { view: 'one', subject, trail: [{ aim }], generated: written });
  showPanel('Debug');
}

/** Findings that may name no thread and no cell, for which the simulator looks for one. */
const SEARCHED: Code[] = ['order-dependent', 'subgroup-size', 'loop-limit'];

export function isDebuggable({ code, threads, element }: Diagnostic): boolean {
  return threads !== undefined || element !== undefined || SEARCHED.includes(code);
}

export function toggleBreakpoint({ file, line }: Line): void {
  update('debug', ({ breakpoints }) => {
    const others = breakpoints.filter((one) => one.file !== file || one.line !== line);
    return { breakpoints: others.length < breakpoints.length ? others : [...others, { file, line }] };
  });
}
