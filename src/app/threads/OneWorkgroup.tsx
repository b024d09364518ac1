import type { JSX } from 'react';
import { formatNumber } from '../../base/count.ts';
import type { Trace } from '../../threads/trace.ts';
import { unravel } from '../../verify/sanitizers/threads.ts';

interface Props {
  trace: Trace;
  /** As asked for, which the trace may not be of yet. */
  workgroup: number;
  onPick: (workgroup: number) => void;
}

/** Says why only one workgroup is recorded, and chooses which. */
export function OneWorkgroup({ trace: { launch, excess }, workgroup, onPick }: Props): JSX.Element {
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
