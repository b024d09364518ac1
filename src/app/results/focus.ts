import { create } from 'zustand';
import type { Diagnostic } from '../../base/diagnostic.ts';
import type { Row } from '../runs/store.ts';
import { useWorkspace } from '../workspace/store.ts';

interface Focus {
  /** The key of the row that the visitor picked to be drawn. */
  picked: string | null;
  /** The finding whose cells were asked for, until the heatmaps have shown them. */
  finding: Diagnostic | null;
}

export const useFocus = create<Focus>(() => ({ picked: null, finding: null }));

useWorkspace.subscribe((now, before) => {
  if (now.opening !== before.opening) useFocus.setState({ picked: null, finding: null });
});

/** Whether the kernel ran, and so left outputs. */
export function hasOutputs({ result: { verdict } }: Row): boolean {
  return verdict !== 'error' && verdict !== 'skipped';
}

/** The row to draw: the picked one, else a failing one, else one being edited, which `variants` names. */
export function focusedRow(rows: Row[], picked: string | null, variants: string[]): Row | undefined {
  const drawable = rows.filter(hasOutputs);
  const edited = drawable.filter(({ result }) => variants.includes(result.variant));
  const failing = [...edited, ...drawable].find(({ result }) => result.verdict === 'fail');
  return drawable.find(({ key }) => key === picked) ?? failing ?? edited[0] ?? drawable[0];
}
