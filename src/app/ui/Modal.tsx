import './modal.css';
import { X } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { useState, type JSX, type ReactNode } from 'react';
import { openerNow } from '../session/page.ts';
import { Form } from './form.tsx';
import { Message } from './text.tsx';

interface Props {
  title: string;
  /** For style sheets, as `data-kind`. */
  kind: string;
  /** What gets the keyboard back, if that was noted before the dialog loaded. */
  opener?: HTMLElement | null;
  onClose: () => void;
  children: ReactNode;
}

export function Modal({ title, kind, opener, onClose, children }: Props): JSX.Element {
  const [focused] = useState(openerNow);
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="backdrop" onClick={onClose} />
        <Dialog.Content
          className="popup modal"
          data-kind={kind}
          aria-describedby={undefined}
          // The second press of a double click on what opened it lands outside too.
          onPointerDownOutside={(event) => event.preventDefault()}
          onCloseAutoFocus={() => (opener ?? focused)?.focus()}
        >
          <Dialog.Title>{title}</Dialog.Title>
          {children}
          <Dialog.Close className="button quiet icon modal-close" aria-label="Close">
            <X />
          </Dialog.Close>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

interface FormProps {
  title: string;
  problem: string;
  /** The buttons before Cancel. */
  actions: ReactNode;
  onSubmit: () => void;
  onCancel: () => void;
  children: ReactNode;
}

export function FormDialog({ title, problem, actions, onSubmit, onCancel, children }: FormProps): JSX.Element {
  return (
    <Modal title={title} kind="own" onClose={onCancel}>
      <Form onDone={onSubmit}>
        {children}
        <p className="bad" role="alert">
          {problem && <Message text={problem} />}
        </p>
        <div className="dialog-actions">
          {actions}
          <button type="button" className="button" onClick={onCancel}>
            Cancel
          </button>
        </div>
      </Form>
    </Modal>
  );
}
