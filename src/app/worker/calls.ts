// What the worker holds, and the two kinds of call that the page can make of it.
import type { Project } from '../../base/project.ts';
import { sandboxedReference, type Sandboxes } from '../../browser/call.ts';
import { Engine } from '../../engine/engine.ts';
import { decisionStore } from '../storage/decisions.ts';
import { applyDelta, NO_FILES, type Delta } from '../workspace/delta.ts';
import type { Turn } from './turn.ts';

export interface Page extends Sandboxes {
  /** An event of a job, or null for its end. As a return value, the end could overtake the events before it. */
  onEvent(id: number, event: unknown): unknown;
}

let page: Page;
export let engine: Engine;
export let project = NO_FILES;
let running = { abort: new AbortController(), stop: new AbortController() };

/** Makes a call that uses the device. It settles once it has stopped using the engine, however it ends. */
export function job<Event, Args extends unknown[]>(work: (turn: Turn<Event>, ...args: Args) => Promise<void>) {
  return async (id: number, ...args: Args): Promise<void> => {
    const { abort, stop } = (running = { abort: new AbortController(), stop: new AbortController() });
    const emit = (event: Event | null): void => void page.onEvent(id, event);
    try {
      await work({ engine, project, signal: abort.signal, stop: stop.signal, emit }, ...args);
      emit(null);
    } catch (thrown) {
      if (!abort.signal.aborted) throw thrown;
    }
  };
}

/** Makes questions about the project as it is when asked, for code that a run never waits to load. */
export function from<Module>(load: () => Promise<Module>) {
  return <Args extends unknown[], Answer>(pick: (module: Module) => (project: Project, ...args: Args) => Answer) =>
    async (...args: Args): Promise<Answer> => {
      const files = project;
      return pick(await load())(files, ...args);
    };
}

export const controls = {
  connect(to: Page): void {
    page = to;
    const callReference = sandboxedReference(page);
    engine = new Engine({
      gpu: navigator.gpu,
      callReference,
      tuningStore: decisionStore,
      runtime: navigator.userAgent,
    });
  },

  update(delta: Delta): void {
    project = applyDelta(delta, project);
  },

  abort: (): void => running.abort.abort(),
  stop: (): void => running.stop.abort(),
};
