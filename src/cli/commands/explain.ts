import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { counted } from '../../base/count.ts';
import { isError, startOf, warning, type Diagnostic } from '../../base/diagnostic.ts';
import { capture } from '../../base/outcome.ts';
import { applyLedger, describeBacking } from '../../contract/fuel/registry/backing.ts';
import { describePrecision } from '../../contract/fuel/registry/floor.ts';
import type { Amount } from '../../contract/fuel/registry/formula.ts';
import { parseLedger, type Measurement } from '../../contract/fuel/registry/ledger.ts';
import { parseCeiling, parseDims, parseLayouts, type Query } from '../../contract/fuel/registry/query.ts';
import { rank, type EntryRanking, type RankedEntry } from '../../contract/fuel/registry/rank.ts';
import { candidatesOf, entryName, Registry } from '../../contract/fuel/registry/registry.ts';
import { LEDGER_BYTES } from '../../contract/limits.ts';
import { BACKENDS } from '../../contract/vocabulary.ts';
import { AssayError } from '../../index.ts';
import { formatTime } from '../../verify/format.ts';
import { resolveOne } from '../contracts.ts';
import type { CommandOutput } from '../output.ts';
import { paint, printable, table, type Column } from '../terminal.ts';

export interface ExplainOptions {
  op: string;
  kind?: Query['kind'];
  dtypes: string;
  dims?: string;
  layouts?: string;
  backend?: string;
  bitStable?: boolean;
  maxUlp?: string;
  maxRelative?: string;
  maxAbsolute?: string;
  ledger?: string;
}

const time = ({ value }: Amount): string => (value === null ? 'unknown' : formatTime(value));

const COLUMNS: Column<RankedEntry>[] = [
  {
    title: 'outcome',
    cell: ({ lost }) => (lost ? `lost: ${lost}` : 'wins'),
    style: ({ lost }) => (lost ? 'yellow' : 'green'),
  },
  { title: 'candidate', cell: entryName },
  { title: 'backend', cell: ({ record }) => record.backend },
  { title: 'kernel', cell: ({ kernelNs }) => time(kernelNs), numeric: true },
  { title: 'copies', cell: ({ copyNs }) => (copyNs.value === 0 ? '' : time(copyNs)), numeric: true },
  { title: 'total', cell: ({ totalNs }) => time(totalNs), numeric: true },
  {
    title: 'precision',
    cell: ({ precision, downgraded }) => (downgraded ? 'unbacked' : describePrecision(precision)),
  },
  { title: 'ledger', cell: ({ backing }) => backing?.standing ?? '' },
  { title: 'where', cell: ({ file, line }) => `${file}:${line}` },
];

function queryOf(options: ExplainOptions): Query {
  const list = (text = ''): string[] => text.split(/[\s,]+/).filter(Boolean);
  const backend = (name: string): string =>
    BACKENDS.find((known) => known.toLowerCase() === name.toLowerCase()) ?? name;
  const query = capture(() => ({
    op: options.op,
    kind: options.kind,
    dtypes: list(options.dtypes.toUpperCase()),
    backends: list(options.backend).map(backend),
    dims: parseDims(options.dims ?? ''),
    layouts: parseLayouts(options.layouts ?? ''),
    floor: {
      bitStable: options.bitStable ?? false,
      maxUlp: parseCeiling(options.maxUlp),
      maxRelative: parseCeiling(options.maxRelative),
      maxAbsolute: parseCeiling(options.maxAbsolute),
    },
  }));
  if (query.ok) return query.value;
  throw new AssayError('usage', query.diagnostics[0]!.message);
}

function readLedger(path: string): Measurement[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new AssayError('not-found', `There is no file \`${path}\`.`, path);
  if (stats.size > LEDGER_BYTES)
    throw new AssayError('BadLedger', `\`${path}\` is too large: a ledger may be ${LEDGER_BYTES / 2 ** 20} MiB.`, path);
  const ledger = parseLedger(path, readFileSync(path, 'utf8'));
  if (ledger.ok) return ledger.value;
  const { code, line, column, message } = ledger.diagnostics[0]!;
  throw new AssayError(code, `${path}:${line}:${column}: ${message}`, path);
}

function linesOf({ op, dtypes }: Query, { candidates: rows, lacks, certain }: EntryRanking): string[] {
  const [titles, ...lines] = table(COLUMNS, rows);
  const notes = ({ why, backing, downgraded, record }: RankedEntry): string[] =>
    [why, ...(backing && downgraded ? [describeBacking(backing, record.revision)] : [])].map(
      (note) => `    ${printable(note)}`,
    );
  const closing = [
    rows[0]!.lost !== null && 'No candidate can serve this call.',
    !certain && 'A cost is unknown, so the winner may not be the fastest.',
    lacks.length > 0 && `To price the rest, add --dims ${lacks.map((name) => `${name}=…`).join(',')}`,
    "Times are estimates from the contracts' formulas, not measurements.",
  ];
  return [
    paint('bold', printable(`${op} [${dtypes.join(', ')}]: ${counted(rows.length, 'candidate')}`)),
    titles!,
    ...lines.flatMap((line, i) => [line, ...notes(rows[i]!)]),
    '',
    ...closing.flatMap((line) => (line ? printable(line) : [])),
  ];
}

export function explain(paths: string[], options: ExplainOptions): CommandOutput {
  const query = queryOf(options);
  const ledger = options.ledger === undefined ? undefined : readLedger(options.ledger);
  const all = paths.map(resolveOne);
  // A file that two paths reach is not its own rival.
  const sections = new Map(all.flatMap((one) => one.sections).map((one) => [`${resolve(one.file)}:${one.line}`, one]));
  const plain = candidatesOf([...sections.values()]);
  const backed = ledger && applyLedger(plain, ledger).candidates;

  // The contracts' own diagnostics are for `resolve` to list. Here they matter only as candidates that may be missing.
  const errors = all.flatMap((one) => one.diagnostics).filter(isError);
  const message = `The contracts have ${counted(errors.length, 'error')}, so candidates may be missing. \`assay resolve\` lists them.`;
  const diagnostics: Diagnostic[] = errors.length > 0 ? [warning('ContractErrors', message, startOf(''))] : [];

  const ranking = capture(() => rank(new Registry(backed ?? plain), query));
  if (!ranking.ok)
    return {
      document: { winner: null, certain: true, lacks: [], candidates: [] },
      diagnostics: [...ranking.diagnostics, ...diagnostics],
    };
  const { candidates, certain, lacks } = ranking.value;
  const winner = candidates[0]!.lost ? null : entryName(candidates[0]!);
  return {
    document: { winner, certain, lacks, candidates: candidates.map((one) => ({ name: entryName(one), ...one })) },
    lines: () => linesOf(query, ranking.value),
    diagnostics,
    failed: winner === null,
  };
}
