import { getOrInsert } from '../../../base/maps.ts';
import type { PrecisionClaim } from '../../claims.ts';
import type { KernelRecord } from '../../records.ts';
import type { Section } from '../../section.ts';
import type { Backing } from './backing.ts';

/** A record, and the section that it came from. */
export interface RegistryEntry {
  record: KernelRecord;
  /** The section's `kernel`, its opening fence, and the record's place among its records. */
  section: string;
  file: string;
  line: number;
  index: number;
  /** The record's, unless a ledger has taken it away. */
  precision: PrecisionClaim;
  downgraded: boolean;
  /** Null without a ledger. */
  backing: Backing | null;
}

export function candidatesOf(sections: Section[]): RegistryEntry[] {
  return sections.flatMap(({ kernel: section, file, line, records }) =>
    records.map((record, index) => {
      return { record, section, file, line, index, precision: record.precision, downgraded: false, backing: null };
    }),
  );
}

/** What people call it: a variant by its name, anything else by its section's. */
export function entryName({ record, section }: RegistryEntry): string {
  return record.variant === null || record.variant === section ? section : `${section}/${record.variant}`;
}

/** The candidates of one kind, by op, then dtypes, then backend, each list in the order registered. */
class Table {
  readonly #ops = new Map<string, Map<string, Map<string, RegistryEntry[]>>>();

  add(candidate: RegistryEntry): void {
    const { id, dtypes, backend } = candidate.record;
    const keys = getOrInsert(this.#ops, id, () => new Map<string, Map<string, RegistryEntry[]>>());
    const backends = getOrInsert(keys, dtypes.join(), () => new Map<string, RegistryEntry[]>());
    getOrInsert(backends, backend, () => []).push(candidate);
  }

  get ops(): string[] {
    return [...this.#ops.keys()];
  }

  /** The lists of dtypes that the op has candidates for. */
  keys(op: string): string[][] {
    return [...(this.#ops.get(op)?.keys() ?? [])].map((key) => key.split(','));
  }

  /** No `backends` is all of them. */
  lookup(op: string, dtypes: string[], backends: string[] = []): RegistryEntry[] {
    const all = [...(this.#ops.get(op)?.get(dtypes.join()) ?? [])];
    return all.flatMap(([backend, found]) => (backends.length === 0 || backends.includes(backend) ? found : []));
  }
}

export class Registry {
  readonly primitive = new Table();
  readonly fused = new Table();

  constructor(readonly candidates: RegistryEntry[]) {
    for (const candidate of candidates) this[candidate.record.kind].add(candidate);
  }

  /** The registries that have the op. A primitive and a fused op may share a name, and are still not rivals. */
  kindsOf(op: string): KernelRecord['kind'][] {
    return (['primitive', 'fused'] as const).filter((kind) => this[kind].keys(op).length > 0);
  }
}
