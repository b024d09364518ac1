import type { JSX, ReactNode } from 'react';
import { isRight } from '../../engine/result.ts';
import type { ClockKind } from '../../timing/statistics.ts';
import { EMBEDDED } from '../embed/mode.ts';
import { usePage } from '../session/page.ts';
import { choose } from '../session/runs.ts';
import type { Row } from '../session/store.ts';
import { useSession } from '../session/store.ts';
import { chosenKernel } from '../worker/outline.ts';
import { PrintHint } from './PrintHint.tsx';
import { CLOCKS, SOFTWARE } from './words.ts';

/** The clock that timed these rows, or that is about to; none if no row is to be timed. */
function clockOf(rows: Row[], expected: ClockKind | undefined): ClockKind | undefined {
  const right = rows.find(({ result }) => isRight(result.verdict));
  return right && (right.result.timing?.clock ?? expected);
}

/** What the results above do and do not show. */
export function Footnotes({ children }: { children: ReactNode }): JSX.Element {
  const adapter = usePage(({ adapter }) => adapter);
  const live = useSession(({ live }) => live);
  const clock = useSession(({ rows }) => clockOf(rows, adapter?.clock));
  const kernel = useSession(({ outline, choice }) => chosenKernel(outline?.kernels ?? [], choice));
  const choice = useSession(({ choice }) => choice);
  const { cases = [], keys = [] } = kernel ?? {};
  const left = [
    choice.case !== null && cases.length > 1 && `1 of ${cases.length} cases`,
    choice.dtypes !== null && keys.length > 1 && `1 of ${keys.length} dtype keys`,
  ].filter(Boolean);
  return (
    <div className="footnotes">
      {kernel && !EMBEDDED && <PrintHint variants={kernel.variants} />}
      {adapter?.software && (
        <p>
          <b>Software adapter.</b> {SOFTWARE}
        </p>
      )}
      <p>
        {clock && `Medians by ${CLOCKS[clock]}${live ? ', sampled briefly: Run samples for longer' : ''}. `}
        {left.length > 0 && (
          <>
            This is {left.join(' and ')}.{' '}
            <button className="link" onClick={() => choose({ case: null, dtypes: null })}>
              Show all
            </button>
          </>
        )}
      </p>
      {children}
    </div>
  );
}
