// Queries about the registry that a project's records make: its coverage, its ledger, and the ranking for a call.
import { getOrInsert } from '../../base/maps.ts';
import { capture, type Outcome } from '../../base/outcome.ts';
import type { Project } from '../../base/project.ts';
import { applyLedger, describeBacking, type Backed, type Standing } from '../../contract/fuel/registry/backing.ts';
import { coverageOf, type OpCoverage } from '../../contract/fuel/registry/coverage.ts';
import { parseLedger, type Measurement } from '../../contract/fuel/registry/ledger.ts';
import { parseCeiling, parseDims, parseLayouts } from '../../contract/fuel/registry/query.ts';
import { rank, type EntryRanking } from '../../contract/fuel/registry/rank.ts';
import { candidatesOf, entryName, Registry, type RegistryEntry } from '../../contract/fuel/registry/registry.ts';
import type { KernelRecord } from '../../contract/records.ts';
import { resolveProject } from '../../contract/resolve.ts';

export interface LedgerFile {
  name: string;
  text: string;
}

/** Of the coverage table. A null dtype is its whole row. */
export interface CoverageCell {
  kind: KernelRecord['kind'];
  op: string;
  backend: string;
  dtype: string | null;
}

/** The query, as typed. */
export interface RankingForm {
  dtypes: string[];
  /** Backends that are not at hand. */
  without: string[];
  dims: string;
  /** By the input's position. */
  layouts: Record<number, string>;
  shapes: Record<number, string>;
  bitStable: boolean;
  maxUlp: string;
  maxRelative: string;
  maxAbsolute: string;
}

/** A candidate without its record, which is too much to send by the thousand. */
export interface ListedRecord extends Pick<RegistryEntry, 'section' | 'file' | 'line' | 'index'> {
  name: string;
  backend: string;
  dtypes: string[];
  standing: Standing | null;
  backing: string | null;
}

export interface Answered {
  keys: string[][];
  /** The key that was ranked, with the names of its inputs and the backends that have it. */
  dtypes: string[];
  inputs: string[];
  backends: string[];
  ranking: Outcome<EntryRanking>;
}

interface Ledger {
  text: string;
  measured: Outcome<Measurement[]>;
  /** The revisions at which each record has been seen measured, so that an edit makes just that record stale. */
  seen: Map<string, Set<string>>;
}

let ledger: Ledger | undefined;
let built: { project: Project; ledger: Ledger | undefined; registry: Registry; unmatched: number } | undefined;

function withLedger(candidates: RegistryEntry[], { measured, seen }: Ledger): Backed {
  const identity = (one: RegistryEntry): string => [one.file, entryName(one), one.record.dtypes].join('\0');
  const result = applyLedger(candidates, measured.ok ? measured.value : [], (one) => [
    ...(seen.get(identity(one)) ?? []),
  ]);
  for (const one of result.candidates)
    if (one.backing!.claims.some(({ result }) => result !== 'missing'))
      getOrInsert(seen, identity(one), () => new Set()).add(one.record.revision);
  return result;
}

function registryOf(project: Project, file: LedgerFile | null): { registry: Registry; unmatched: number } {
  if (file?.text !== ledger?.text)
    ledger = file ? { text: file.text, measured: parseLedger(file.name, file.text), seen: new Map() } : undefined;
  if (built?.project !== project || built.ledger !== ledger) {
    const plain = candidatesOf(resolveProject(project).sections);
    const { candidates, unmatched } = ledger ? withLedger(plain, ledger) : { candidates: plain, unmatched: 0 };
    built = { project, ledger, registry: new Registry(candidates), unmatched };
  }
  return built;
}

function listed(candidate: RegistryEntry): ListedRecord {
  const { section, file, line, index, record, backing } = candidate;
  const { backend, dtypes, revision } = record;
  const words = { standing: backing?.standing ?? null, backing: backing && describeBacking(backing, revision) };
  return { name: entryName(candidate), section, file, line, index, backend, dtypes, ...words };
}

/** What is wrong with a file as a ledger, if anything is. */
export function ledgerMistake(_: Project, { name, text }: LedgerFile): string | undefined {
  const parsed = parseLedger(name, text);
  return parsed.ok ? undefined : `on line ${parsed.diagnostics[0]!.line}. ${parsed.diagnostics[0]!.message}`;
}

export function coverage(project: Project, file: LedgerFile | null): OpCoverage & { records: number } {
  const { candidates } = registryOf(project, file).registry;
  return { ...coverageOf(candidates), records: candidates.length };
}

export function recordsIn(
  project: Project,
  file: LedgerFile | null,
  { kind, op, backend, dtype }: CoverageCell,
): ListedRecord[] {
  const table = registryOf(project, file).registry[kind];
  const keys = table.keys(op).filter((key) => dtype === null || key.includes(dtype));
  return keys.flatMap((key) => table.lookup(op, key, [backend])).map(listed);
}

export function ledgerRecords(
  project: Project,
  file: LedgerFile,
): { records: ListedRecord[]; measurements: number; unmatched: number } {
  const { registry, unmatched } = registryOf(project, file);
  const { measured } = ledger!;
  return { records: registry.candidates.map(listed), measurements: measured.ok ? measured.value.length : 0, unmatched };
}

/** Null where the op has no records. A key or a backend that the op lacks gives way to those that it has. */
export function answer(
  project: Project,
  file: LedgerFile | null,
  { kind, op }: Pick<CoverageCell, 'kind' | 'op'>,
  form: RankingForm,
): Answered | null {
  const { registry } = registryOf(project, file);
  const keys = registry[kind].keys(op);
  const dtypes =
    keys.find((key) => key.join() === form.dtypes.join()) ?? keys.find((key) => key[0] === 'F32') ?? keys[0];
  if (!dtypes) return null;
  const records = registry[kind].lookup(op, dtypes).map(({ record }) => record);
  const widest = records.reduce((a, b) => (b.planning.inputs.length > a.planning.inputs.length ? b : a));
  const inputs = widest.planning.inputs.map(({ name }) => name);
  const backends = [...new Set(records.map(({ backend }) => backend))].sort();
  const atHand = backends.filter((backend) => !form.without.includes(backend));

  const ranking = capture(() => {
    const layouts = inputs.flatMap((_, i) => {
      // A shape may be typed with commas, which would otherwise start the next input.
      const shape = form.shapes[i]?.trim().replace(/\s*[,x×]\s*/g, 'x');
      return parseLayouts(`${form.layouts[i] ?? 'contiguous'}${shape ? `:${shape}` : ''}`);
    });
    while (layouts.at(-1)?.traits.length === 0 && !layouts.at(-1)!.shape) layouts.pop();
    const floor = {
      bitStable: form.bitStable,
      maxUlp: parseCeiling(form.maxUlp),
      maxRelative: parseCeiling(form.maxRelative),
      maxAbsolute: parseCeiling(form.maxAbsolute),
    };
    return rank(registry, { op, kind, dtypes, backends: atHand, dims: parseDims(form.dims), layouts, floor });
  });
  return { keys, dtypes, inputs, backends, ranking };
}
