import { create } from 'zustand';
import { openerNow } from '../../ui/opener.ts';

export type DialogKind = 'gallery' | 'export' | 'rename' | 'history' | 'conflict';

export const useDialog = create<{ kind?: DialogKind; opener?: HTMLElement | null }>(() => ({}));

export function showDialog(kind: DialogKind): void {
  useDialog.setState({ kind, opener: openerNow() });
}

export function closeDialog(): void {
  useDialog.setState({ kind: undefined });
}
