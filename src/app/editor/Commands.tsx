import type { JSX } from 'react';

const MAC = /Mac|iP/.test(navigator.platform);

const COMMANDS = [
  { id: 'editor.action.quickOutline', label: 'Outline', keys: MAC ? '⇧⌘O' : 'Ctrl+Shift+O' },
  { id: 'editor.action.triggerSuggest', label: 'Suggest', keys: 'Ctrl+Space' },
  { id: 'editor.action.revealDefinition', label: 'Go to definition', keys: 'F12' },
  { id: 'editor.action.quickFix', label: 'Quick fix', keys: MAC ? '⌘.' : 'Ctrl+.' },
];

/** What the editor can do at its cursor, for those who do not know its keys yet. */
export function Commands({ run }: { run: (id: string) => void }): JSX.Element {
  return (
    <div className="editor-commands" role="group" aria-label="Commands at the cursor">
      {COMMANDS.map(({ id, label, keys }) => (
        <button key={id} className="button quiet" aria-label={label} title={keys} onClick={() => run(id)}>
          {label} <span aria-hidden>{keys}</span>
        </button>
      ))}
    </div>
  );
}
