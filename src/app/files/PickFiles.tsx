import { useRef, type ButtonHTMLAttributes, type JSX } from 'react';
import { FileInput } from '../ui/form.tsx';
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
      <FileInput
        ref={input}
        accept={accept}
        multiple
        {...(folder && { webkitdirectory: '' })}
        onFiles={receivePicked}
      />
    </>
  );
}
