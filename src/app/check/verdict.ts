// What a check has found of one variant, and what that comes to.
import { counted, formatNumber } from '../../base/count.ts';
import { isError, type Diagnostic } from '../../base/diagnostic.ts';
import type { Project } from '../../base/project.ts';
import { listed } from '../../base/suggest.ts';
import type { CheckSummary } from '../../check/summary.ts';
import type { CheckResult } from '../../check/types.ts';
import type { Sanitizer } from '../../verify/sanitized.ts';
import type { Selection } from '../../verify/select.ts';
import type { OfVariant } from '../session/stale.ts';

export interface VariantReport extends OfVariant {
  /** As it was checked. Every span here is of this text. */
  project: Project;
  /** Its files call `debug_print`. */
  prints: boolean;
  /** It followed a run, and nobody asked for it. */
  live: boolean;
  selection: Selection;
  results: CheckResult[];
  /** Null until its last result. */
  summary: CheckSummary | null;
  state: 'running' | 'done' | 'cancelled';
}

export interface ReportStatus {
  status: 'clean' | 'broken' | 'partly-tested' | 'not-tested' | 'checking' | 'unfinished';
  /** Reads on from the status. Names in backticks are code. */
  text: string;
}

/** A finding, with the first result that had it, and how many did. */
export interface CountedFinding {
  finding: Diagnostic;
  on: CheckResult;
  count: number;
}

const failed = ({ verdict }: CheckResult): boolean => verdict === 'fail' || verdict === 'error';
export const isWhole = ({ verdict, untested }: CheckResult): boolean =>
  verdict === 'pass' && Object.keys(untested).length === 0;

/** One mistake is met on many cases, each time with other numbers in its message. */
export function faultOf({ code, file, line, related = [] }: Diagnostic): string {
  return [code, ...[{ file, line }, ...related].map((at) => `${at.file}:${at.line}`).sort()].join('\0');
}

/** Errors first. Why a case was skipped is among the gaps. */
export function foundIn({ results }: VariantReport): CountedFinding[] {
  const all = new Map<string, CountedFinding>();
  for (const on of results.filter(({ verdict }) => verdict !== 'skipped')) {
    for (const [fault, finding] of new Map(on.findings.map((one) => [faultOf(one), one]))) {
      const known = all.get(fault) ?? { finding, on, count: 0 };
      all.set(fault, { ...known, count: known.count + 1 });
    }
  }
  return [...all.values()].sort((a, b) => Number(isError(b.finding)) - Number(isError(a.finding)));
}

const SANITIZERS: Record<Sanitizer, string> = {
  race: 'Races',
  'out-of-bounds': 'Indices',
  'undefined-value': 'Undefined values',
  'order-dependent': 'Other orders',
  'subgroup-size': 'Subgroup sizes',
};

/** What the results did not test, and why: one line for each reason. */
export function gapsIn({ results, summary }: VariantReport): string[] {
  const gaps = new Map<string, { what: Set<string>; cases: Set<string> }>();
  for (const { case: name, generated, verdict, findings, untested } of results) {
    const reasons = Object.entries(untested).map(([code, why]) => [SANITIZERS[code as Sanitizer], why]);
    // The summary's notes tell of generated cases that were skipped.
    if (verdict === 'skipped' && !generated) reasons.push(['Everything', findings[0]?.message ?? 'It was skipped.']);
    if (verdict === 'unverified') reasons.push(['Answers', 'No reference says what is right.']);
    for (const [what, why] of reasons as [string, string][]) {
      const gap = gaps.get(why) ?? { what: new Set(), cases: new Set() };
      gaps.set(why, { what: gap.what.add(what), cases: gap.cases.add(name) });
    }
  }
  const lines = [...gaps].map(([why, { what, cases }]) => {
    const [first, ...others] = [...what];
    const [name, ...more] = [...cases];
    const subject = [first, ...others.map((one) => one.toLowerCase())].join(', ').replace(/, (?=[^,]*$)/, ' and ');
    return `${subject}, on \`${name}\`${more.length > 0 ? ` and ${formatNumber(more.length)} more` : ''}. ${why}`;
  });
  return [...lines, ...(summary?.notes ?? [])];
}

export function verdictOf({ results, summary, state, selection }: VariantReport): ReportStatus {
  const failures = results.filter(failed);
  const tried = results.filter(({ verdict }) => verdict !== 'skipped');
  const cases = counted(tried.length, 'case');
  const claims = (status: string): string[] =>
    summary?.claims.filter((claim) => claim.status === status).map(({ title }) => title) ?? [];
  if (failures.length > 0) {
    const codes = new Set(failures.flatMap(({ findings }) => findings.filter(isError).map(({ code }) => code)));
    const rest = summary ? '' : state === 'running' ? ' so far' : ', and then the check was cut short';
    return { status: 'broken', text: `${listed(codes)} on ${formatNumber(failures.length)} of ${cases}${rest}` };
  }
  if (state === 'running') return { status: 'checking', text: tried.length > 0 ? `${cases} so far` : '' };
  if (state === 'cancelled')
    return { status: 'unfinished', text: `cut short after ${cases}, so nothing is shown to hold` };
  if (!summary || tried.length === 0) return { status: 'not-tested', text: 'no case ran' };
  const broken = claims('broken');
  const open = claims('not-tested');
  if (broken.length > 0)
    return { status: 'broken', text: `no case of ${tried.length} failed, but this claim did: ${broken.join('; ')}` };
  const clean = results.filter(isWhole).length;
  if (open.length > 0 || clean === 0) {
    const gap = open.length > 0 ? `${counted(open.length, 'claim')} could not be tested` : 'none was fully tested';
    return { status: 'partly-tested', text: `nothing broke on ${cases}, and ${gap}` };
  }
  const rest = results.length > clean ? `; ${formatNumber(results.length - clean)} more not fully tested` : '';
  const from = selection.case === undefined ? '' : `, from \`${selection.case}\` alone`;
  return { status: 'clean', text: `over ${counted(clean, 'case')}${from}${rest}` };
}
