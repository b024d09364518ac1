import type { JSX } from 'react';
import { showPanel, usePage } from '../session/page.ts';
import { runningJob } from '../session/scheduler.ts';
import { useSession } from '../session/store.ts';

const JOBS = {
  check: { panel: 'Check', doing: 'Checking' },
  tuning: { panel: 'Tuning', doing: 'Tuning' },
} as const;

/** How far a check or a tuning is, and the way back to it, while its own panel is out of sight. */
export function LongJob({ name }: { name: keyof typeof JOBS }): JSX.Element | null {
  const { panel, doing } = JOBS[name];
  const isShown = usePage((page) => page.panel === panel);
  const percent = useSession((session) => {
    const job = runningJob(session, name);
    return job && Math.floor(100 * job.progress.fraction);
  });
  if (isShown || percent === null) return null;
  return (
    <button className="link clipped" onClick={() => showPanel(panel)}>
      {doing} {percent}%
    </button>
  );
}
