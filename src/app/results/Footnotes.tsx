import type { JSX } from 'react';
import type { ClockKind } from '../../timing/statistics.ts';
import { cachesText, launchBoundText } from '../../verify/format.ts';
import { isRight } from '../../verify/result.ts';
import { usePage } from '../session/page.ts';
import { choose } from '../session/runs.ts';
import { kernelOf, useSession, type Row } from '../session/store.ts';
import { LargerCaseLink } from './LargerCaseLink.tsx';
import { WebGpuSteps } from './NoWebGpu.tsx';
import { CLOCKS, SIMULATED, SOFTWARE } from './words.ts';

/** The clock that timed these rows, or that is about to; none if no row is to be timed. */
function clockOf(rows: Row[], expected: ClockKind | undefined): ClockKind | undefined {
  const right = rows.find(({ result }) => isRight(result.verdict) && !result.simulated);
  return right && (right.result.timing?.clock ?? expected);
}

/** What the results do and do not show, in one line that opens. */
export function Footnotes(): JSX.Element | null {
  const adapter = usePage(({ adapter }) => adapter);
  const live = useSession(({ live }) => live);
  const clock = useSession(({ rows }) => clockOf(rows, adapter?.clock));
  const simulated = useSession(({ rows }) => rows.some(({ result }) => result.simulated));
  const ran = useSession(({ rows }) => rows.length > 0);
  const caches = useSession(({ rows }) => cachesText(rows.map(({ result }) => result)));
  const launchBound = useSession(({ rows }) => launchBoundText(rows.map(({ result }) => result)));
  const tooSmall = useSession(({ rows }) => rows.find(({ result }) => result.larger)?.result);
  const kernel = useSession(kernelOf);
  const choice = useSession(({ choice }) => choice);
  const { cases = [], keys = [] } = kernel ?? {};
  const left = [
    choice.case !== null && cases.length > 1 && `1 of ${cases.length} cases`,
    choice.dtypes !== null && keys.length > 1 && `1 of ${keys.length} dtypes`,
  ].filter(Boolean);
  if (!adapter) return null;
  const lacksGpu = adapter.simulator;
  const lead = lacksGpu ? 'This browser has no WebGPU.' : adapter.software ? 'Software adapter.' : null;
  return (
    <div className="footnotes footnote">
      <details>
        <summary className="clipped">
          {lead && <b>{lead} </b>}
          {simulated && !lacksGpu && <b>Simulated. </b>}
          {lacksGpu && 'Kernels are simulated.'}
          {clock
            ? `Medians${caches && ` with ${caches}`}${live ? ', sampled briefly' : ''}.`
            : !lacksGpu && 'How results are timed'}
        </summary>
        {lacksGpu && <p>{SIMULATED}</p>}
        {lacksGpu && <WebGpuSteps />}
        {simulated && !lacksGpu && (
          <p>
            The adapter lacks a feature, a subgroup size or a limit that a kernel needs, so Assay’s simulator verified
            that kernel.
          </p>
        )}
        {adapter.software && !lacksGpu && <p>{SOFTWARE}</p>}
        {!lacksGpu && (
          <p>
            Right variants are timed by {CLOCKS[clock ?? adapter.clock]}. {live && 'Run samples for longer.'}
          </p>
        )}
        {launchBound && <p>{launchBound}</p>}
      </details>
      {tooSmall?.larger && (
        <p>
          <LargerCaseLink kernel={tooSmall.kernel} larger={tooSmall.larger} />
        </p>
      )}
      {ran && left.length > 0 && (
        <p>
          {left.join(', ')}.{' '}
          <button className="link" onClick={() => choose({ case: null, dtypes: null })}>
            Show all
          </button>
        </p>
      )}
    </div>
  );
}
