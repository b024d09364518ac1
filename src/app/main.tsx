// First, so that a component's own rules come later and win.
import './styles/theme.css';
import './styles/base.css';
import './styles/controls.css';

import { lazy, StrictMode } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { App } from './App.tsx';
import { followReportLinks } from './bench/open.ts';
import { startLiveChecks } from './check/live.ts';
import { receiveDropped } from './files/deferred.ts';
import { startOpeningCases } from './session/opening-case.ts';
import { runNow, startLiveRuns } from './session/runs.ts';
import { useSession } from './session/store.ts';
import { EMBEDDED, followLinks } from './share/link-state.ts';
import { Deferred } from './ui/Deferred.tsx';
import { ignoreDoubleClicks } from './ui/double-click.ts';
import { startWorkspace } from './workspace/open.ts';

/** Has the site copied for offline use. The copying waits for the first run, whose times it would spoil. */
function keepOffline(): void {
  // A served folder needs its server, and its page must never come from a cache.
  if (!import.meta.env.PROD || document.querySelector('meta[name="assay-project"]')) return;
  const stop = useSession.subscribe(({ phase }) => {
    if (phase === 'waiting' || phase === 'running') return;
    stop();
    register().catch(() => {
      // Plain HTTP, blocked storage and some private windows have no service workers. All else works there.
    });
  });
}

async function register(): Promise<void> {
  await navigator.serviceWorker.register('service-worker.js');
}

const Embed = lazy(() => import('./embed/Embed.tsx'));

// Captured, so that it works in the editor too, where the keys would insert a line.
addEventListener(
  'keydown',
  (event) => {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) runNow();
  },
  { capture: true },
);

// Whichever of these came last decides whether the drop is taken.
for (const type of ['dragenter', 'dragover'] as const)
  addEventListener(type, (event) => {
    if (event.dataTransfer?.types.includes('Files')) event.preventDefault();
  });
addEventListener('drop', (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  if (!EMBEDDED) void receiveDropped(event.dataTransfer);
});

ignoreDoubleClicks();
startLiveRuns();
startOpeningCases();
startLiveChecks();
followLinks();
flushSync(() =>
  createRoot(document.getElementById('root')!).render(
    <StrictMode>
      {EMBEDDED ? (
        <Deferred what="Assay">
          <Embed />
        </Deferred>
      ) : (
        <App />
      )}
    </StrictMode>,
  ),
);

if (!EMBEDDED) {
  keepOffline();
  followReportLinks();
  // Opening a project loads the core and the editor, which are most of the script. The second frame follows first paint.
  requestAnimationFrame(() => requestAnimationFrame(() => void startWorkspace()));
}
