import './notices.css';
import { Info, TriangleAlert, X } from 'lucide-react';
import { useEffect, useState, useSyncExternalStore, type JSX } from 'react';
import { dismiss, usePage, type Notice } from '../session/page.ts';
import { watchSession } from '../session/store.ts';
import { Message } from '../ui/text.tsx';

const isBrief = ({ tone, lasts }: Notice): boolean => tone === 'info' && lasts === undefined;

/** Time to see it and reach its button, and then to read it slowly. */
const readingMs = ({ text }: Notice): number => 6000 + 60 * text.length;

function watchVisibility(onChange: () => void): () => void {
  document.addEventListener('visibilitychange', onChange);
  return () => document.removeEventListener('visibilitychange', onChange);
}

function NoticeView({ notice }: { notice: Notice }): JSX.Element {
  const { key, tone, text, action } = notice;
  const [hovered, setHovered] = useState(false);
  const [focused, setFocused] = useState(false);
  const hidden = useSyncExternalStore(watchVisibility, () => document.hidden);
  const leaving = isBrief(notice) && !hovered && !focused && !hidden;
  useEffect(() => {
    if (!leaving) return;
    const timer = setTimeout(() => dismiss(notice.key), readingMs(notice));
    return () => clearTimeout(timer);
  }, [leaving, notice]);
  return (
    <div
      className="notice"
      data-tone={tone}
      role={tone === 'error' ? 'alert' : 'status'}
      onPointerEnter={() => setHovered(true)}
      onPointerLeave={() => setHovered(false)}
      onFocus={() => setFocused(true)}
      onBlur={() => setFocused(false)}
    >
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
  );
}

/** What came before the first project, such as why a link did not open, was about no other. */
function leaveWithProject(): () => void {
  return watchSession({
    onOpen({ id }) {
      if (id > 1) usePage.setState(({ notices }) => ({ notices: notices.filter(({ lasts }) => lasts === 'page') }));
    },
  });
}

/** Those that stay have a row each, and cover nothing. Those that leave by themselves float, so nothing moves then. */
export function Notices(): JSX.Element {
  const notices = usePage(({ notices }) => notices);
  useEffect(leaveWithProject, []);
  const views = (brief: boolean): JSX.Element[] =>
    notices.flatMap((notice) => (isBrief(notice) === brief ? <NoticeView key={notice.key} notice={notice} /> : []));
  return (
    <div className="notices" aria-live="polite">
      {views(false)}
      <div className="brief-notices">{views(true)}</div>
    </div>
  );
}
