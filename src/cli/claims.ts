// What `check` found, for people: for each variant its claims, its figures, and each failure as a case to paste.
import { counted, formatNumber } from '../base/count.ts';
import { isError } from '../base/diagnostic.ts';
import { groupBy } from '../base/maps.ts';
import type { CheckSummary, Claim, Counterexample, PrecisionFigures } from '../check/summary.ts';
import type { CheckResult } from '../check/types.ts';
import { diagnosticLines } from './output.ts';
import { formatConfig, printLines, verdictTally } from './results.ts';
import { paint, printable, table, tally, type Column, type Style } from './terminal.ts';

const STATUSES: Record<Claim['status'], { text: string; style: Style }> = {
  held: { text: '✓ held', style: 'green' },
  broken: { text: '✗ broken', style: 'red' },
  'not-tested': { text: '? not tested', style: 'yellow' },
};

const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

const CLAIM_COLUMNS: Column<Claim>[] = [
  { title: 'status', cell: ({ status }) => STATUSES[status].text, style: ({ status }) => STATUSES[status].style },
  { title: 'claim', cell: ({ title }) => title },
  { title: '', cell: ({ detail }) => detail },
];

function precisionLines({ measures, histogram, elements }: PrecisionFigures): string[] {
  const worst = measures.map(({ name, worst, declared }) => {
    const figure = name === 'max_ulp' ? formatNumber(worst) : String(Number(worst.toPrecision(3)));
    return `${figure} ${name === 'max_ulp' ? 'ULP' : name.slice(4)}${declared === null ? '' : ` (declared ${declared})`}`;
  });
  const bars = histogram
    .filter(({ count }) => count > 0)
    .map(({ from, to, count }) => `${from === to ? to : `≤${formatNumber(to)}`}: ${formatNumber(count)}`);
  const shown = bars.length > 8 ? [...bars.slice(0, 7), '…', bars.at(-1)] : bars;
  return [
    `Worst error: ${worst.join(', ')}`,
    paint('dim', `${counted(elements, 'element')} by ULP   ${shown.join('   ')}`),
  ];
}

function counterexampleLines({ from, signature, text, set, findings }: Counterexample, folder: string): string[] {
  const flags = formatConfig(set).replace(/\S+/g, '--set $&');
  const needs = `It fails with \`${signature}\`${flags && ` and ${flags}`}.`;
  return [
    '',
    ...findings.flatMap((finding) => diagnosticLines(finding, folder)),
    printable(`Shrunk from \`${from.case}\`. ${needs} To keep it, add this to \`cases\`:`),
    `  - ${printable(text)}`,
  ];
}

function printedLines(prints: CheckSummary['prints'][number], folder: string): string[] {
  const heading = `debug_print on \`${prints.case}\` · ${prints.dtypes.join(' ')}`;
  return ['', printable(heading), ...indented(printLines(prints, folder))];
}

/** The generated cases of a variant whose check was cut short. It has no claims, and no shrunk case. */
function unfinishedLines(audits: CheckSummary[], results: CheckResult[], folder: string): string[] {
  const nameOf = ({ kernel, variant }: CheckSummary | CheckResult): string => `${kernel} · ${variant}`;
  const finished = new Set(audits.map(nameOf));
  const left = results.filter((result) => result.generated && !finished.has(nameOf(result)));
  return [...groupBy(left, nameOf)].flatMap(([name, own]) => {
    const errors = own.flatMap((result) => result.findings.filter(isError).map((finding) => ({ result, finding })));
    const kinds = groupBy(errors, ({ finding }) => `${finding.code} ${finding.file}:${finding.line}`);
    const body = [...kinds.values()].flatMap(([first]) => [
      printable(`On \`${first!.result.case}\` · ${first!.result.dtypes.join(' ')}`),
      ...diagnosticLines(first!.finding, folder),
    ]);
    const count = `${counted(own.length, 'generated case')} so far: ${verdictTally(own)}`;
    return ['', `${paint('bold', printable(name))}   ${count}`, ...indented(body)];
  });
}

export function claimLines(audits: CheckSummary[], results: CheckResult[], folder: string): string[] {
  const lines = audits.flatMap((summary) => {
    const own = results.filter(
      ({ kernel, variant, generated }) => generated && kernel === summary.kernel && variant === summary.variant,
    );
    const verdicts = verdictTally(own);
    const outside = own.flatMap(({ findings }) => findings.filter(({ code }) => code === 'outside-range'));
    const heading = paint('bold', printable(`${summary.kernel} · ${summary.variant}`));
    const body = [
      ...table(CLAIM_COLUMNS, summary.claims).slice(1),
      ...(summary.precision ? precisionLines(summary.precision) : []),
      ...summary.notes.map((note) => paint('dim', printable(note.split('\n')[0]!))),
      ...[...summary.portability, ...outside.slice(0, 1)].flatMap((warning) => diagnosticLines(warning, folder)),
      ...summary.counterexamples.flatMap((one) => counterexampleLines(one, folder)),
      ...summary.prints.flatMap((one) => printedLines(one, folder)),
    ];
    return [
      '',
      `${heading}   ${counted(own.length, 'generated case')}${verdicts && `: ${verdicts}`}`,
      ...indented(body).map((line) => line.trimEnd()),
    ];
  });
  lines.push(...unfinishedLines(audits, results, folder));
  const all = audits.flatMap(({ claims }) => claims);
  const claims = tally(all, 'status', Object.keys(STATUSES)).replace('not-tested', 'not tested');
  return claims ? [...lines, '', `Claims: ${claims}`] : lines;
}
