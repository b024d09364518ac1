import type { JSX, ReactNode } from 'react';
import type { ClockKind } from '../../timing/statistics.ts';
import { isRight } from '../../verify/result.ts';
import { usePage } from '../session/page.ts';
import { choose } from '../session/runs.ts';
import { kernelOf, useSession, type Row } from '../session/store.ts';
import { WebGpuSteps } from './NoWebGpu.tsx';
import { CLOCKS, SIMULATED, SOFTWARE } from './words.ts';

/** The clock that timed these rows, or that is about to; none if no row is to be timed. */
function clockOf(rows: Row[], expected: ClockKind | undefined): ClockKind | undefined {
  const right = rows.find(({ result }) => isRight(result.verdict) && !result.simulated);
  return right && (right.result.timing?.clock ?? expected);
}

/** What the results above do and do not show. */
export function Footnotes({ children }: { children: ReactNode }): JSX.Element {
  const adapter = usePage(({ adapter }) => adapter);
  const live = useSession(({ live }) => live);
  const clock = useSession(({ rows }) => clockOf(rows, adapter?.clock));
  const simulated = useSession(({ rows }) => rows.some(({ result }) => result.simulated));
  const kernel = useSession(kernelOf);
  const choice = useSession(({ choice }) => choice);
  const { cases = [], keys = [] } = kernel ?? {};
  const left = [
    choice.case !== null && cases.length > 1 && `1 of ${cases.length} cases`,
    choice.dtypes !== null && keys.length > 1 && `1 of ${keys.length} dtype keys`,
  ].filter(Boolean);
  return (
    <div className="footnotes footnote">
      {adapter?.simulator && (
        <details>
          <summary>
            <b>This browser has no WebGPU.</b> {SIMULATED}
          </summary>
          <WebGpuSteps />
        </details>
      )}
      {simulated && !adapter?.simulator && (
        <p>
          <b>Simulated.</b> The adapter lacks a feature or a subgroup size that a kernel needs, so Assay’s simulator
          verified that kernel.
        </p>
      )}
      {adapter?.software && !adapter.simulator && (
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
