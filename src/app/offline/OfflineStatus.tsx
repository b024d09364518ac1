import { useSyncExternalStore, type JSX } from 'react';
import { useSession } from '../session/store.ts';

/** Plain HTTP has no service workers, and with storage blocked it is an error to ask. */
function workers(): ServiceWorkerContainer | undefined {
  try {
    return navigator.serviceWorker;
  } catch {
    return undefined;
  }
}

function watch(onChange: () => void): () => void {
  workers()?.addEventListener('controllerchange', onChange);
  return () => workers()?.removeEventListener('controllerchange', onChange);
}

/** The service worker takes over a page only once it has copied the whole site. */
export function OfflineStatus(): JSX.Element {
  const ready = useSyncExternalStore(watch, () => Boolean(workers()?.controller));
  const served = useSession(({ served }) => served);
  return (
    <small className="offline-status" aria-live="polite">
      {ready && !served && 'Ready for offline use'}
    </small>
  );
}
