import type { JSX } from 'react';
import type { ClockKind } from '../../gpu/statistics.ts';
import { chosenKernel } from '../core/outline.ts';
import { choose } from '../runs/runner.ts';
import { useRun } from '../runs/store.ts';

export const CLOCKS: Record<ClockKind, string> = {
  timestamp: 'timestamp queries',
  wall: 'the wall clock, over batches',
};

export const SOFTWARE = 'This adapter runs kernels on the CPU. Its verdicts carry over to a GPU; its times do not.';

/** What the results above do and do not show. */
export function Footnotes(): JSX.Element {
  const software = useRun(({ adapter }) => adapter?.software);
  const live = useRun(({ live }) => live);
  const clock = useRun(
    ({ rows, adapter }) => rows.find((row) => row.result.timing)?.result.timing?.clock ?? adapter?.clock,
  );
  const kernel = useRun(({ outline, choice }) => chosenKernel(outline?.kernels ?? [], choice));
  const choice = useRun(({ choice }) => choice);
  const { cases = [], keys = [] } = kernel ?? {};
  const left = [
    choice.case !== null && cases.length > 1 && `1 of ${cases.length} cases`,
    choice.dtypes !== null && keys.length > 1 && `1 of ${keys.length} dtype keys`,
  ].filter(Boolean);
  return (
    <div className="footnotes">
      {software && (
        <p>
          <b>Software adapter.</b> {SOFTWARE}
        </p>
      )}
      <p>
        Median times by {CLOCKS[clock ?? 'wall']}
        {live ? ', sampled briefly; Run samples for longer. ' : '. '}
        {left.length > 0 && (
          <>
            This is {left.join(' and ')}.{' '}
            <button className="link" onClick={() => choose({ case: null, dtypes: null })}>
              Show all
            </button>
          </>
        )}
      </p>
    </div>
  );
}
