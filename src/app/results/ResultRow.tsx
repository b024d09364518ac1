import './row.css';
import { Check, CircleHelp, Minus, TriangleAlert, X } from 'lucide-react';
import { memo, type JSX } from 'react';
import type { SentTime } from '../../share/extras.ts';
import type { Timing } from '../../timing/statistics.ts';
import {
  formatPart,
  formatRate,
  formatShare,
  formatSpeedup,
  formatSpread,
  formatTime,
  speedupText,
  undecidedText,
} from '../../verify/format.ts';
import { isRight, type Result, type TunedMark } from '../../verify/result.ts';
import { CheckOutcome, useOutcome } from '../check/CheckOutcome.tsx';
import { DebugLink } from '../debug/DebugLink.tsx';
import { ProblemList } from '../problems/ProblemList.tsx';
import { showPanel } from '../session/page.ts';
import { hasOutputs, update, useSession, type Row } from '../session/store.ts';
import { EMBEDDED } from '../share/link-state.ts';
import { SentRow } from '../share/SentTimes.tsx';
import { chosenKernel } from '../worker/outline.ts';
import { AddReference } from './AddReference.tsx';
import { configText } from './words.ts';

const ICONS = { pass: Check, fail: X, error: TriangleAlert, unverified: CircleHelp, skipped: Minus };

/** The findings that are about cells of an output. */
const ABOUT_CELLS = ['mismatch', 'unwritten'];

function Figure({ name, value, unit }: { name: string; value: number | null; unit: string }): JSX.Element {
  return (
    <span className={`figure ${name}`}>
      {value !== null && (
        <>
          {formatRate(value)} <small>{unit}</small>
        </>
      )}
    </span>
  );
}

function Figures({ result, timing, longestNs }: { result: Result; timing: Timing; longestNs: number }): JSX.Element {
  const { medianNs, lowNs, highNs, samples, batch } = timing;
  const width = (ns: number): string => `${longestNs > 0 ? (100 * ns) / longestNs : 0}%`;
  const detail = `Median of ${samples} samples, each of ${batch} executions; likely from ${formatTime(lowNs)} to ${formatTime(highNs)}`;
  return (
    <>
      <span className="bar" title={detail} aria-hidden>
        <span className="bar-median" style={{ width: width(medianNs) }} />
        <span className="bar-spread" style={{ left: width(lowNs), width: width(highNs - lowNs) }} />
      </span>
      <b className="figure time" title={detail}>
        {formatTime(medianNs)}
      </b>
      <small className="figure spread">{formatSpread(timing)}</small>
      <Figure name="flops" value={result.gflops} unit="GFLOP/s" />
      <Figure name="bytes" value={result.gbps} unit="GB/s" />
      <span className="figure speedup" title={`Speed-up over ${result.baseline}`}>
        {speedupText(result)}
      </span>
    </>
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
    <small
      className="ties"
      title="A tie is shown to be within 5%. Where Assay cannot tell, the samples were too few or too noisy."
    >
      {ties.join('; ')}
    </small>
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

function Tuned({ source, speedup }: TunedMark): JSX.Element {
  const gain =
    speedup !== null && speedup > 1 ? `, where it was ${formatSpeedup(speedup)} as fast as the baseline` : '';
  if (EMBEDDED) return <small>tuned</small>;
  const title = `The cached winner of a tuning${gain}. Show that tuning`;
  return (
    <small>
      <button className="link" data-tuned={source} title={title} onClick={() => showPanel('Tuning')}>
        tuned
      </button>
    </small>
  );
}

function Untimed(): JSX.Element {
  const running = useSession(({ phase }) => phase === 'running');
  return <span className="untimed muted">{running ? 'timing…' : 'not timed'}</span>;
}

function Simulated(): JSX.Element {
  return (
    <span className="untimed simulated muted" title="Assay’s simulator ran this in place of a GPU. It gives no times.">
      simulated, not timed
    </span>
  );
}

function Unverified({ kernel, variant }: { kernel: string; variant: string }): JSX.Element {
  const model = useSession(({ outline, choice }) => chosenKernel(outline?.kernels ?? [], choice)?.model);
  return (
    <small className="notes">
      {variant === model
        ? 'It is the reference: the other variants are compared with it.'
        : 'Nothing says what is right. '}
      {!model && !EMBEDDED && <AddReference kernel={kernel} />}
    </small>
  );
}

interface Props {
  row: Row;
  /** It is of older text, or of an earlier run. */
  stale: boolean;
  /** The heatmaps show it. */
  drawn: boolean;
  /** The time that fills a bar. */
  longestNs: number;
  sent: SentTime | undefined;
}

export const ResultRow = memo(function ResultRow({ row, stale, drawn, longestNs, sent }: Props): JSX.Element {
  const { key, result } = row;
  const { variant, verdict, timing, findings } = result;
  const outcome = useOutcome(result);
  const Icon = outcome?.status === 'broken' ? TriangleAlert : ICONS[verdict];
  return (
    <li
      className="result"
      data-variant={variant}
      data-case={result.case}
      data-verdict={verdict}
      data-check={outcome?.status}
      data-stale={stale || undefined}
      data-drawn={drawn || undefined}
    >
      <span className="verdict">
        <Icon />
        {verdict}
        {stale && <span className="unseen">, out of date</span>}
      </span>
      <span>
        {hasOutputs(row) ? (
          <button className="variant" aria-pressed={drawn} onClick={() => update('focus', { picked: key })}>
            {variant}
          </button>
        ) : (
          <span className="variant">{variant}</span>
        )}{' '}
        <small>{configText(Object.entries(result.config))}</small> {result.tuned && <Tuned {...result.tuned} />}
        {result.chosen && <small title="It runs as the contract’s `chosen` says">chosen</small>}
      </span>
      {timing && <Figures result={result} timing={timing} longestNs={longestNs} />}
      {result.simulated && verdict !== 'skipped' && <Simulated />}
      {!timing && !result.simulated && isRight(verdict) && <Untimed />}
      {outcome && (
        <div className="remarks">
          {timing && !outcome.found && <Ties result={result} />}
          <CheckOutcome variant={variant} outcome={outcome} />
          {outcome.found && <DebugLink {...outcome.found} />}
        </div>
      )}
      {result.parts.length > 0 && <Parts parts={result.parts} />}
      {sent && <SentRow time={sent} />}
      {verdict === 'unverified' && <Unverified kernel={result.kernel} variant={variant} />}
      <ProblemList
        diagnostics={findings}
        extra={(finding) => (
          <>
            <DebugLink finding={finding} on={result} />
            {ABOUT_CELLS.includes(finding.code) && (
              <button className="link" onClick={() => update('focus', { picked: key, finding })}>
                Show cells
              </button>
            )}
          </>
        )}
      />
    </li>
  );
});
