import { ClipboardPaste } from 'lucide-react';
import { lazy, type JSX } from 'react';
import { Deferred } from '../ui/Deferred.tsx';
import { askForShader, useOwn } from './store.ts';

const Dialogs = lazy(() => import('./Dialogs.tsx'));

export function PasteButton(): JSX.Element {
  const asking = useOwn(({ pasting, offered }) => pasting || offered.length > 0);
  return (
    <div className="file-buttons own-buttons">
      <button className="button quiet icon" title="Paste a shader" aria-haspopup="dialog" onClick={askForShader}>
        <ClipboardPaste />
      </button>
      {asking && (
        <Deferred what="the dialog">
          <Dialogs />
        </Deferred>
      )}
    </div>
  );
}
