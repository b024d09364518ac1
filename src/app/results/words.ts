// What the screen and a copied table say alike.
import type { KernelOutline } from '../../engine/queries/overview.ts';
import type { ClockKind } from '../../timing/statistics.ts';
import type { Row } from '../session/store.ts';

export const CLOCKS: Record<ClockKind, string> = {
  timestamp: 'timestamp queries',
  wall: 'the wall clock, over batches',
};

export const SOFTWARE =
  'Kernels run on the CPU: one that passes here can still fail on a GPU, and its time there will differ.';

export const SIMULATED =
  'Kernels run on Assay’s simulator, so verdicts, Check and lessons work. Times, tuning and export need a GPU.';

/** A key as people say it: `F32` for F32, F32, F32. */
export function keyName(dtypes: string[], keys: string[][]): string {
  const short = (key: string[]): string => (new Set(key).size === 1 ? key[0]! : key.join(', '));
  // Keys with and without an optional input differ only in length.
  const ambiguous = keys.filter((key) => short(key) === short(dtypes)).length > 1;
  return ambiguous ? dtypes.join(', ') : short(dtypes);
}

export function configText(config: [name: string, value: number][]): string {
  return config.map(([name, value]) => `${name}=${value}`).join(' ');
}

/** Rows that compete: those of one case and key, in the contract's order. */
export function groupsOf(rows: Row[], kernel: KernelOutline | undefined): [title: string, rows: Row[]][] {
  const groups = new Map<string, Row[]>();
  const order = ({ result }: Row): number => kernel?.variants.findIndex(({ name }) => name === result.variant) ?? 0;
  for (const row of rows) {
    const title = `${row.result.case} · ${keyName(row.result.dtypes, kernel?.keys ?? [])}`;
    groups.set(title, [...(groups.get(title) ?? []), row]);
  }
  return [...groups].map(([title, group]) => [title, group.sort((a, b) => order(a) - order(b))]);
}
