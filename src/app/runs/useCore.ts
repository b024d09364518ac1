import type { Remote } from 'comlink';
import { useEffect, useState } from 'react';
import { DEBOUNCE_MS } from '../debounce.ts';
import { causeOf, notify } from '../session/page.ts';
import type { Core } from '../worker/worker.ts';
import { core } from './runner.ts';

/** Longer than the debounce, so that the worker gives a live run's verdict before it turns to a panel. */
export const AFTER_EDIT_MS = DEBOUNCE_MS + 100;

export type Question<T> = (core: Remote<Core>) => Promise<T>;

export interface Answer<T> {
  value: T;
  stale: boolean;
}

/**
 * The core's answer to `ask`, which is asked again when it or `about` changes. Until then the old answer is given, marked
 * stale. A null `ask` is not asked.
 */
export function useCore<T>(ask: Question<T> | null, about: unknown): Answer<T> | null {
  const [answer, setAnswer] = useState<{ value: T; ask: Question<T>; about: unknown } | null>(null);
  const soon = answer === null || answer.about === about;

  useEffect(() => {
    if (!ask || (answer?.ask === ask && answer.about === about)) return;
    let wanted = true;
    const send = (): void => {
      ask(core()).then(
        (value) => wanted && setAnswer({ value, ask, about }),
        (thrown) => notify({ topic: 'panel', tone: 'error', text: `A fault in Assay itself (${causeOf(thrown)}).` }),
      );
    };
    const timer = setTimeout(send, soon ? 0 : AFTER_EDIT_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [ask, about, answer, soon]);

  return answer && { value: answer.value, stale: answer.ask !== ask || answer.about !== about };
}
