import { lazy, useEffect, useState, type JSX } from 'react';
import { NAME_LENGTH } from '../../../share/extras.ts';
import { ExportView } from '../../export/ExportView.tsx';
import { GalleryView } from '../../gallery/GalleryView.tsx';
import { closeDialog, usePage, type DialogKind } from '../../session/page.ts';
import { useSession, watchSession } from '../../session/store.ts';
import { Deferred } from '../../ui/Deferred.tsx';
import { Form } from '../../ui/form.tsx';
import { Modal } from '../../ui/Modal.tsx';
import { nameOnScreen } from '../manage.ts';
import './dialogs.css';
import { HistoryView } from './HistoryView.tsx';
import { DiffSide } from './Side.tsx';

function RenameForm(): JSX.Element {
  const [name, setName] = useState(nameOnScreen);
  function rename(): void {
    useSession.setState({ name: name.trim() || undefined });
    closeDialog();
  }
  return (
    <>
      <Form className="dialog-actions" onDone={rename}>
        <input
          className="field search"
          aria-label="Name"
          maxLength={NAME_LENGTH}
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
        <button className="button primary">Rename</button>
      </Form>
      <p className="muted">With no name, it goes by its contract’s heading.</p>
    </>
  );
}

function ConflictView(): JSX.Element | null {
  const conflict = usePage(({ disk }) => disk.conflict);
  useEffect(() => {
    if (!conflict) closeDialog();
  }, [conflict]);
  if (!conflict) return null;
  const { path, page, disk, choose } = conflict;
  return (
    <>
      <p>
        Which <code>{path}</code> should stand? The other is kept in History.
      </p>
      <div className="work-sides">
        <DiffSide label="In this page" content={page} other={disk} />
        <DiffSide label="On disk" content={disk} other={page} />
      </div>
      <div className="dialog-actions">
        <button className="button" onClick={() => void choose('page')}>
          Keep this page’s
        </button>
        <button className="button" onClick={() => void choose('disk')}>
          Keep the disk’s
        </button>
        {page !== undefined && disk !== undefined && (
          <button className="button" onClick={() => void choose('both')}>
            Keep both, as two files
          </button>
        )}
      </div>
    </>
  );
}

const BenchView = lazy(() => import('../../bench/BenchView.tsx'));

function DeferredBench(): JSX.Element {
  return (
    <Deferred what="the benchmark">
      <BenchView />
    </Deferred>
  );
}

const DIALOGS = {
  bench: { title: 'Benchmark', View: DeferredBench },
  gallery: { title: 'Gallery', View: GalleryView },
  export: { title: 'Export', View: ExportView },
  rename: { title: 'Rename this project', View: RenameForm },
  history: { title: 'History', View: HistoryView },
  conflict: { title: 'Changed here and on disk', View: ConflictView },
};

export default function Dialogs({ kind }: { kind: DialogKind }): JSX.Element {
  const { title, View } = DIALOGS[kind];
  useEffect(() => {
    if (kind === 'gallery' || kind === 'bench') return;
    // The others are about the project on screen, which Back or a dropped file can change under them.
    return watchSession({ onOpen: closeDialog });
  }, [kind]);
  return (
    <Modal title={title} kind={kind} opener={usePage.getState().dialog?.opener} onClose={closeDialog}>
      <View />
    </Modal>
  );
}
