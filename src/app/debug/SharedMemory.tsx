import { useState, type JSX } from 'react';
import type { Variable } from '../../simulator/sites.ts';
import { workgroupArray } from '../../threads/arrays.ts';
import { dataIn, dataText, scalarTypeAt, viewOf } from '../../threads/data.ts';
import type { Followed, MemorySnapshot, ThreadStep, ThreadAim } from '../../threads/steps.ts';
import { threadText } from '../../verify/sanitizers/threads.ts';
import { arrayBoard, cellText, rowLabel } from '../threads/board.ts';
import { SourceLink } from '../ui/text.tsx';
import { NumberGrid, shortText, type NumberCell } from './NumberGrid.tsx';

/** A flat array that is no tile is wrapped at this many numbers. */
const WRAP = 8;

interface Props {
  thread: Followed;
  step: ThreadStep;
  onFollow: (aim: ThreadAim) => void;
}

function Contents({
  variable,
  snapshot,
  ...props
}: Props & { variable: Variable; snapshot: MemorySnapshot }): JSX.Element {
  const { dispatch, launch } = props.thread;
  const { name, type, start } = variable;
  const { memory, phases, threads, writes } = snapshot;
  const array = workgroupArray(variable);
  const board = arrayBoard(array, launch.size, WRAP);
  const touched = props.step.touches.flatMap(({ shared }) => (shared ? [shared] : []));
  const byteOf = (cell: number): number => start + board.addressAt(cell) * array.elementBytes;

  function cellAt(cell: number): NumberCell {
    const byte = byteOf(cell);
    const scalar = scalarTypeAt(type, byte - start);
    if (!scalar) return { text: '', title: 'Padding, or the rest of the number before', look: 'blank' };
    const value = dataIn(viewOf(memory), byte, scalar) as number | boolean;
    const is = `${cellText(board, cell).replaceAll('`', '')} = ${dataText(value, scalar)}`;
    const common = { text: shortText(value), current: touched.some(([from, to]) => byte >= from && byte < to) };
    const phase = phases[byte >>> 1]!;
    if (phase < 0) return { ...common, title: `${is}, never written`, look: 'blank' };
    const thread = threads[byte >>> 1]!;
    return {
      ...common,
      title: `${is}, stored by ${threadText(launch, thread)} in phase ${phase + 1}`,
      look: phase === snapshot.phase ? 'fresh' : undefined,
      pick: () => props.onFollow({ dispatch, thread, moment: { kind: 'write', index: writes[byte >>> 1]! } }),
    };
  }

  const [first] = touched.find(([from]) => from >= start && from <= byteOf(board.cells - 1)) ?? [start];
  return (
    <figure>
      <figcaption className="mono">
        <b>{name}</b>
      </figcaption>
      <NumberGrid
        label={name}
        cells={board.cells}
        columns={board.columns}
        rowLabel={(row) => rowLabel(board, row)}
        cellAt={cellAt}
        around={board.cellAt((first - start) / array.elementBytes)}
      />
    </figure>
  );
}

/** The numbers in workgroup memory at the end of a phase: that of the step, until the visitor picks another. */
export function SharedMemory(props: Props): JSX.Element | null {
  const { thread, step } = props;
  const { variables, snapshots } = thread;
  const [picked, setPicked] = useState<{ step: ThreadStep; phase: number }>();
  const phase = picked?.step === step ? picked.phase : step.phase;
  const snapshot = snapshots.find((one) => one.phase === phase) ?? snapshots.at(-1);
  if (!snapshot) return null;
  return (
    <section className="debug-memory" aria-label="Workgroup memory">
      <h2>Workgroup memory{snapshots.length === 1 && ` after phase ${snapshot.phase + 1}`}</h2>
      <div className="debug-slider" hidden={snapshots.length === 1}>
        <span>After phase</span>
        <input
          type="range"
          aria-label="Phase of workgroup memory"
          min={snapshots[0]!.phase + 1}
          max={snapshots.at(-1)!.phase + 1}
          value={snapshot.phase + 1}
          onChange={({ target }) => setPicked({ step, phase: target.valueAsNumber - 1 })}
        />
        <span>
          {snapshot.phase + 1}, at {snapshot.barrier ? <SourceLink at={snapshot.barrier} /> : 'the end'}
        </span>
      </div>
      <div className="debug-arrays">
        {variables.map((variable) => (
          <Contents key={variable.start} variable={variable} snapshot={snapshot} {...props} />
        ))}
      </div>
      <small>
        A bold number was stored in this phase, and a grey one never. This step touches the boxed ones. Click a number
        to go to its store.
      </small>
    </section>
  );
}
