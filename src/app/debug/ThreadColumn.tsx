import { useMemo, type JSX } from 'react';
import { formatNumber } from '../../base/count.ts';
import { loopsAt, stepAt, type Destination, type Loop } from '../../threads/stepping.ts';
import type { Followed, ThreadAim } from '../../threads/steps.ts';
import type { ListedDispatch } from '../../threads/subject.ts';
import { sentence } from '../../verify/sanitizers/findings.ts';
import { threadText } from '../../verify/sanitizers/threads.ts';
import { ProblemList } from '../problems/ProblemList.tsx';
import { StepCard } from './StepCard.tsx';

function LoopSlider({ loop, onMove }: { loop: Loop; onMove: (to: Destination) => void }): JSX.Element {
  const { span, current, positions } = loop;
  const iterations = [...positions.keys()];
  const last = iterations.at(-1)!;
  return (
    <label className="debug-slider">
      <span>Loop at line {span.line}</span>
      <input
        type="range"
        aria-label={`Iteration of the loop at line ${span.line}`}
        min={iterations[0]! + 1}
        max={last + 1}
        value={current.iteration + 1}
        onChange={({ target }) => onMove(positions.get(target.valueAsNumber - 1) ?? null)}
      />
      <span>
        {formatNumber(current.iteration + 1)} of {formatNumber(last + 1)}
        {loop.cut && '+'}
      </span>
    </label>
  );
}

interface Props {
  thread: Followed;
  position: number;
  dispatches: ListedDispatch[];
  /** Where there are two threads: whether the commands move this one. */
  active?: boolean;
  onMove: (to: Destination) => void;
  onFollow: (aim: ThreadAim) => void;
}

/** Which thread it is, where it is in its steps and loops, and what it does there. */
export function ThreadColumn({ thread, position, dispatches, active, onMove, onFollow }: Props): JSX.Element {
  const { launch, dispatch, count, steps, stopped } = thread;
  const step = steps[position]!;
  const loops = useMemo(() => loopsAt(thread, position), [thread, position]);
  const name = sentence(threadText(launch, thread.thread));
  const { label } = dispatches.find(({ index }) => index === dispatch)!;
  return (
    <section className="debug-thread" aria-label={name} data-active={active}>
      <h2>
        {active === undefined ? (
          name
        ) : (
          <label>
            <input type="radio" name="debug-thread" checked={active} onChange={() => onMove(position)} /> {name}
          </label>
        )}{' '}
        {dispatches.length > 1 && (
          <small>
            in dispatch {dispatch}, <code>{label}</code>
          </small>
        )}
      </h2>
      <label className="debug-slider">
        <span>Step</span>
        <input
          type="range"
          aria-label="Step"
          min={1}
          max={count}
          value={step.index + 1}
          onChange={({ target }) => onMove(stepAt(thread, target.valueAsNumber - 1))}
        />
        <span>
          {formatNumber(step.index + 1)} of {formatNumber(count)}
        </span>
      </label>
      {loops.map((loop) => (
        <LoopSlider key={`${loop.current.depth} ${loop.span.line} ${loop.span.column}`} loop={loop} onMove={onMove} />
      ))}
      <StepCard thread={thread} position={position} onMove={onMove} onFollow={onFollow} />
      <ProblemList diagnostics={stopped} />
    </section>
  );
}
