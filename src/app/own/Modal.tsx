import { useId, useLayoutEffect, useRef, type JSX, type ReactNode } from 'react';
import { createPortal } from 'react-dom';

interface Props {
  title: string;
  onSubmit: () => void;
  onCancel: () => void;
  children: ReactNode;
}

export function Modal({ title, onSubmit, onCancel, children }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const element = dialog.current!;
    element.showModal();
    // Closed while it is still in the page, it gives the keyboard back to what had it.
    return () => element.close();
  }, []);
  return createPortal(
    <dialog
      ref={dialog}
      className="popup own"
      aria-labelledby={heading}
      onCancel={onCancel}
      // A browser may close it without a `cancel`.
      onClose={({ currentTarget }) => currentTarget.open || onCancel()}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit();
        }}
      >
        <h2 id={heading}>{title}</h2>
        {children}
      </form>
    </dialog>,
    document.body,
  );
}
