import { create } from 'zustand';

export type DialogKind = 'rename' | 'history' | 'conflict';

export const useDialog = create<{ kind?: DialogKind; opener?: HTMLElement | null }>(() => ({}));

export function showDialog(kind: DialogKind): void {
  // A menu's item will be gone when the dialog closes, so the focus goes back to the menu's button.
  const focused = document.activeElement as HTMLElement | null;
  const button = focused?.closest('[role="menu"]')?.getAttribute('aria-labelledby');
  useDialog.setState({ kind, opener: button ? document.getElementById(button) : focused });
}

export function closeDialog(): void {
  useDialog.setState({ kind: undefined });
}
