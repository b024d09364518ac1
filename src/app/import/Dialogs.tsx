import './import.css';
import type { JSX } from 'react';
import { isArchive } from '../../base/project.ts';
import { useSession } from '../session/store.ts';
import { ArchiveDialog } from './ArchiveDialog.tsx';
import { InputDialog } from './InputDialog.tsx';
import { PasteDialog } from './PasteDialog.tsx';

export default function Dialogs(): JSX.Element {
  const offered = useSession(({ offered }) => offered);
  const next = (): void =>
    useSession.setState(({ offered: now }) => ({ offered: now.filter((one) => one !== offered[0]) }));
  const [file] = offered;
  if (!file) return <PasteDialog />;
  const Dialog = isArchive(file.name) ? ArchiveDialog : InputDialog;
  return <Dialog key={file.name} file={file} onDone={next} />;
}
