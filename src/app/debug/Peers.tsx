import type { JSX } from 'react';
import { dataText, mapScalars, flatScalars } from '../../threads/data.ts';
import { stepPath, type Followed, type ThreadStep, type ThreadAim } from '../../threads/steps.ts';
import { sentence } from '../../verify/sanitizers/findings.ts';
import { threadText } from '../../verify/sanitizers/threads.ts';
import { NumberGrid, shortText, type NumberCell } from './NumberGrid.tsx';

/** A workgroup of one dimension is wrapped at this many threads. */
const WRAP = 8;
/** Of a longer value, a cell shows only the first scalars. */
const MOST_SCALARS = 4;

/** Whether the table has too many columns to stand beside another. */
export function hasWideRows({ size: [width, height, depth] }: Followed['launch']): boolean {
  return width! > WRAP && height! * depth! > 1;
}

interface Props {
  thread: Followed;
  step: ThreadStep;
  onFollow: (aim: ThreadAim) => void;
}

/** One step's value in every thread of the workgroup, by local id. */
export function Peers({ thread: { dispatch, thread, launch }, step, onFollow }: Props): JSX.Element | null {
  const { peers, site, value } = step;
  if (!peers) return null;
  const { reached, scalars } = peers;
  const [width, height] = launch.size as [number, number];
  const lanes = reached.length;
  const own = thread % lanes;
  const flat = width === lanes;
  const columns = flat ? Math.min(WRAP, lanes) : width;

  function cellAt(lane: number): NumberCell {
    const peer = thread - own + lane;
    const name = sentence(threadText(launch, peer));
    const pick = (): void =>
      onFollow({ dispatch, thread: peer, moment: reached[lane] ? { kind: 'path', path: stepPath(step) } : undefined });
    if (!reached[lane]) return { text: '–', title: `${name} does not take this step`, look: 'blank', pick };
    let at = lane * (scalars.length / lanes);
    const data = mapScalars(value!, (scalar) => (typeof scalar === 'boolean' ? scalars[at++] === 1 : scalars[at++]!));
    const parts = flatScalars(data);
    const text = parts.slice(0, MOST_SCALARS).map(shortText).join(',') + (parts.length > MOST_SCALARS ? '…' : '');
    return { text, title: `${name}: ${dataText(data, site.type, 200)}`, current: lane === own, pick };
  }

  function rowLabel(row: number): string {
    if (flat) return String(row * columns);
    return lanes > width * height ? `${row % height},${Math.floor(row / height)}` : String(row);
  }

  const what =
    site.kind === 'condition' ? 'The test' : site.kind === 'return' ? 'The result' : <code>{site.name}</code>;
  return (
    <section className="debug-peers">
      <h2>
        {what} at line {site.span.line}, across the workgroup
      </h2>
      <NumberGrid label="Across the workgroup" {...{ columns, rowLabel, cellAt }} cells={lanes} around={own} />
      <small>Click a value to follow its thread.{reached.includes(0) && ' A dash did not take this step.'}</small>
    </section>
  );
}
