import '../inputs/inputs.css';
import './play.css';
import { Bug, Pause, Play, RotateCcw, StepForward } from 'lucide-react';
import { useEffect, useState, type JSX } from 'react';
import { formatNumber } from '../../base/count.ts';
import type { PlayStatus, Selection } from '../../index.ts';
import { formatTime } from '../../verify/format.ts';
import { SliderRow } from '../inputs/SliderRow.tsx';
import { variantOf, variantsOf } from '../lowered/side.ts';
import { ProblemList } from '../problems/ProblemList.tsx';
import { DEBOUNCE_MS, update, useSession, type Session } from '../session/store.ts';
import { EMBEDDED } from '../share/link-state.ts';
import { singleSelectionOf } from '../worker/outline.ts';
import { debugPixel, loadPlayer, playVariant, sendCommand } from './control.ts';
import { Stage } from './Stage.tsx';
import { usePlayedSliders } from './usePlayedSliders.ts';

/** As text, so that an equal one is the same. Null while the contract has no kernel. */
function selectionText(session: Session): string | null {
  const { outline, choice, sides, file } = session;
  const variant = variantOf(variantsOf(session), sides.main, file)?.name;
  return variant ? JSON.stringify({ ...singleSelectionOf(outline!.kernels, choice), variant }) : null;
}

/** Has the player load each new text and choice, unless a job that the visitor asked for has the device. */
function useLoading(busy: boolean, onLoaded: () => void): void {
  const project = useSession(({ project }) => project);
  const trusted = useSession(({ trusted }) => trusted);
  const moving = useSession(({ sliders }) => sliders.moving);
  const selection = useSession(selectionText);
  useEffect(() => {
    if (selection === null || busy) return;
    let isLatest = true;
    const load = (): void => void loadPlayer(JSON.parse(selection) as Selection).then(() => isLatest && onLoaded());
    const timer = setTimeout(load, useSession.getState().phase === 'waiting' ? DEBOUNCE_MS : 0);
    return () => {
      isLatest = false;
      clearTimeout(timer);
    };
  }, [project, trusted, moving, selection, busy, onLoaded]);
}

function Variants({ status }: { status: PlayStatus | null }): JSX.Element {
  const variants = useSession(variantsOf);
  const times = new Map(Object.entries(status?.frameMs ?? {}));
  return (
    <div className="play-variants" role="group" aria-label="Variant that plays, with its time for a frame">
      {variants.map(({ name }) => (
        <button
          key={name}
          className="button"
          aria-pressed={name === status?.loaded?.variant}
          onClick={() => playVariant(name)}
        >
          <span className="mono">{name}</span>
          {times.has(name) && <small>{formatTime(times.get(name)! * 1e6)}</small>}
        </button>
      ))}
    </div>
  );
}

function Trouble({ status: { loaded, refusal, fault } }: { status: PlayStatus }): JSX.Element | null {
  // Results lists the errors of a contract that has no kernel.
  const hasKernel = useSession((session) => variantsOf(session).length > 0);
  const problem = fault ?? (hasKernel ? refusal : null);
  if (!problem && hasKernel) return null;
  const kept = loaded ? 'This is the last kernel that could play.' : 'This kernel cannot play yet.';
  return (
    <div className="play-trouble">
      <p>{fault ? 'Playing has stopped. Reset starts it afresh.' : kept}</p>
      {problem && <ProblemList diagnostics={[problem]} />}
    </div>
  );
}

function Player(): JSX.Element {
  const [status, setStatus] = useState<PlayStatus | null>(null);
  const [seen, setSeen] = useState(false);
  const [calm] = useState(() => matchMedia('(prefers-reduced-motion: reduce)').matches);
  const wanted = useSession(({ play }) => play.wanted ?? !calm);
  const job = useSession(({ job }) => (job && !job.live && job.name !== 'run' ? job.name : null));
  const { held, turn, release } = usePlayedSliders();
  useLoading(job !== null, release);

  const { loaded = null, frame = 0, fault = null, yielding = false } = status ?? {};
  const playing = wanted && !fault;
  const runs = playing && seen && job === null;
  useEffect(() => {
    if (!runs) return;
    sendCommand({ kind: 'play', playing: true });
    return () => sendCommand({ kind: 'play', playing: false });
  }, [runs]);

  const idle = !loaded || job !== null;
  const debugs = !playing && !idle && !EMBEDDED;
  const waitsFor = playing && (job ?? (yielding && 'timing'));
  function step(): void {
    update('play', { wanted: false });
    sendCommand({ kind: 'play', playing: false });
    sendCommand({ kind: 'step' });
  }
  return (
    <section className="play" aria-label="Player" data-frame={loaded ? frame : undefined}>
      <div className="play-controls">
        <button className="button" disabled={fault !== null} onClick={() => update('play', { wanted: !playing })}>
          {playing ? <Pause /> : <Play />}
          {playing ? 'Pause' : 'Play'}
        </button>
        <button
          className="button icon"
          aria-label="Step"
          title="Step one frame"
          disabled={idle || !!fault}
          data-repeats
          onClick={step}
        >
          <StepForward />
        </button>
        <button
          className="button icon"
          aria-label="Reset"
          title="Reset to the case's data"
          disabled={idle && fault?.code !== 'device-lost'}
          onClick={() => sendCommand({ kind: 'reset' })}
        >
          <RotateCcw />
        </button>
        {debugs && (
          <button className="button" title="Or click any pixel" onClick={() => void debugPixel(0.5, 0.5)}>
            <Bug />
            Debug frame
          </button>
        )}
        <Variants status={status} />
        <small className="play-count">{waitsFor ? `Waits for the ${waitsFor}` : `Frame ${formatNumber(frame)}`}</small>
      </div>
      <Stage
        loaded={loaded}
        onStatus={setStatus}
        onSeen={setSeen}
        onPick={debugs && loaded.picture.points === null ? (x, y) => void debugPixel(x, y) : undefined}
      />
      {loaded && loaded.sliders.length > 0 && (
        <ul className="sliders">
          {loaded.sliders.map((slider) => (
            <SliderRow
              key={slider.name}
              {...slider}
              value={Object.hasOwn(held, slider.name) ? held[slider.name]! : slider.value}
              onTurn={turn}
            />
          ))}
        </ul>
      )}
      {status && <Trouble status={status} />}
    </section>
  );
}

export default function PlayView(): JSX.Element {
  return <Player key={useSession(({ id, play }) => `${id} ${play.restarts}`)} />;
}
