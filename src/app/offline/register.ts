import { useSession } from '../session/store.ts';

/** Has the site copied for offline use. The copying waits for the first run, whose times it would spoil. */
export function keepOffline(): void {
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
