// Where the visitor is in the Resolved and Registry panels, which unmount when another is shown.
import { create } from 'zustand';
import type { KernelRecord } from '../../contract/records.ts';
import { showPanel } from '../panel.ts';
import { useWorkspace } from '../workspace/store.ts';

export interface LedgerFile {
  name: string;
  text: string;
}

/** Of the coverage table. A null dtype is its whole row. */
export interface Cell {
  kind: KernelRecord['kind'];
  op: string;
  backend: string;
  dtype: string | null;
}

/** The query, as typed. */
export interface Form {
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

/** A record. Edits move its section's line, so the name is kept too. */
export interface RecordPlace {
  file: string;
  line: number;
  section: string;
  index: number;
}

export const VIEWS = ['Coverage', 'Query', 'Ledger'] as const;

interface Browsing {
  view: (typeof VIEWS)[number];
  search: string;
  cell: Cell | null;
  op: Pick<Cell, 'kind' | 'op'> | null;
  form: Form;
  record: RecordPlace | null;
  ledger: LedgerFile | null;
}

const UNBROWSED = {
  search: '',
  cell: null,
  op: null,
  record: null,
  form: {
    dtypes: [],
    without: [],
    dims: '',
    layouts: {},
    shapes: {},
    bitStable: false,
    maxUlp: '',
    maxRelative: '',
    maxAbsolute: '',
  },
} satisfies Partial<Browsing>;

export const useBrowsing = create<Browsing>(() => ({ ...UNBROWSED, view: 'Coverage', ledger: null }));

// The ledger stays, since it may be dropped before the contracts that it is about.
useWorkspace.subscribe((now, before) => {
  if (now.opening !== before.opening) useBrowsing.setState(UNBROWSED);
});

export function fill(changes: Partial<Form>): void {
  useBrowsing.setState(({ form }) => ({ form: { ...form, ...changes } }));
}

/** Layouts and shapes are of one op's inputs, and mean nothing to the next. */
export function askAbout({ kind, op }: Pick<Cell, 'kind' | 'op'>, dtypes: string[] = []): void {
  const same = useBrowsing.getState().op?.op === op;
  useBrowsing.setState({ view: 'Query', op: { kind, op } });
  fill(same ? { dtypes } : { dtypes, layouts: {}, shapes: {} });
}

export function showRecord({ file, line, section, index }: RecordPlace): void {
  useBrowsing.setState({ record: { file, line, section, index } });
  showPanel('Resolved');
}

export function showView(view: Browsing['view']): void {
  useBrowsing.setState({ view });
  showPanel('Registry');
}
