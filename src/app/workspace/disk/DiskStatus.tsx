import { HardDrive, TriangleAlert } from 'lucide-react';
import type { JSX } from 'react';
import { showDialog, usePage } from '../../session/page.ts';

const WORDS = {
  saved: 'Saved to disk',
  saving: 'Saving…',
  conflict: 'Not saved: conflict',
  refused: 'Not saved to disk',
  away: 'Server gone',
};

export function DiskStatus(): JSX.Element {
  const phase = usePage(({ disk }) => disk.phase);
  const isWell = phase === 'saved' || phase === 'saving';
  const content = (
    <>
      {isWell ? <HardDrive /> : <TriangleAlert />}
      <span className="wide-only">{WORDS[phase]}</span>
    </>
  );
  // Not a live region: it changes with every keystroke, and trouble has a notice.
  return phase === 'conflict' ? (
    <button className="button quiet disk-status bad" data-disk={phase} onClick={() => showDialog('conflict')}>
      {content}
    </button>
  ) : (
    <span className={`disk-status ${isWell ? 'muted' : 'bad'}`} data-disk={phase} title={WORDS[phase]}>
      {content}
    </span>
  );
}
