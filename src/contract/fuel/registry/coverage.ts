import { getOrInsert } from '../../../base/maps.ts';
import type { KernelRecord } from '../../records.ts';
import { FKC_DTYPES } from '../../vocabulary.ts';
import type { RegistryEntry } from './registry.ts';

export interface CoverageRow {
  kind: KernelRecord['kind'];
  op: string;
  backend: string;
  /** For each dtype, the records that take or give it. */
  counts: Record<string, number>;
  /** The names of the sections, to search by. */
  sections: string[];
}

export interface OpCoverage {
  /** Those that some record has. */
  dtypes: string[];
  /** By op, then backend. */
  rows: CoverageRow[];
}

const BY_NAME = new Intl.Collator('en', { numeric: true });

export function coverageOf(candidates: RegistryEntry[]): OpCoverage {
  const rows = new Map<string, CoverageRow>();
  for (const { record, section } of candidates) {
    const { kind, id: op, backend, dtypes } = record;
    const key = [kind, op, backend].join('\0');
    const row = getOrInsert(rows, key, () => ({ kind, op, backend, counts: {}, sections: [] }));
    for (const dtype of new Set(dtypes)) row.counts[dtype] = (row.counts[dtype] ?? 0) + 1;
    if (row.sections.at(-1) !== section) row.sections.push(section);
  }
  const sorted = [...rows.values()].sort(
    (a, b) => BY_NAME.compare(a.op, b.op) || BY_NAME.compare(a.kind, b.kind) || BY_NAME.compare(a.backend, b.backend),
  );
  return { dtypes: FKC_DTYPES.filter((dtype) => sorted.some(({ counts }) => dtype in counts)), rows: sorted };
}
