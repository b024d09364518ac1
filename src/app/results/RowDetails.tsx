// What the chosen row says beyond its one line.
import type { JSX } from 'react';
import type { Diagnostic } from '../../base/diagnostic.ts';
import { formatPart, formatRate, formatShare, formatTime, undecidedText } from '../../verify/format.ts';
import { isRight, type Result } from '../../verify/result.ts';
import { DebugLink } from '../debug/DebugLink.tsx';
import { ProblemList } from '../problems/ProblemList.tsx';
import { showPanel } from '../session/page.ts';
import { kernelOf, update, useSession, type Row } from '../session/store.ts';
import { EMBEDDED } from '../share/link-state.ts';
import { AddReference } from './AddReference.tsx';
import { configText } from './words.ts';

/** The findings that are about cells of an output. */
const ABOUT_CELLS = ['mismatch', 'unwritten'];

function Rate({ value, unit }: { value: number | null; unit: string }): JSX.Element | null {
  if (value === null) return null;
  return (
    <span>
      <b>{formatRate(value)}</b> {unit}
    </span>
  );
}

function Ties({ result }: { result: Result }): JSX.Element | null {
  const undecided = undecidedText(result);
  const ties = [
    result.tiedWith.length > 0 && `≈ tied with ${result.tiedWith.join(', ')}`,
    undecided && `cannot tell from ${undecided}`,
  ].filter(Boolean);
  if (ties.length === 0) return null;
  return (
    <span title="A tie is shown to be within 5%. Where Assay cannot tell, the samples were too few or too noisy.">
      {ties.join('; ')}
    </span>
  );
}

/** Each part's bar starts where the one before it ends. */
function Parts({ parts }: Pick<Result, 'parts'>): JSX.Element {
  const before = (index: number): number => parts.slice(0, index).reduce((sum, { share }) => sum + share, 0);
  return (
    <ol className="parts" aria-label="Shares of the time">
      {parts.map((part, i) => (
        <li key={i} data-copy={part.contiguize || undefined}>
          <span className="part-name">{formatPart(part)}</span>
          <span className="figure part-time">{formatTime(part.ns)}</span>
          <span className="figure part-share">{formatShare(part.share)}</span>
          <span className="part-bar" aria-hidden>
            <span style={{ marginLeft: `${100 * before(i)}%`, width: `${100 * part.share}%` }} />
          </span>
        </li>
      ))}
    </ol>
  );
}

function Unverified({ kernel, variant }: { kernel: string; variant: string }): JSX.Element {
  const model = useSession((session) => kernelOf(session)?.model);
  return (
    <span>
      {variant === model
        ? 'It is the reference: the other variants are compared with it.'
        : 'Nothing says what is right. '}
      {!model && !EMBEDDED && <AddReference kernel={kernel} />}
    </span>
  );
}

function showCells(finding: Diagnostic): void {
  update('focus', { finding });
  showPanel('Output');
}

/** `debugged` is the finding that the row's own Debug link leads to. */
export function RowDetails({ row: { result }, debugged }: { row: Row; debugged: Diagnostic | undefined }): JSX.Element {
  const { kernel, variant, verdict, timing, findings } = result;
  const config = configText(Object.entries(result.config));
  return (
    <>
      <p className="row-facts" data-timed={(isRight(verdict) && !result.simulated) || undefined}>
        {config && <span className="mono">{config} </span>}
        {result.chosen && <span title="It runs as the contract’s `chosen` says">chosen</span>}
        {timing && <Rate value={result.gflops} unit="GFLOP/s" />}
        {timing && <Rate value={result.gbps} unit="GB/s" />}
        {timing && result.gflops === null && result.gbps === null && (
          <span>
            likely {formatTime(timing.lowNs)} to {formatTime(timing.highNs)}
          </span>
        )}
        {timing && <Ties result={result} />}
        {verdict === 'unverified' && <Unverified kernel={kernel} variant={variant} />}
      </p>
      {result.parts.length > 0 && <Parts parts={result.parts} />}
      <ProblemList
        diagnostics={findings}
        extra={(finding) => (
          <>
            {finding !== debugged && <DebugLink finding={finding} on={result} />}{' '}
            {ABOUT_CELLS.includes(finding.code) && (
              <button className="link" onClick={() => showCells(finding)}>
                Show cells
              </button>
            )}
          </>
        )}
      />
    </>
  );
}
