import { ClipboardPaste } from 'lucide-react';
import { lazy, type JSX } from 'react';
import { usePage } from '../session/page.ts';
import { useSession } from '../session/store.ts';
import { Deferred } from '../ui/Deferred.tsx';

const Dialogs = lazy(() => import('./Dialogs.tsx'));

export const askForShader = (): void => usePage.setState({ pasting: true });

export function PasteButton(): JSX.Element {
  const pasting = usePage(({ pasting }) => pasting);
  const asking = useSession(({ offered }) => offered.length > 0) || pasting;
  return (
    <div className="file-buttons import-buttons">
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
