import type { JSX } from 'react';
import { formatValue } from '../../tensor/dtype.ts';
import type { DebugAim, DebugReport } from '../../threads/debug.ts';
import { idText, threadOf } from '../../verify/sanitizers/threads.ts';
import { Message } from '../ui/text.tsx';

/** A few words for the button that returns to this report. */
export function labelOf({ threads, cell }: DebugReport): string {
  const ids = threads.map(({ launch, thread }) => idText(launch, threadOf(launch, thread).global));
  if (ids.length === 0) return cell?.name ?? 'Return';
  return `${ids.length > 1 ? 'Threads' : 'Thread'} ${ids.join(' and ')}`;
}

function cellText({ name, dtype, got, want, wrong }: NonNullable<DebugReport['cell']>): string {
  const is = `\`${name}\` is ${formatValue(got, dtype)}`;
  if (want === null) return `${is}.`;
  return wrong ? `${is}, and should be ${formatValue(want, dtype)}.` : `${is}, which is right.`;
}

interface Props {
  report: DebugReport;
  aim: DebugAim;
  onGo: (aim: DebugAim) => void;
}

/** Why these threads are on show. */
export function Headline({ report, aim, onGo }: Props): JSX.Element | null {
  const { cell, threads, notes, mistake, diagnostics } = report;
  const finding = aim.kind === 'finding' ? aim.finding : null;
  const isMet = threads.length > 0 && threads.every(({ found }) => found !== null) && cell?.wrong !== false;
  const gone = finding && !isMet && !cell && diagnostics.length === 0 && !threads[0]?.stopped.length;
  const cause = isMet ? finding?.cause : undefined;
  const written = cell?.store && threads.length === 1 && 'This thread wrote it.';
  if (!(isMet && finding) && !gone && !written && !mistake && notes.length === 0) return null;
  return (
    <div className="debug-headline" role="status" aria-label="What is followed">
      {mistake && <Message text={mistake} />}
      {cell?.store && (
        <p>
          <b className={cell.wrong ? 'bad' : undefined}>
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
