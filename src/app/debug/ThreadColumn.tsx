import { useMemo, type JSX } from 'react';
import { iterationAt, loopsAt, stepAt, type Destination } from '../../threads/stepping.ts';
import type { Followed, ThreadAim } from '../../threads/steps.ts';
import type { ListedDispatch } from '../../threads/subject.ts';
import { sentence } from '../../verify/sanitizers/findings.ts';
import { threadText } from '../../verify/sanitizers/threads.ts';
import { ProblemList } from '../problems/ProblemList.tsx';
import { Slider } from './Slider.tsx';
import { StepCard } from './StepCard.tsx';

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
      <Slider
        title="Step"
        label="Step"
        value={step.index}
        count={count}
        leadsTo={(index) => stepAt(thread, index)}
        onMove={onMove}
      />
      {loops.map((loop) => {
        const { span, current, count, cut } = loop;
        return (
          <Slider
            key={`${current.depth} ${span.line} ${span.column}`}
            title={`Loop at line ${span.line}`}
            label={`Iteration of the loop at line ${span.line}`}
            value={current.iteration}
            count={count}
            more={cut}
            leadsTo={(iteration) => iterationAt(loop, iteration)}
            onMove={onMove}
          />
        );
      })}
      <StepCard thread={thread} position={position} onMove={onMove} onFollow={onFollow} />
      <ProblemList diagnostics={stopped} />
    </section>
  );
}
