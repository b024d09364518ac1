import { useEffect, useRef, useState, type JSX, type ReactNode } from 'react';
import type { DebugAim, DebugReport } from '../../threads/debug.ts';
import { destinationOf, type StepCommand, type Destination } from '../../threads/stepping.ts';
import type { Followed, ThreadAim } from '../../threads/steps.ts';
import { lineValuesAt, variablesAt } from '../../threads/values.ts';
import { showFile } from '../session/files.ts';
import { update, useSession } from '../session/store.ts';
import { Commands } from './Commands.tsx';
import type { Visit } from './control.ts';
import { hasWideRows, Peers } from './Peers.tsx';
import { SharedMemory } from './SharedMemory.tsx';
import { ThreadColumn } from './ThreadColumn.tsx';
import { Variables } from './Variables.tsx';

/** At its moment, or where it has none, at its end. */
function firstPosition({ steps, found }: Followed): number {
  return found === null ? steps.length - 1 : found - steps[0]!.index;
}

/** Hands the thread's line and values to the editor, for as long as they are of the text as it is. */
function useMarks(threads: Followed[], positions: number[], active: number, { stale, edited }: Props): void {
  const position = positions[active]!;
  const step = stale ? undefined : threads[active]!.steps[position];
  const other = threads[1 - active]?.steps[positions[1 - active]!]?.site.span ?? null;
  useEffect(() => {
    if (!step) return;
    const current = step.site.span;
    if (!edited && useSession.getState().project.has(current.file)) showFile(current.file);
    update('debug', { marks: { current, other, lines: lineValuesAt(threads[active]!, position), reveal: !edited } });
    return () => update('debug', { marks: null });
  }, [threads, active, position, step, other, edited]);
}

interface Props {
  /** Has one thread or two. */
  report: DebugReport;
  visit: Visit;
  stale: boolean;
  /** The text has changed since the visitor last moved. */
  edited: boolean;
  onVisit: (visit: Visit) => void;
  onGo: (aim: DebugAim) => void;
  /** What stands beside the commands. */
  children: ReactNode;
}

export function Stepper(props: Props): JSX.Element {
  const { report, visit, stale, onVisit, onGo, children } = props;
  const project = useSession(({ project }) => project);
  const breakpoints = useSession(({ debug }) => debug.breakpoints);
  const [watched, setWatched] = useState<string | null>(null);
  const { threads, dispatches, conditions } = report;
  const { positions, active } =
    visit.stepped?.project === project && !stale ? visit.stepped : { positions: threads.map(firstPosition), active: 0 };
  const scroller = useRef<HTMLDivElement>(null);
  // A number far down may have led here, and the new thread's step is at the top.
  useEffect(() => void scroller.current?.scrollTo(0, 0), [visit.aim]);
  useEffect(() => {
    // The link that was pressed has gone with its step.
    if (document.activeElement === document.body) scroller.current?.focus({ preventScroll: true });
  }, [threads, visit]);
  useMarks(threads, positions, active, props);

  function move(which: number, to: Destination): void {
    if (to === null || stale) return;
    if (typeof to === 'number')
      return onVisit({ ...visit, stepped: { project, positions: positions.with(which, to), active: which } });
    // The step is not among those that are kept, so the threads are simulated again.
    const aims = threads.map(({ dispatch, thread, steps }, i): ThreadAim => {
      return { dispatch, thread, moment: i === which ? to : { kind: 'step', index: steps[positions[i]!]!.index } };
    });
    onVisit({ aim: { kind: 'threads', threads: which === 0 ? aims : aims.reverse() }, conditions });
  }

  const thread = threads[active]!;
  const position = positions[active]!;
  if (threads.some(({ steps }) => steps.length === 0)) return <p className="empty">This thread takes no steps.</p>;
  const step = thread.steps[position]!;
  const scopes = threads.map((one, i) => variablesAt(one, positions[i]!));
  const variables = scopes[active]!;
  const compared =
    variables.find(({ name }) => name === watched)?.step ??
    (step.peers && step.site.kind !== 'iteration' ? step : variables.findLast(({ step }) => step.peers)?.step);
  const follow = (aim: ThreadAim): void => onGo({ kind: 'threads', threads: [aim] });
  function watch(which: number, name: string): void {
    setWatched(name === watched && which === active ? null : name);
    if (which !== active) move(which, positions[which]!);
    requestAnimationFrame(() => scroller.current?.querySelector('.debug-peers')?.scrollIntoView({ block: 'nearest' }));
  }
  const leadsTo = (command: StepCommand): Destination => destinationOf(thread, position, command, breakpoints);
  return (
    <>
      <Commands leadsTo={leadsTo} onMove={(to) => move(active, to)}>
        {children}
      </Commands>
      <div className="scroll padded stack" ref={scroller} tabIndex={-1}>
        <div className="debug-threads">
          {threads.map((one, i) => (
            <ThreadColumn
              key={i}
              thread={one}
              position={positions[i]!}
              dispatches={dispatches}
              active={threads.length > 1 ? i === active : undefined}
              onMove={(to) => move(i, to)}
              onFollow={follow}
            />
          ))}
        </div>
        <div className="debug-values" data-wide={hasWideRows(thread.launch) || threads.length > 1 || undefined}>
          {threads.map((one, i) => (
            <Variables
              key={i}
              thread={one}
              variables={scopes[i]!}
              compared={compared}
              onWatch={(name) => watch(i, name)}
              onMove={(to) => move(i, to)}
            />
          ))}
          {compared && <Peers thread={thread} step={compared} onFollow={follow} />}
        </div>
        <SharedMemory thread={thread} step={step} onFollow={follow} />
        <small>
          F10 steps over, Shift+F10 back, and F11 into a call. Click left of a line number to set a breakpoint.
        </small>
      </div>
    </>
  );
}
