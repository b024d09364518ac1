import './threads.css';
import { dequal } from 'dequal/lite';
import { useState, type JSX } from 'react';
import type { Aim } from '../../gpu/follow.ts';
import { useShown } from '../lowered/side.ts';
import { SidePickers } from '../lowered/SidePickers.tsx';
import { ProblemList } from '../problems/ProblemList.tsx';
import { NoWebGpu } from '../results/NoWebGpu.tsx';
import { usePage } from '../session/page.ts';
import { trust } from '../session/runs.ts';
import { update, useSession } from '../session/store.ts';
import { useJob } from '../session/useJob.ts';
import { Picker } from '../ui/Picker.tsx';
import { Message } from '../ui/text.tsx';
import { singleSelectionOf } from '../worker/outline.ts';
import { Explorer } from './Explorer.tsx';
import { OneWorkgroup } from './OneWorkgroup.tsx';

/** A list of more would be slow to draw, and no way to choose. */
const MOST_LISTED = 256;

function Threads(): JSX.Element {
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
        <SidePickers label="Variant" shown={shown} onPick={(main) => update('sides', { main })} />
        {dispatches.length > 1 && (
          <Picker
            label="Dispatch"
            options={dispatches
              .slice(from, from + MOST_LISTED)
              .map(({ index, label }) => ({ text: `${index}: ${label}`, value: index }))}
            picked={position - from}
            onPick={(dispatch) => setAimed({ subject, dispatch })}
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

export default function ThreadsPanel(): JSX.Element {
  const adapter = usePage(({ adapter }) => adapter);
  if (adapter !== null) return <Threads />;
  return (
    <div className="callout">
      <NoWebGpu />
    </div>
  );
}
