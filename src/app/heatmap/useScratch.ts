import { useMemo } from 'react';
import type { Outcome } from '../../base/outcome.ts';
import { keyOf } from '../../engine/result.ts';
import type { OutputView, Subject } from '../../engine/types.ts';
import { useRun } from '../runs/store.ts';
import { useCore, type Answer, type Question } from '../runs/useCore.ts';

type Left = Outcome<OutputView | null>;

/** What the variant left in the scratch buffer `name`. Null until that is known, and without a name, which asks nothing. */
export function useScratch(subject: Subject, name: string | null, settled: boolean): Answer<Left> | null {
  // It takes the device, so it waits until the run has its times.
  const ready = useRun(({ phase }) => phase !== 'waiting' && phase !== 'running') && settled;
  const ask = useMemo((): Question<{ of: string; left: Left }> | null => {
    if (name === null || !ready) return null;
    return async (core) => {
      const { config = {} } = useRun.getState().rows.find(({ key }) => key === keyOf(subject))?.result ?? {};
      return { of: keyOf(subject) + name, left: await core.scratch({ ...subject, config, scratch: name }) };
    };
  }, [subject, name, ready]);
  const answer = useCore(ask, null);
  return answer?.value.of === keyOf(subject) + name ? { value: answer.value.left, stale: answer.stale } : null;
}
