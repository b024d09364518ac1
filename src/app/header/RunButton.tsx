import { Play } from 'lucide-react';
import type { JSX } from 'react';
import { runNow } from '../session/runs.ts';

const RUN_KEYS = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘↵' : 'Ctrl+↵';

export function RunButton(): JSX.Element {
  return (
    <button
      className="button primary run"
      title={`Verify afresh, and time at length (${RUN_KEYS})`}
      aria-keyshortcuts="Control+Enter Meta+Enter"
      onClick={runNow}
    >
      <Play />
      Run
      <kbd aria-hidden>{RUN_KEYS}</kbd>
    </button>
  );
}
