import { useRef, type ButtonHTMLAttributes, type JSX } from 'react';
import { receivePicked } from './deferred.ts';

interface Props extends ButtonHTMLAttributes<HTMLButtonElement> {
  folder?: boolean;
  accept?: string;
}

/** A button that does what dropping does, for those who cannot drag. */
export function PickFiles({ folder, accept, ...button }: Props): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button {...button} onClick={() => input.current!.click()} />
      <input
        ref={input}
        type="file"
        accept={accept}
        multiple
        hidden
        {...(folder && { webkitdirectory: '' })}
        onChange={({ target }) => {
          void receivePicked([...target.files!]);
          // Otherwise picking the same file again would be no change.
          target.value = '';
        }}
      />
    </>
  );
}
