import './play.css';
import { Bug, Pause, Play, RotateCcw, StepForward } from 'lucide-react';
import { useEffect, useState, type JSX } from 'react';
import { createPortal } from 'react-dom';
import { formatNumber } from '../../base/count.ts';
import type { PlayStatus, Selection } from '../../index.ts';
import { formatTime } from '../../verify/format.ts';
import Sliders from '../inputs/Sliders.tsx';
import { ProblemList } from '../problems/ProblemList.tsx';
import { showPanel } from '../session/page.ts';
import { DEBOUNCE_MS, update, useSession, type Session } from '../session/store.ts';
import { chosenRow, chosenVariant, variantsOf } from '../session/variant.ts';
import { EMBEDDED } from '../share/link-state.ts';
import { singleSelectionOf } from '../worker/outline.ts';
import { debugPixel, loadPlayer, sendCommand } from './control.ts';
import { Stage } from './Stage.tsx';
import { usePlayedSliders } from './usePlayedSliders.ts';

interface Props {
  /** Where in the bar of Results the controls and the sliders go. */
  bar: HTMLElement | null;
}

/** As text, so that an equal one is the same. Null while the contract has no kernel. */
function selectionText(session: Session): string | null {
  const { outline, choice } = session;
  const variant = chosenVariant(session)?.name;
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

function FrameTimes({ status }: { status: PlayStatus | null }): JSX.Element {
  const playing = status?.loaded?.variant;
  return (
    <small className="frame-times clipped" title="The time of one frame, for each variant that has played">
      {Object.entries(status?.frameMs ?? {}).map(([name, ms]) => (
        <span key={name} aria-current={name === playing || undefined}>
          <span className="mono">{name}</span> {formatTime(ms * 1e6)}{' '}
        </span>
      ))}
    </small>
  );
}

function Trouble({ status: { loaded, refusal, fault } }: { status: PlayStatus }): JSX.Element | null {
  const hasKernel = useSession((session) => variantsOf(session).length > 0);
  // The rows above list the errors of the contract, and those of the chosen variant.
  const isListed = useSession((session) => chosenRow(session)?.result.verdict === 'error') || !hasKernel;
  if (!fault && !refusal && hasKernel) return null;
  const problem = fault ?? (isListed ? null : refusal);
  const kept = loaded ? 'This is the last kernel that could play.' : 'This kernel cannot play yet.';
  return (
    <div className="play-trouble">
      <p>{fault ? 'Playing has stopped. Reset starts it afresh.' : kept}</p>
      {problem && <ProblemList diagnostics={[problem]} />}
    </div>
  );
}

function Player({ bar }: Props): JSX.Element {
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
  function setPlaying(wanted: boolean): void {
    update('play', { wanted });
    showPanel('Results');
  }
  function step(): void {
    setPlaying(false);
    sendCommand({ kind: 'play', playing: false });
    sendCommand({ kind: 'step' });
  }
  const controls = (
    <>
      <div className="play-controls" role="group" aria-label="Play controls">
        <button className="button" disabled={fault !== null} onClick={() => setPlaying(!playing)}>
          {playing ? <Pause /> : <Play />}
          <span>{playing ? 'Pause' : 'Play'}</span>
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
        {!EMBEDDED && (
          <button
            className="button icon"
            aria-label="Debug frame"
            title="Debug a paused frame, or click any pixel of it"
            disabled={!debugs}
            onClick={() => void debugPixel(0.5, 0.5)}
          >
            <Bug />
          </button>
        )}
      </div>
      <Sliders played={{ sliders: loaded?.sliders ?? [], held, turn }} />
    </>
  );
  return (
    <section className="view play" aria-label="Player" data-frame={loaded ? frame : undefined}>
      {bar && createPortal(controls, bar)}
      <div className="view-bar">
        <FrameTimes status={status} />
        <small className="play-count">{waitsFor ? `Waits for the ${waitsFor}` : `Frame ${formatNumber(frame)}`}</small>
      </div>
      <div className="view-body">
        {status && <Trouble status={status} />}
        <div className="stage-room">
          <Stage
            loaded={loaded}
            onStatus={setStatus}
            onSeen={setSeen}
            onPick={debugs && loaded.picture.points === null ? (x, y) => void debugPixel(x, y) : undefined}
          />
        </div>
      </div>
    </section>
  );
}

export default function PlayView({ bar }: Props): JSX.Element {
  return <Player key={useSession(({ id, play }) => `${id} ${play.restarts}`)} bar={bar} />;
}
