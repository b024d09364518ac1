import { useState, type JSX } from 'react';
import { closeDialog } from '../../session/page.ts';
import { useSession } from '../../session/store.ts';
import { NAME_LENGTH, nameOnScreen } from '../manage.ts';

export function RenameForm(): JSX.Element {
  const [name, setName] = useState(nameOnScreen);
  return (
    <>
      <form
        className="work-row"
        onSubmit={(event) => {
          event.preventDefault();
          useSession.setState({ name: name.trim() || undefined });
          closeDialog();
        }}
      >
        <input
          className="field search"
          aria-label="Name"
          maxLength={NAME_LENGTH}
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
        <button className="button primary">Rename</button>
      </form>
      <p className="muted">With no name, it goes by its contract’s heading.</p>
    </>
  );
}
