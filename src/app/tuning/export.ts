import type { AdapterDetails } from '../../gpu/adapter.ts';
import { idOf } from '../../tune/space.ts';
import type { CandidateResult, Decision } from '../../tune/types.ts';

type Cell = string | number | boolean | null | undefined;

/** A decision, and whether it was made before an edit. */
export type DownloadedDecision = Decision & { outdated: boolean };

/** Names come from a contract, which may be untrusted, and a spreadsheet runs a cell that starts like a formula. */
function cellOf(value: Cell): string {
  if (typeof value !== 'string') return String(value ?? '');
  const text = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/.test(value) ? `'${value}` : value;
  // Quoted always, and with a guard after each `;`, tab or line break, at which some locales split a line whatever its quotes.
  return `"${text.replace(/([;\t\r\n] *"*)(?=[=+\-@])/g, "$1'").replaceAll('"', '""')}"`;
}

/** A row for each candidate of each decision. */
export function csvOf(
  decisions: DownloadedDecision[],
  { name, software }: Pick<AdapterDetails, 'name' | 'software'>,
): string {
  const tunes = new Set(
    decisions.flatMap(({ variants }) => variants.flatMap(({ tune }) => tune.map(({ name }) => name))),
  );
  const dims = new Set(decisions.flatMap(({ dims }) => Object.keys(dims)));
  const own = (values: Record<string, number>, key: string): Cell => (Object.hasOwn(values, key) ? values[key] : null);
  const fields = ['status', 'medianNs', 'lowNs', 'highNs', 'samples', 'spread', 'ratio', 'flops', 'bytes'] as const;
  const columns: [string, (decision: DownloadedDecision, one: CandidateResult) => Cell][] = [
    ['kernel', ({ kernel }) => kernel],
    ['case', (decision) => decision.case],
    ['dtypes', ({ dtypes }) => dtypes.join(' ')],
    ...[...dims].map((dim): (typeof columns)[0] => [`dims.${dim}`, ({ dims }) => own(dims, dim)]),
    ['variant', (_, { variant }) => variant],
    ...[...tunes].map((tune): (typeof columns)[0] => [`config.${tune}`, (_, { config }) => own(config, tune)]),
    ['winner', ({ winner }, { id }) => winner !== null && idOf(winner) === id],
    ['baseline', ({ baseline }, { id }) => baseline !== null && idOf(baseline) === id],
    ...fields.map((field): (typeof columns)[0] => [field, (_, one) => one[field]]),
    ['reason', (_, { reason }) => reason],
    ['source', ({ source }) => source],
    ['outdated', ({ outdated }) => outdated],
    ['adapter', () => name],
    ['software', () => software],
  ];
  const rows = decisions.flatMap((decision) =>
    decision.candidates.map((one) => columns.map(([, of]) => of(decision, one))),
  );
  return [columns.map(([title]) => title), ...rows].map((row) => `${row.map(cellOf).join(',')}\r\n`).join('');
}
