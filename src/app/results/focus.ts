import type { Row } from '../session/store.ts';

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
