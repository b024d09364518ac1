import type { JSX } from 'react';
import { formatValue } from '../../tensor/dtype.ts';
import { numberText } from '../../threads/data.ts';
import type { DebugAim, DebugReport } from '../../threads/debug.ts';
import { idText, threadOf } from '../../verify/sanitizers/threads.ts';
import { Message } from '../ui/text.tsx';

/** A few words for the button that returns to this report. */
export function returnLabel({ threads, cell }: DebugReport): string {
  const ids = threads.map(({ launch, thread }) => idText(launch, threadOf(launch, thread).global));
  if (ids.length === 0) return cell?.name ?? 'Return';
  return `${ids.length > 1 ? 'Threads' : 'Thread'} ${ids.join(' and ')}`;
}

function cellText({ name, dtype, got, want, wrong, onAdapter }: NonNullable<DebugReport['cell']>): string {
  const text = (value: number): string =>
    dtype === 'F32' ? numberText(Math.fround(value), 'f32') : formatValue(value, dtype);
  const both = onAdapter !== undefined && `${text(onAdapter)} on the adapter and ${text(got)} here`;
  const is = `\`${name}\` is ${both || text(got)}`;
  if (want === null) return `${is}.`;
  return wrong || both ? `${is}, and should be ${text(want)}.` : `${is}, which is right.`;
}

interface Props {
  report: DebugReport;
  aim: DebugAim;
  onGo: (aim: DebugAim) => void;
}

/** Why these threads are on show. */
export function Headline({ report, aim, onGo }: Props): JSX.Element {
  const { cell, threads, notes, mistake, diagnostics } = report;
  const finding = aim.kind === 'finding' ? aim.finding : null;
  const isRight = cell?.wrong === false && cell.onAdapter === undefined;
  const isMet = threads.length > 0 && threads.every(({ found }) => found !== null) && !isRight;
  const gone = finding && !isMet && !cell && diagnostics.length === 0 && !threads[0]?.stopped.length;
  const cause = isMet ? finding?.cause : undefined;
  const written = cell?.store && threads.length === 1 && finding?.code !== 'order-dependent' && 'This thread wrote it.';
  if (!(isMet && finding) && !gone && !written && !mistake && notes.length === 0)
    return <small className="debug-headline">Click left of a line number to set a breakpoint.</small>;
  return (
    <div className="debug-headline" role="status" aria-label="What is followed">
      {mistake && <Message text={mistake} />}
      {cell && threads.length > 0 && (
        <p>
          <b className={isRight ? undefined : 'bad'}>
            <Message text={cellText(cell)} />
          </b>{' '}
          {written}
        </p>
      )}
      {finding && isMet && !finding.element && (
        <p className="debug-finding" title={finding.message.replaceAll('`', '')}>
          <b className="bad mono">{finding.code}</b> <Message text={finding.message.split('\n')[0]!} />
        </p>
      )}
      {gone && (
        <p>
          <Message text={`The \`${finding.code}\` at line ${finding.line} does not happen there now.`} />
        </p>
      )}
      {cause && (
        <p>
          <Message text={cause.message} />{' '}
          {cause.thread && (
            <button
              className="link"
              onClick={() =>
                onGo({ kind: 'threads', threads: [{ ...cause.thread!, moment: { kind: 'cause', at: cause } }] })
              }
            >
              Go to the cause
            </button>
          )}
        </p>
      )}
      {notes.length > 0 && <p className="muted">{notes.join(' ')}</p>}
    </div>
  );
}
