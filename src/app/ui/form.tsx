import type { ComponentProps, JSX } from 'react';

/** A form that stays on the page when it is submitted. */
export function Form({ onDone, ...form }: ComponentProps<'form'> & { onDone: () => void }): JSX.Element {
  return (
    <form
      {...form}
      onSubmit={(event) => {
        event.preventDefault();
        onDone();
      }}
    />
  );
}

/** It is hidden, for a button or a menu's item to click. */
export function FileInput({
  onFiles,
  ...input
}: ComponentProps<'input'> & { onFiles(files: File[]): void }): JSX.Element {
  return (
    <input
      {...input}
      type="file"
      hidden
      onChange={({ target }) => {
        onFiles([...target.files!]);
        // Otherwise picking the same file again would be no change.
        target.value = '';
      }}
    />
  );
}

export function Checkbox({ onTick, ...input }: ComponentProps<'input'> & { onTick(on: boolean): void }): JSX.Element {
  return <input {...input} type="checkbox" onChange={({ target }) => onTick(target.checked)} />;
}
