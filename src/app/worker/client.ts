import { proxy, wrap, type Remote } from 'comlink';
import { closeAllSandboxes, closeSandbox, openSandbox } from '../../browser/frames.ts';
import { useSession } from '../session/store.ts';
import { deltaOf, NO_FILES } from '../workspace/delta.ts';
import type { Core, Page } from './worker.ts';

/** One Worker that runs the core. A worker that dies or hangs is ended, and another takes its place. */
export class CoreClient {
  readonly #worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module', name: 'core' });
  readonly #remote = wrap<Core>(this.#worker);
  #sent = NO_FILES;

  constructor(listeners: Pick<Page, 'onEvents' | 'onAnswer'>, onDeath: (cause: string) => void) {
    this.#worker.onerror = (event) => onDeath(event.message ?? 'its script could not be loaded');
    void this.#remote.connect(proxy({ ...listeners, openSandbox, closeSandbox }));
  }

  /** The core, with the project as it is now. Calls arrive in order, so nothing waits for the update. */
  get core(): Remote<Core> {
    const { project } = useSession.getState();
    if (project !== this.#sent) void this.#remote.update(deltaOf(project, this.#sent));
    this.#sent = project;
    return this.#remote;
  }

  abort(): void {
    void this.#remote.abort();
  }

  stop(): void {
    void this.#remote.stop();
  }

  end(): void {
    this.#worker.onerror = null;
    this.#worker.terminate();
    closeAllSandboxes();
  }
}
