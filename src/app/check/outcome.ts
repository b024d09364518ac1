// What a result's row says of the check of its variant.
import { formatNumber } from '../../base/count.ts';
import { isError, type Diagnostic, type Span } from '../../base/diagnostic.ts';
import { kindOf, type Project } from '../../base/project.ts';
import { isRight, type Result } from '../../verify/result.ts';
import { isStale } from '../session/stale.ts';
import type { Session } from '../session/store.ts';
import { followed, follower } from './since.ts';
import { foundIn, isWhole, verdictOf, type CountedFinding, type ReportStatus, type VariantReport } from './verdict.ts';

export interface RowOutcome {
  status: ReportStatus['status'] | 'unchecked';
  text: string;
  /** The first error, or else the claim that broke. */
  at?: Span;
  /** That error, and the result that has it. */
  found?: Pick<CountedFinding, 'finding' | 'on'>;
}

/** A revision leaves out the cases, which are in contracts and data files. */
function hasSameCases(then: Project, now: Project): boolean {
  const paths = [...then.keys(), ...now.keys()].filter((path) => ['contract', 'data'].includes(kindOf(path) ?? ''));
  return paths.every((path) => then.get(path) === now.get(path));
}

/** A fault is its variant's on any row. That nothing broke is known only of the cases and dtypes that were checked. */
export function speaksFor(report: VariantReport, result: Result, session: Session): boolean {
  if (report.kernel !== result.kernel || report.variant !== result.variant || isStale(report, session)) return false;
  const broken = verdictOf(report).status === 'broken';
  // A check that was asked for may have looked further than a live one would, so its findings are not replaced.
  if (broken && !report.live) return true;
  const { case: name = result.case, dtypes = result.dtypes } = report.selection;
  const covered = name === result.case && dtypes.join() === result.dtypes.join();
  return (broken || covered) && hasSameCases(report.project, session.project);
}

/** As "race: lines 9 and 12". */
export function findingText({ code, file, line, related = [] }: Diagnostic): string {
  const other = code === 'race' ? related.find((at) => at.file === file && at.line !== line) : undefined;
  if (!other) return `${code}: line ${line}`;
  return `${code}: lines ${Math.min(line, other.line)} and ${Math.max(line, other.line)}`;
}

function whatBroke(report: VariantReport, project: Project): Omit<RowOutcome, 'status'> {
  const follow = follower(report.project, project);
  const errors = foundIn(report).filter(({ finding }) => isError(finding));
  if (errors[0]) {
    const first = followed(errors[0].finding, follow);
    const text = findingText(first) + (errors.length > 1 ? `, and ${errors.length - 1} more` : '');
    return { text, at: first, found: { finding: first, on: errors[0].on } };
  }
  const claim = report.summary?.claims.find(({ status }) => status === 'broken');
  return claim ? { text: `broken claim: ${claim.kind}`, at: follow(claim.span) ?? claim.span } : { text: 'broken' };
}

/** `project` is the text as it is now. */
function outcomeOf(report: VariantReport | undefined, project: Project): RowOutcome {
  const status = report && verdictOf(report).status;
  const cases = (wanted: (result: VariantReport['results'][number]) => boolean): string =>
    formatNumber(report!.results.filter(wanted).length);
  switch (status) {
    case 'broken':
      return { status, ...whatBroke(report!, project) };
    case 'checking':
      return { status, text: 'checking…' };
    case 'clean':
      return { status, text: `checked: ${cases(isWhole)}` };
    case 'partly-tested':
      return { status, text: `partly checked: ${cases(({ verdict }) => verdict !== 'skipped')}` };
    case 'not-tested':
      return { status, text: 'could not be checked' };
    default:
      return { status: 'unchecked', text: 'not checked yet' };
  }
}

/** Null for a result that is not right, since its own findings say more. */
export function outcomeFor(result: Result, session: Session): RowOutcome | null {
  if (!isRight(result.verdict)) return null;
  const report = session.check.reports.find((one) => speaksFor(one, result, session));
  return outcomeOf(report, session.project);
}
