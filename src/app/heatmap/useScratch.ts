import { useMemo } from 'react';
import type { Outcome } from '../../base/outcome.ts';
import { keyOf } from '../../engine/result.ts';
import type { OutputView, Subject } from '../../engine/types.ts';
import { useCore, type Answer, type Question } from '../runs/useCore.ts';
import { useSession } from '../session/store.ts';

type Left = Outcome<OutputView | null>;

/** What the variant left in the scratch buffer `name`. Null until that is known, and without a name, which asks nothing. */
export function useScratch(subject: Subject, name: string | null, settled: boolean): Answer<Left> | null {
  // It takes the device, so it waits until the run has its times.
  const ready = useSession(({ phase }) => phase !== 'waiting' && phase !== 'running') && settled;
  const ask = useMemo((): Question<{ of: string; left: Left }> | null => {
    if (name === null || !ready) return null;
    return async (core) => {
      const { config = {} } = useSession.getState().rows.find(({ key }) => key === keyOf(subject))?.result ?? {};
      return { of: keyOf(subject) + name, left: await core.scratch({ ...subject, config, scratch: name }) };
    };
  }, [subject, name, ready]);
  const answer = useCore(ask, null);
  return answer?.value.of === keyOf(subject) + name ? { value: answer.value.left, stale: answer.stale } : null;
}
