import './row.css';
import { Check, CircleHelp, Minus, TriangleAlert, X } from 'lucide-react';
import { memo, type JSX } from 'react';
import { isError } from '../../base/diagnostic.ts';
import type { SentTime } from '../../share/extras.ts';
import type { Timing } from '../../timing/statistics.ts';
import { formatSpeedup, formatSpread, formatTime, launchBoundText, speedupText } from '../../verify/format.ts';
import { isRight, type Result, type TunedMark } from '../../verify/result.ts';
import { CheckOutcome, useOutcome } from '../check/CheckOutcome.tsx';
import { findingText } from '../check/outcome.ts';
import { FIRST_VISIT, isDebuggable, startDebugging } from '../debug/control.ts';
import { DebugLink } from '../debug/DebugLink.tsx';
import { showPanel } from '../session/page.ts';
import { hasOutputs, useSession, type Row } from '../session/store.ts';
import { chooseVariant } from '../session/variant.ts';
import { EMBEDDED } from '../share/link-state.ts';
import { SentRow } from '../share/SentTimes.tsx';
import { Message } from '../ui/text.tsx';
import { RowDetails } from './RowDetails.tsx';

const ICONS = { pass: Check, fail: X, error: TriangleAlert, unverified: CircleHelp, skipped: Minus };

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
      <span className="figure speedup" title={launchBoundText([result]) || `Speed-up over ${result.baseline}`}>
        {speedupText(result)}
      </span>
    </>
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

function Untimed({ simulated }: Pick<Result, 'simulated'>): JSX.Element {
  const running = useSession(({ phase }) => phase === 'running');
  const title = simulated ? 'Assay’s simulator ran this in place of a GPU. It gives no times.' : undefined;
  return (
    <small className="untimed clipped" title={title}>
      {simulated ? 'simulated, not timed' : running ? 'timing…' : 'not timed'}
    </small>
  );
}

/** In the place of a time: why the variant is wrong, or did not run. */
function Reason({ result: { findings, verdict, simulated } }: { result: Result }): JSX.Element | null {
  const first = findings.find(isError) ?? findings[0];
  if (!first) return null;
  if (verdict === 'skipped') {
    return (
      <small className="reason clipped">
        <Message text={first.message} />
      </small>
    );
  }
  return (
    <small className="reason clipped">
      <span className="bad">{findingText(first)}</span>
      {simulated && ' · simulated, not timed'}
    </small>
  );
}

interface Props {
  row: Row;
  /** It is of older text, or of an earlier run. */
  stale: boolean;
  /** It is the chosen variant's, so it shows its details, and its output is drawn. */
  chosen: boolean;
  /** The time that fills a bar. */
  longestNs: number;
  sent: SentTime | undefined;
}

export const ResultRow = memo(function ResultRow({ row, stale, chosen, longestNs, sent }: Props): JSX.Element {
  const { key, result } = row;
  const { variant, verdict, timing, findings } = result;
  const outcome = useOutcome(result);
  const Icon = outcome?.status === 'broken' ? TriangleAlert : ICONS[verdict];
  const own = findings.find((finding) => isError(finding) && isDebuggable(finding));
  const found = outcome?.found ?? (own && { finding: own, on: result });
  return (
    <li
      className="result"
      data-variant={variant}
      data-case={result.case}
      data-verdict={verdict}
      data-check={outcome?.status}
      data-stale={stale || undefined}
      data-chosen={chosen || undefined}
      onClick={({ target }) => !(target as Element).closest('button') && chooseVariant(variant, key)}
    >
      <span className="verdict">
        <Icon />
        {verdict}
        {stale && <span className="unseen">, out of date</span>}
      </span>
      <span className="row-name">
        <button
          className="variant clipped"
          title={variant}
          aria-pressed={chosen}
          onClick={() => chooseVariant(variant, key)}
        >
          {variant}
        </button>{' '}
        {result.tuned && <Tuned {...result.tuned} />}
      </span>
      {timing && <Figures result={result} timing={timing} longestNs={longestNs} />}
      {!timing && (isRight(verdict) ? <Untimed simulated={result.simulated} /> : <Reason result={result} />)}
      {outcome && <CheckOutcome variant={variant} outcome={outcome} />}
      <span className="row-debug">
        {found && <DebugLink {...found} />}
        {!found && hasOutputs(row) && !EMBEDDED && (
          <button className="link" onClick={() => startDebugging(result, FIRST_VISIT.aim)}>
            Debug
          </button>
        )}
      </span>
      {sent && <SentRow time={sent} />}
      {chosen && <RowDetails row={row} debugged={found?.finding} />}
    </li>
  );
});
