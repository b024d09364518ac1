// From what was seen of a student's kernel to the parts of a lesson's goal. What was not tested is not met.
import { counted, formatNumber } from '../base/count.ts';
import { isError, type Diagnostic, type Span } from '../base/diagnostic.ts';
import type { CheckReport } from '../check/types.ts';
import type { Lesson, Measure } from '../contract/kernel.ts';
import type { Verdict } from '../verify/result.ts';

interface Assessment {
  /** `open` waits for another part, or for grading. */
  status: 'met' | 'unmet' | 'open';
  /** Names in backticks are code. */
  reason: string;
  /** The finding's code and place, where one is the reason. */
  code?: string;
  at?: Span;
}

export interface Part extends Assessment {
  kind: 'right' | 'clean' | 'budget';
  title: string;
}

/** One written case, under one key and variant. */
export interface CaseResult {
  case: string;
  /** Of the ordinary build. */
  verdict: Verdict;
  findings: Diagnostic[];
  /** What the sanitizers found. */
  faults: Diagnostic[];
  /** One for each bound of the budget. `spent` is null where it was not measured. */
  costs: { measure: Measure; spent: number | null; allowed: number }[];
}

const UNITS: Record<Measure, { long: string; short: string }> = {
  bytes: { long: 'bytes read and written in all', short: 'bytes' },
  thread_bytes: { long: 'bytes read and written by any one thread', short: 'bytes by one thread' },
  serial_reads: { long: 'reads one after another', short: 'serial reads' },
};

const AFTER_RIGHT: Assessment = { status: 'open', reason: 'The answers must be right first.' };

const met = (reason: string): Assessment => ({ status: 'met', reason });
const unmet = (reason: string): Assessment => ({ status: 'unmet', reason });

export function failed(finding: Diagnostic, name?: string): Assessment {
  const { code, message, file, line, column, endLine, endColumn } = finding;
  const reason = `${name === undefined ? '' : `On \`${name}\`: `}${message.split('\n')[0]}`;
  return { ...unmet(reason), code, at: { file, line, column, endLine, endColumn } };
}

/** A part that has no assessment is open. */
export function partsOf({ budget }: Lesson, statuses: Partial<Record<Part['kind'], Assessment>> = {}): Part[] {
  const titles: Pick<Part, 'kind' | 'title'>[] = [
    { kind: 'right', title: 'Right on the lesson’s cases' },
    { kind: 'clean', title: 'Clean under Check' },
  ];
  const bounds = budget.map(({ measure, most }) => `\`${most.text}\` ${UNITS[measure].long}`);
  if (bounds.length > 0) titles.push({ kind: 'budget', title: `At most ${bounds.join(', and ')}` });
  return titles.map((part) => ({ ...part, status: 'open', reason: '', ...statuses[part.kind] }));
}

function notPassed({ case: name, verdict, findings }: Pick<CaseResult, 'case' | 'verdict' | 'findings'>): Assessment {
  const finding = findings.find(isError) ?? (verdict === 'skipped' ? findings[0] : undefined);
  return finding ? failed(finding, name) : unmet(`On \`${name}\` no reference says what is right.`);
}

export function rightOn(caseResults: CaseResult[]): Assessment {
  if (caseResults.length === 0) return unmet('The lesson has no case to run.');
  const wrong = caseResults.find(({ verdict }) => verdict !== 'pass');
  return wrong ? notPassed(wrong) : met(`On ${counted(caseResults.length, 'case')}.`);
}

/** Where the written cases settle it, so that no check is needed. A race often explains a wrong answer. */
export function cleanOn(caseResults: CaseResult[]): Assessment | undefined {
  const faulty = caseResults.find(({ faults }) => faults.length > 0);
  if (faulty) return failed(faulty.faults[0]!, faulty.case);
  return rightOn(caseResults).status === 'met' ? undefined : AFTER_RIGHT;
}

export function cleanUnder(checks: CheckReport[]): Assessment {
  const results = checks.flatMap((check) => check.results);
  const audits = checks.flatMap((check) => check.audits);
  const wrong =
    results.find(({ findings }) => findings.some(isError)) ?? results.find(({ verdict }) => verdict !== 'pass');
  if (wrong) return notPassed(wrong);
  const gaps = [
    // A generated case may be past the sanitizers' budget, and the claims tell whether enough of them were covered.
    ...results
      .filter(({ generated }) => !generated)
      .flatMap((one) => Object.values(one.untested).map((why) => `On \`${one.case}\`: ${why}`)),
    ...audits.flatMap(({ notes }) => notes),
    // A cost describes a kernel, and fails no result.
    ...audits
      .flatMap(({ claims }) => claims.filter(({ kind, status }) => kind !== 'cost' && status !== 'held'))
      .map(({ title, detail }) => `${title}: ${detail}`),
  ];
  if (gaps.length > 0) return unmet(`Not all of it could be tested. ${gaps[0]}`);
  return met(`Right on ${counted(results.length, 'case')}, with no race and no access out of bounds.`);
}

export function withinBudget(caseResults: CaseResult[]): Assessment {
  // A kernel that leaves out work would meet any budget.
  if (rightOn(caseResults).status !== 'met') return AFTER_RIGHT;
  const costs = caseResults.flatMap((runCase) => runCase.costs.map((cost) => ({ ...cost, name: runCase.case })));
  const unmeasured = costs.find(({ spent }) => spent === null);
  if (unmeasured) return unmet(`On \`${unmeasured.name}\` the accesses could not be counted.`);
  const share = ({ spent, allowed }: (typeof costs)[number]): number => spent! / allowed || 0;
  const over = costs.find(({ spent, allowed }) => spent! > allowed);
  const { name, measure, spent, allowed } = over ?? costs.reduce((a, b) => (share(b) > share(a) ? b : a));
  const unit = UNITS[measure].short;
  const reason = `On \`${name}\`: ${formatNumber(spent!)} ${unit}, of ${formatNumber(Math.floor(allowed))} allowed.`;
  return over ? unmet(reason) : met(reason);
}
