import './dialogs.css';
import { useEffect, type JSX } from 'react';
import { ExportView } from '../../export/ExportView.tsx';
import { GalleryView } from '../../gallery/GalleryView.tsx';
import { closeDialog, usePage, type DialogKind } from '../../session/page.ts';
import { watchSession } from '../../session/store.ts';
import { Modal } from '../../ui/Modal.tsx';
import { ConflictView } from './ConflictView.tsx';
import { HistoryView } from './HistoryView.tsx';
import { RenameForm } from './RenameForm.tsx';

const DIALOGS = {
  gallery: { title: 'Gallery', View: GalleryView },
  export: { title: 'Export', View: ExportView },
  rename: { title: 'Rename this project', View: RenameForm },
  history: { title: 'History', View: HistoryView },
  conflict: { title: 'Changed here and on disk', View: ConflictView },
};

export default function Dialogs({ kind }: { kind: DialogKind }): JSX.Element {
  const { title, View } = DIALOGS[kind];
  useEffect(() => {
    if (kind === 'gallery') return;
    // The others are about the project on screen, which Back or a dropped file can change under them.
    return watchSession({ onOpen: closeDialog });
  }, [kind]);
  return (
    <Modal title={title} kind={kind} opener={usePage.getState().dialog?.opener} onClose={closeDialog}>
      <View />
    </Modal>
  );
}
