import './dialogs.css';
import { X } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { useEffect, type JSX } from 'react';
import { useWorkspace } from '../store.ts';
import { ConflictView } from './ConflictView.tsx';
import { HistoryView } from './HistoryView.tsx';
import { RenameForm } from './RenameForm.tsx';
import { closeDialog, useDialog, type DialogKind } from './shown.ts';

const DIALOGS = {
  rename: { title: 'Rename this project', View: RenameForm },
  history: { title: 'History', View: HistoryView },
  conflict: { title: 'Changed here and on disk', View: ConflictView },
};

export default function Dialogs({ kind }: { kind: DialogKind }): JSX.Element {
  const { title, View } = DIALOGS[kind];
  // Each is about the project on screen, which Back or a dropped file can change under it.
  useEffect(() => useWorkspace.subscribe((now, before) => now.opening !== before.opening && closeDialog()), []);
  return (
    <Dialog.Root open onOpenChange={closeDialog}>
      <Dialog.Portal>
        <Dialog.Overlay className="work-backdrop" />
        <Dialog.Content
          className="popup work-dialog"
          data-kind={kind}
          aria-describedby={undefined}
          onCloseAutoFocus={() => useDialog.getState().opener?.focus()}
        >
          <Dialog.Title>{title}</Dialog.Title>
          <View />
          <Dialog.Close className="button quiet icon work-close" aria-label="Close">
            <X />
          </Dialog.Close>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
