import './threads.css';
import { dequal } from 'dequal/lite';
import { useState, type JSX, type ReactNode } from 'react';
import { formatNumber } from '../../base/count.ts';
import type { Aim } from '../../threads/collect.ts';
import type { DebugAim } from '../../threads/debug.ts';
import type { SubjectRequest } from '../../threads/subject.ts';
import type { Trace } from '../../threads/trace.ts';
import { unravel } from '../../verify/sanitizers/threads.ts';
import { Recording } from '../debug/Recording.tsx';
import { useJob } from '../session/useJob.ts';
import { Picker } from '../ui/Picker.tsx';
import { Explorer } from './Explorer.tsx';

/** A list of more would be slow to draw, and no way to choose. */
const MOST_LISTED = 256;

interface WorkgroupProps {
  trace: Trace;
  /** As asked for, which the trace may not be of yet. */
  workgroup: number;
  onPick: (workgroup: number) => void;
}

/** Says why only one workgroup is recorded, and chooses which. */
function OneWorkgroup({ trace: { launch, excess }, workgroup, onPick }: WorkgroupProps): JSX.Element {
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

interface Props {
  request: SubjectRequest;
  pickers: ReactNode;
  onFollow: (aim: DebugAim) => void;
}

/** Every read and write of one dispatch. */
export function AllThreads({ request, pickers, onFollow }: Props): JSX.Element {
  const { selection, generated } = request;
  const subject = [selection.kernel, selection.variant, generated?.name ?? selection.case].join('\n');
  const [aimed, setAimed] = useState<Partial<Aim> & { subject?: string }>({});
  const { dispatch, workgroup = 0 } = aimed.subject === subject ? aimed : {};
  const job = useJob({ kind: 'threads', ...request, dispatch, workgroup }, { live: true });
  const { data: report, answered, stale } = job;
  // The last recording that worked stays on show through a typing mistake.
  const [worked, setWorked] = useState<Pick<typeof job, 'data' | 'answered'>>();
  if (report?.outcome.ok && report !== worked?.data) setWorked({ data: report, answered });
  const outcome = dequal(worked?.answered, answered) ? worked?.data?.outcome : undefined;
  const recorded = outcome?.ok ? outcome.value : null;

  const dispatches = report?.dispatches ?? [];
  const position = Math.max(
    0,
    dispatches.findIndex(({ index }) => index === (dispatch ?? report?.dispatch)),
  );
  const from = Math.max(0, position - MOST_LISTED / 2);
  const diagnostics = !stale && report?.outcome.ok === false ? report.outcome.diagnostics : [];
  return (
    <>
      <Recording
        job={job}
        shown={recorded !== null}
        untrusted={report?.untrusted}
        diagnostics={diagnostics}
        empty="It launches no threads on this case"
      >
        {pickers}
        {dispatches.length > 1 && (
          <Picker
            label="Dispatch"
            options={dispatches.slice(from, from + MOST_LISTED)}
            picked={dispatches[position]!}
            text={({ index, label }) => `${index}: ${label}`}
            onPick={({ index }) => setAimed({ subject, dispatch: index })}
          />
        )}
      </Recording>
      {recorded?.trace.excess && (
        <OneWorkgroup
          trace={recorded.trace}
          workgroup={workgroup}
          onPick={(to) => setAimed({ subject, dispatch, workgroup: to })}
        />
      )}
      {recorded && <Explorer key={subject} {...recorded} stale={stale || diagnostics.length > 0} onFollow={onFollow} />}
    </>
  );
}
