import type { JSX } from 'react';
import { useSession } from '../session/store.ts';
import { InputDialog } from './InputDialog.tsx';
import './own.css';
import { PasteDialog } from './PasteDialog.tsx';

export default function Dialogs(): JSX.Element {
  const offered = useSession(({ offered }) => offered);
  const next = (): void =>
    useSession.setState(({ offered: now }) => ({ offered: now.filter((one) => one !== offered[0]) }));
  return offered[0] ? <InputDialog key={offered[0].name} file={offered[0]} onDone={next} /> : <PasteDialog />;
}
