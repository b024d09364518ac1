import type { JSX, ReactNode } from 'react';
import { Modal } from '../ui/Modal.tsx';

interface Props {
  title: string;
  onSubmit: () => void;
  onCancel: () => void;
  children: ReactNode;
}

export function FormDialog({ title, onSubmit, onCancel, children }: Props): JSX.Element {
  return (
    <Modal title={title} kind="own" onClose={onCancel}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit();
        }}
      >
        {children}
      </form>
    </Modal>
  );
}
