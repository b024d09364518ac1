import './threads.css';
import { dequal } from 'dequal/lite';
import { useState, type JSX } from 'react';
import { formatNumber } from '../../base/count.ts';
import type { Aim } from '../../gpu/follow.ts';
import type { Trace } from '../../threads/trace.ts';
import { unravel } from '../../verify/sanitizers/threads.ts';
import { useShown } from '../lowered/side.ts';
import { SidePickers } from '../lowered/SidePickers.tsx';
import { ProblemList } from '../problems/ProblemList.tsx';
import { trust } from '../session/runs.ts';
import { update, useSession } from '../session/store.ts';
import { useJob } from '../session/useJob.ts';
import { Picker } from '../ui/Picker.tsx';
import { Message } from '../ui/text.tsx';
import { singleSelectionOf } from '../worker/outline.ts';
import { Explorer } from './Explorer.tsx';

/** A list of more would be slow to draw, and no way to choose. */
const MOST_LISTED = 256;

interface Props {
  trace: Trace;
  /** As asked for, which the trace may not be of yet. */
  workgroup: number;
  onPick: (workgroup: number) => void;
}

/** Says why only one workgroup is recorded, and chooses which. */
function OneWorkgroup({ trace: { launch, excess }, workgroup, onPick }: Props): JSX.Element {
  const { workgroups } = launch;
  const [across, down, deep] = workgroups as [number, number, number];
  const ids: number[] = unravel(Math.min(workgroup, across * down * deep - 1), workgroups);
  function move(axis: number, to: number): void {
    const [x, y, z] = ids.with(axis, Math.max(0, Math.min(Math.floor(to) || 0, workgroups[axis]! - 1)));
    onPick(x! + across * (y! + down * z!));
  }
  return (
    <div className="toolbar thread-excess">
      <p>{excess} So one workgroup is recorded. To see all, choose a smaller case.</p>
      {workgroups.map(
        (count, axis) =>
          count > 1 && (
            <label key={axis} className="picker">
              <span>Workgroup {'xyz'[axis]}</span>
              <input
                className="field"
                type="number"
                min={0}
                max={count - 1}
                value={ids[axis]}
                onChange={({ target }) => move(axis, target.valueAsNumber)}
              />
              <span>of {formatNumber(count)}</span>
            </label>
          ),
      )}
    </div>
  );
}

export default function ThreadsPanel(): JSX.Element {
  const kernels = useSession(({ outline }) => outline?.kernels);
  const choice = useSession(({ choice }) => choice);
  const runHeldReason = useSession(({ heldReason }) => heldReason);
  const shown = useShown(useSession(({ sides }) => sides.main));
  const { variant, set } = shown;
  const selection = { ...singleSelectionOf(kernels ?? [], choice), variant: variant?.name, set };
  const subject = [selection.kernel, selection.variant, selection.case].join('\n');
  const [aimed, setAimed] = useState<Partial<Aim> & { subject?: string }>({});
  const { dispatch, workgroup = 0 } = aimed.subject === subject ? aimed : {};
  const job = useJob(variant ? { kind: 'threads', selection, dispatch, workgroup } : null, { live: true });
  const { data: report, answered, stale } = job;
  const busy = job.progress !== null;
  // The last recording that worked stays on show through a typing mistake.
  const [worked, setWorked] = useState<Pick<typeof job, 'data' | 'answered'>>();
  if (report?.outcome.ok && report !== worked?.data) setWorked({ data: report, answered });
  const outcome = dequal(worked?.answered, answered) ? worked?.data?.outcome : undefined;
  const recorded = outcome?.ok ? outcome.value : null;

  function record(): void {
    trust();
    job.start();
  }

  if (!variant)
    return <p className="empty">{kernels ? 'There is no variant to record. See Problems.' : 'Starting…'}</p>;
  const dispatches = report?.dispatches ?? [];
  const position = Math.max(
    0,
    dispatches.findIndex(({ index }) => index === (dispatch ?? report?.dispatch)),
  );
  const from = Math.max(0, position - MOST_LISTED / 2);
  const diagnostics = !stale && report?.outcome.ok === false ? report.outcome.diagnostics : [];
  const untrusted = job.ending?.status === 'untrusted' ? job.ending.reason : null;
  const heldReason = busy ? null : (runHeldReason ?? untrusted ?? (stale ? null : report?.untrusted));
  const outdated = stale || diagnostics.length > 0;
  const idle =
    heldReason || diagnostics.length > 0 ? '' : stale ? 'Not recorded yet' : 'It launches no threads on this case';
  return (
    <div className="scroll thread-panel">
      <div className="toolbar">
        <SidePickers shown={shown} onPick={(main) => update('sides', { main })} />
        {dispatches.length > 1 && (
          <Picker
            label="Dispatch"
            options={dispatches.slice(from, from + MOST_LISTED)}
            picked={dispatches[position]!}
            text={({ index, label }) => `${index}: ${label}`}
            onPick={({ index }) => setAimed({ subject, dispatch: index })}
          />
        )}
        <span className="end picker">
          <span>{busy ? 'Recording…' : !recorded ? idle : outdated && 'Out of date'}</span>
          <button className="button thread-record" onClick={busy ? job.stop : record}>
            {busy ? 'Stop' : 'Record'}
          </button>
        </span>
      </div>
      {heldReason && (
        <p className="empty">
          <b>This project waits for you.</b> <Message text={heldReason} /> If someone else wrote it, read it before you
          press Record.
        </p>
      )}
      {diagnostics.length > 0 && (
        <div className="thread-problems">
          <ProblemList diagnostics={diagnostics} />
        </div>
      )}
      {recorded?.trace.excess && (
        <OneWorkgroup
          trace={recorded.trace}
          workgroup={workgroup}
          onPick={(to) => setAimed({ subject, dispatch, workgroup: to })}
        />
      )}
      {recorded && <Explorer key={subject} {...recorded} stale={outdated} />}
    </div>
  );
}
