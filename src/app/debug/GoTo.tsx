import { useState, type FormEvent, type JSX } from 'react';
import type { DebugAim, DebugReport } from '../../threads/debug.ts';
import type { ListedDispatch } from '../../threads/subject.ts';
import { idText, rankOf, threadAt } from '../../verify/sanitizers/threads.ts';

const IDS = /^(?:thread\s*)?\(?\s*(\d+(?:\s*,\s*\d+){0,2})\s*\)?$/i;

/** The aim, or else a sentence on why there is no such thread. */
function threadAim(ids: number[], { index: dispatch, launch }: ListedDispatch): DebugAim | string {
  const last = launch.size.map((extent, axis) => extent * launch.workgroups[axis]! - 1);
  if (ids.some((id, axis) => id > last[axis]!)) return `The last thread is ${idText(launch, last)}.`;
  return { kind: 'threads', threads: [{ dispatch, thread: threadAt(launch, ids) }] };
}

/** Takes a cell of an output, or the global id of a thread of the dispatch on show. */
export function GoTo({ report, onGo }: { report: DebugReport; onGo: (aim: DebugAim) => void }): JSX.Element | null {
  const [text, setText] = useState('');
  const { dispatches, threads } = report;
  const dispatch = dispatches.find(({ index }) => index === threads[0]?.dispatch) ?? dispatches[0];
  if (!dispatch) return null;

  function onSubmit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const ids = IDS.exec(text.trim())?.[1]!.split(',').map(Number);
    const aim = ids ? threadAim(ids, dispatch!) : { kind: 'cell' as const, cell: text };
    if (typeof aim !== 'string') {
      setText('');
      return onGo(aim);
    }
    const field = event.currentTarget.querySelector('input')!;
    field.setCustomValidity(aim);
    field.reportValidity();
  }

  return (
    <form className="picker end" onSubmit={onSubmit}>
      <span aria-hidden>Go to</span>
      <input
        className="field"
        aria-label="Go to a cell or a thread"
        title={`A cell, such as ${report.cell?.name ?? 'out[3]'}, or a thread’s global id, such as ${['3', '3, 1', '3, 1, 0'][rankOf(dispatch.launch) - 1]}`}
        placeholder={'cell or thread'}
        required
        value={text}
        onChange={({ target }) => {
          target.setCustomValidity('');
          setText(target.value);
        }}
      />
    </form>
  );
}
