import './notices.css';
import { Info, TriangleAlert, X } from 'lucide-react';
import type { JSX } from 'react';
import { dismiss, usePage } from '../session/page.ts';
import { Message } from '../ui/text.tsx';

/** Notices stay until they are dismissed: an Undo or a warning about lost text must not time out. */
export function Notices(): JSX.Element {
  const notices = usePage(({ notices }) => notices);
  return (
    <div className="notices" aria-live="polite">
      {notices.map(({ key, tone, text, action }) => (
        <div key={key} className="notice" data-tone={tone} role={tone === 'error' ? 'alert' : 'status'}>
          {tone === 'error' ? <TriangleAlert /> : <Info />}
          <Message text={text} />
          {action && (
            <button
              className="link"
              onClick={() => {
                dismiss(key);
                action.run();
              }}
            >
              {action.label}
            </button>
          )}
          <button className="button quiet icon" aria-label="Dismiss" onClick={() => dismiss(key)}>
            <X />
          </button>
        </div>
      ))}
    </div>
  );
}
