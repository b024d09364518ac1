import './own.css';
import type { JSX } from 'react';
import { InputDialog } from './InputDialog.tsx';
import { PasteDialog } from './PasteDialog.tsx';
import { useOwn } from './store.ts';

export default function Dialogs(): JSX.Element {
  const { offered } = useOwn();
  const next = (): void =>
    useOwn.setState(({ offered: now }) => ({ offered: now.filter((one) => one !== offered[0]) }));
  return offered[0] ? <InputDialog key={offered[0].name} file={offered[0]} onDone={next} /> : <PasteDialog />;
}
