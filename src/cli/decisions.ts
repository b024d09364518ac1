// The tuner's decisions, for people: for each, its fastest candidates and those that failed, then what was chosen.
import { counted, formatNumber } from '../base/count.ts';
import type { TuneDocument } from '../index.ts';
import type { Policy } from '../tune/policy.ts';
import { idOf } from '../tune/space.ts';
import {
  isCutShort,
  STATUSES,
  WHY_ENDED,
  type CandidateResult,
  type CandidateStatus,
  type Decision,
  type DecisionSource,
} from '../tune/types.ts';
import { coverageText, formatRate, formatSpeedup, formatTime, largerCaseText, launchText } from '../verify/format.ts';
import { diagnosticLines } from './output.ts';
import { paint, printable, printableLines, table, tally, type Column, type Style } from './terminal.ts';

const MARKS: Record<CandidateStatus, [mark: string, style: Style]> = {
  measured: ['✓', 'green'],
  noisy: ['~', 'yellow'],
  pruned: ['·', 'dim'],
  wrong: ['✗', 'red'],
  error: ['!', 'red'],
  'not-tried': ['-', 'dim'],
};
const SOURCES: Record<Exclude<DecisionSource, 'tuned'>, string> = {
  'memory-cache': 'The decision is that of an earlier case with the same shapes. Its winner was verified on this case.',
  'disk-cache': 'From the cache on disk, and verified again. --fresh searches anew.',
  chosen: 'The contract chooses this candidate, so no search ran.',
  'cache-miss': 'The cache has no decision.',
  disabled: 'Tuning is disabled.',
  busy: 'Another search is using the device.',
  nested: 'This search was requested inside another, so it did not run.',
  'validation-unavailable':
    'The case has no expected outputs. To tune, add a `reference`, or give the case its `outputs`.',
};
/** The most rows of candidates that were timed, and of those that have a reason not to be. */
const ROWS = { timed: 12, others: 6 };

function columnsFor({ winner, baseline }: Decision): Column<CandidateResult>[] {
  type Cell = (row: CandidateResult) => string | false | null | 0;
  const figure = (title: string, cell: Cell): Column<CandidateResult> => {
    return { title, cell: (row) => cell(row) || '', numeric: true };
  };
  const roles = Object.entries({ winner, baseline });
  return [
    { title: 'status', cell: ({ status }) => `${MARKS[status][0]} ${status}`, style: ({ status }) => MARKS[status][1] },
    { title: 'candidate', cell: ({ id }) => id },
    figure('time', ({ medianNs }) => medianNs !== null && formatTime(medianNs)),
    figure('over winner', ({ ratio }) => ratio && formatSpeedup(ratio)),
    figure('spread', ({ spread }) => spread !== null && `${(100 * spread).toFixed(1)}%`),
    figure('samples', ({ samples }) => samples && formatNumber(samples)),
    figure('GFLOP/s', ({ flops, medianNs }) => flops && medianNs && formatRate(flops / medianNs)),
    figure('GB/s', ({ bytes, medianNs }) => bytes && medianNs && formatRate(bytes / medianNs)),
    {
      title: '',
      cell: ({ id }) => roles.flatMap(([role, choice]) => (choice && idOf(choice) === id ? role : [])).join(', '),
    },
  ];
}

function tableLines(decision: Decision, folder: string): string[] {
  const { candidates, winner, baseline } = decision;
  const named = [winner, baseline].map((choice) => choice && idOf(choice));
  const timed = candidates.filter(({ ratio }) => ratio !== null).sort((a, b) => a.ratio! - b.ratio!);
  const others = candidates.filter(({ ratio, reason }) => ratio === null && reason !== null);
  const rows = [...timed.filter(({ id }, i) => i < ROWS.timed || named.includes(id)), ...others.slice(0, ROWS.others)];
  if (rows.length === 0) return [];
  const why = ({ finding, reason, ratio }: CandidateResult): string[] =>
    finding ? diagnosticLines(finding, folder) : ratio === null ? printableLines(reason!) : [];
  const [titles, ...lines] = table(columnsFor(decision), rows);
  const hidden = timed.length + others.length - rows.length;
  const more = hidden > 0 ? [paint('dim', `… and ${formatNumber(hidden)} more, which --json lists.`)] : [];
  return [titles!, ...rows.flatMap((row, i) => [lines[i]!, ...why(row).map((line) => `  ${line}`)]), ...more];
}

function verdictLines(
  { winner, baseline, speedup, source, search, candidates, combinations, calls, launchBound, ...rest }: Decision,
  policy: Policy,
): string[] {
  const untuned = source === 'chosen' ? 'which the contract has adopted' : 'the first eligible candidate';
  const headline = (): string => {
    if (!winner) return 'No winner.';
    const id = idOf(winner);
    if (!baseline) return `Chosen: ${id}, ${untuned}. It was not verified or timed.`;
    const gain = (): string =>
      `${id}, ${launchBound?.baselineToo ? 'which is launch-bound like' : `${formatSpeedup(speedup!)} as fast as`} the baseline.`;
    if (search && isCutShort(search)) return `Best so far: ${gain()} Tune again to go on searching.`;
    if (id !== idOf(baseline)) return `Winner: ${gain()}`;
    return `Winner: ${id}, the baseline. No correct candidate was shown to be ${policy.minSpeedup}× as fast.`;
  };
  const reached = STATUSES.filter((status) => status !== 'not-tried');
  const statuses = tally(candidates, 'status', reached);
  const tried =
    search &&
    `tried ${formatNumber(search.tried)} of ${counted(combinations, 'combination')} in ${search.seconds.toFixed(1)} s`;
  const notes = [
    ...new Set(calls.map((call) => `It calls ${call.kernel} as ${idOf(call)}.`)),
    rest.caches && `Timed with ${rest.caches} caches.`,
    launchBound &&
      `The winner is launch-bound. ${launchText(launchBound.launchNs)} ${largerCaseText(launchBound.larger)}`,
    rest.sanitized && `Sanitizers: ${coverageText(rest.sanitized, rest.case)}.`,
    rest.chosen && search && `Runs and exports use ${idOf(rest.chosen)}, which the contract has adopted.`,
    source !== 'tuned' && SOURCES[source],
    search && `The ${search.strategy} search ${tried}, until ${WHY_ENDED[search.ended]}${statuses && `: ${statuses}`}.`,
  ];
  return [paint('bold', printable(headline())), ...notes.flatMap((note) => (note ? printable(note) : []))];
}

export function decisionLines(
  { adapter, decisions, peaks, stopped }: TuneDocument,
  policy: Policy,
  folder: string,
): string[] {
  const caveat =
    'This is a software adapter: a kernel that passes here can still fail on a GPU, and another may win there.';
  return [
    `Adapter: ${printable(adapter.name)}`,
    ...(peaks ? [`Peaks: ${formatRate(peaks.gflops)} GFLOP/s, ${formatRate(peaks.gbps)} GB/s`] : []),
    ...(adapter.software ? [paint('yellow', caveat)] : []),
    ...decisions.flatMap((decision) => [
      '',
      paint('bold', printable([decision.kernel, decision.case, decision.dtypes.join(' ')].join(' · '))),
      ...[...tableLines(decision, folder), ...verdictLines(decision, policy)].map((line) => `  ${line}`),
    ]),
    ...(stopped
      ? ['', 'The search was stopped, and any later cases were left out.']
      : decisions.length === 0
        ? ['', 'Nothing was tuned.']
        : []),
  ];
}
