import { Footprints, ZoomIn, ZoomOut } from 'lucide-react';
import { useCallback, useDeferredValue, useMemo, useState, type JSX, type RefCallback } from 'react';
import type { DebugAim } from '../../threads/debug.ts';
import { talliesOf, type StrayCount } from '../../threads/marks.ts';
import type { SiteCost } from '../../threads/model.ts';
import type { Trace } from '../../threads/trace.ts';
import { isDebuggable } from '../debug/control.ts';
import { ProblemList } from '../problems/ProblemList.tsx';
import { Picker } from '../ui/Picker.tsx';
import { Message, SourceLink } from '../ui/text.tsx';
import { arrayBoard, threadBoard } from './board.ts';
import { Glyph } from './Cells.tsx';
import { Counts } from './Counts.tsx';
import { CELL_SIZES, fittingSize, type Room } from './fit.ts';
import { Grid } from './Grid.tsx';
import { Lines } from './Lines.tsx';
import { indicesOutside, loadOf, longestNotesOf, notesOf, straysIn } from './notes.ts';
import { Outside } from './Outside.tsx';
import { Phases } from './Phases.tsx';
import { aimAt, answerTo, firstSpot, type Answer, type Scope, type Spot } from './question.ts';
import { Strays } from './Strays.tsx';

/** The size in rem of the element that gets the ref, less `padding` on each side. Null until it is known. */
function useRoom(padding: number): [Room | null, RefCallback<HTMLElement>] {
  const [room, setRoom] = useState<Room | null>(null);
  const ref = useCallback(
    (element: HTMLElement) => {
      const observer = new ResizeObserver(() => {
        const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
        setRoom({ width: element.clientWidth / rem - 2 * padding, height: element.clientHeight / rem - padding });
      });
      observer.observe(element);
      return () => observer.disconnect();
    },
    [padding],
  );
  return [room, ref];
}

/** The answer in words, which is the legend of its marks too. */
function Readout({ answer, phase, lines }: { answer: Answer; phase: number | null; lines: number }): JSX.Element {
  const { headline, at, rows } = answer;
  return (
    <div className="thread-readout" role="status" aria-label="In question" data-lines={lines}>
      <p className="clipped">
        <b>
          <Message text={headline} />
        </b>{' '}
        {at && <SourceLink at={at} />} {phase !== null && <small>Showing phase {phase + 1} alone.</small>}
      </p>
      {rows.map(({ mark, label, text }) => (
        <p key={mark} className="clipped" title={text.replaceAll('`', '')}>
          <Glyph mark={mark} /> <span className="muted">{label}:</span> <Message text={text} />
        </p>
      ))}
    </div>
  );
}

const SCOPES: Record<Scope, string> = { thread: 'a thread', workgroup: 'a workgroup', all: 'all threads' };

interface Props {
  trace: Trace;
  costs: SiteCost[];
  stale: boolean;
  onFollow: (aim: DebugAim) => void;
}

/** One recording. What is picked outlasts a new one, as far as it still exists. */
export function Explorer({ trace, costs, stale, onFollow }: Props): JSX.Element {
  const [picked, setPicked] = useState<(Spot & { firstGroup: number }) | null>(null);
  const [pointed, setPointed] = useState<Omit<Spot, 'group'> | null>(null);
  const [scope, setScope] = useState<Scope>('thread');
  const [chosenPhase, setPhase] = useState<number | null>(null);
  const [zoom, setZoom] = useState<number | null>(null);
  const [room, scroller] = useRoom(1);

  const { arrays, groups, launch, firstGroup } = trace;
  const boards = useMemo(
    () => [...arrays.map((one) => arrayBoard(one, launch.size)), threadBoard(trace)],
    [trace, arrays, launch],
  );
  const phase = chosenPhase !== null && chosenPhase < trace.phases && trace.phases > 1 ? chosenPhase : null;
  const tallies = useMemo(() => talliesOf(trace, phase), [trace, phase]);
  const load = useMemo(() => loadOf(trace, tallies), [trace, tallies]);
  const strays = useMemo(() => straysIn(trace, phase), [trace, phase]);
  const straying = useMemo(() => new Set(strays.map((at) => trace.strays.thread[at]!)), [trace, strays]);
  const outside = useMemo(() => indicesOutside(trace, straysIn(trace, null)), [trace]);

  const exists = (spot: Omit<Spot, 'group'> | null): boolean => !!spot && spot.cell < (boards[spot.board]?.cells ?? 0);
  const first = useMemo(() => firstSpot(trace, boards), [trace, boards]);
  // Another workgroup has the same threads and memory, and other cells of the buffers.
  const left = picked?.firstGroup !== firstGroup && arrays[picked?.board ?? -1]?.space === 'storage';
  const pin = exists(picked) && picked!.group < groups.length && !left ? picked! : first;
  const pinned = useMemo(() => answerTo(trace, boards, pin, scope, phase), [trace, boards, pin, scope, phase]);
  // A cell that every workgroup writes takes a while, and the pointer need not wait for it.
  const lagging = useDeferredValue(pointed);
  const hover = pointed && exists(lagging) ? lagging : null;
  const answer = useMemo(
    () => (hover ? answerTo(trace, boards, { ...hover, group: pinned.group }, scope, phase) : pinned),
    [trace, boards, hover, pinned, scope, phase],
  );
  const spot = hover ?? pin;

  const level = zoom ?? (room ? fittingSize(boards, room) : 0);
  const marks = [...answer.footprint.arrays, answer.footprint.threads];
  const shared = arrays.some(({ space }) => space === 'workgroup');
  const notes = notesOf(trace, answer);
  const longest = useMemo(() => longestNotesOf(trace), [trace]);
  const markedOutside = useMemo(() => indicesOutside(trace, answer.footprint.strays), [trace, answer]);

  function followStray({ site, threads }: StrayCount): void {
    const moment = { kind: 'out-of-bounds', at: site.span } as const;
    onFollow({ kind: 'threads', threads: [{ ...aimAt(trace, threads[0]!), moment }] });
  }

  function pick(board: number, cell: number): void {
    setPicked({ board, cell, group: pinned.group, firstGroup });
    setPointed(null);
  }

  return (
    <div className="thread-explorer" data-stale={stale || undefined}>
      <div className="toolbar tight">
        <Picker
          label="Footprint of"
          options={Object.keys(SCOPES) as Scope[]}
          picked={scope}
          text={(scope) => SCOPES[scope]}
          onPick={(value) => {
            setScope(value);
            if (pin.board < arrays.length)
              pick(arrays.length, boards.at(-1)!.cellAt(pinned.threads?.[0] ?? pinned.group * trace.groupSize));
          }}
        />
        <Phases count={trace.phases} phase={phase} barriers={groups[pinned.group]!.barriers} onPick={setPhase} />
        <span className="end">
          <button
            className="button icon quiet"
            aria-label="Smaller cells"
            data-repeats
            onClick={() => setZoom(Math.max(0, level - 1))}
          >
            <ZoomOut />
          </button>
          <button
            className="button icon quiet"
            aria-label="Larger cells"
            data-repeats
            onClick={() => setZoom(Math.min(CELL_SIZES.length - 1, level + 1))}
          >
            <ZoomIn />
          </button>
        </span>
      </div>
      <div className="thread-answer">
        <Readout answer={answer} phase={phase} lines={trace.strays.site.length > 0 && shared ? 5 : 4} />
        <button
          className="button"
          title="Step through the thread that is kept, with its values"
          disabled={!pinned.aim}
          onClick={() => onFollow({ kind: 'threads', threads: [pinned.aim!] })}
        >
          <Footprints /> Step through
        </button>
      </div>
      <div className="scroll padded stack" ref={scroller}>
        <div className="thread-grids">
          {room &&
            boards.map((board, i) => (
              <Grid
                key={i}
                board={board}
                note={notes[i]!}
                longest={longest[i]!}
                marks={marks[i]!}
                {...(i === arrays.length && {
                  load,
                  straying,
                  chosen: (spot.board === i && answer.threads) || undefined,
                })}
                cursor={spot.board === i ? spot.cell : null}
                size={CELL_SIZES[level]!}
                width={room.width}
                onHover={(cell) =>
                  setPointed((old) =>
                    cell === null ? null : old?.board === i && old.cell === cell ? old : { board: i, cell },
                  )
                }
                onPick={(cell) => pick(i, cell)}
              >
                {outside.has(i) && <Outside indices={outside.get(i)!} marked={new Set(markedOutside.get(i))} />}
              </Grid>
            ))}
        </div>
        <small>
          Point at a cell or a thread, and click to keep it. Arrow keys move in a grid. A thread’s grey bar grows with
          its reads and writes.{straying.size > 0 && ' A cross is an access out of bounds.'}
        </small>
        <ProblemList
          diagnostics={trace.findings}
          extra={(finding) =>
            isDebuggable(finding) && (
              <button className="link" onClick={() => onFollow({ kind: 'finding', finding })}>
                Debug
              </button>
            )
          }
        />
        {strays.length > 0 && (
          <section>
            <h2>Out of bounds{phase !== null && ` in phase ${phase + 1}`}</h2>
            <Strays trace={trace} among={strays} onFollow={followStray} />
          </section>
        )}
        <section>
          <h2>Reads and writes{phase !== null && ` in phase ${phase + 1}`}</h2>
          <Counts arrays={arrays} tallies={tallies} threads={answer.threads} />
        </section>
        <section>
          <h2>A model of coalescing and bank conflicts{phase !== null && ` in phase ${phase + 1}`}</h2>
          <Lines trace={trace} costs={costs} phase={phase} stale={stale} />
        </section>
      </div>
    </div>
  );
}
