// The page's end of the player, which lives in the worker and keeps its state while another panel is shown.
import { proxy, transfer } from 'comlink';
import type { PlayCommand, PlayStatus, Selection } from '../../index.ts';
import { startDebugging } from '../debug/control.ts';
import { causeOf, notify } from '../session/page.ts';
import { core } from '../session/scheduler.ts';
import { update, useSession, watchSession } from '../session/store.ts';

export interface Playing {
  /** What the visitor last asked for. Null before that, when it plays unless they prefer reduced motion. */
  wanted: boolean | null;
  /** The worker has a player for this project. */
  opened: boolean;
  /** Counts the times that a new worker has needed a new canvas. */
  restarts: number;
}

let attachedTo: ReturnType<typeof core> | undefined;

function reportFault(thrown: unknown): void {
  notify({ key: 'play', tone: 'error', text: `Playing ended on a fault in Assay itself (${causeOf(thrown)}).` });
}

watchSession({
  onOpen() {
    attachedTo?.closePlayer().catch(reportFault);
    attachedTo = undefined;
  },
  onChange({ job }, before) {
    // Only a job finds that the worker has died.
    if (job?.id === before.job?.id || !attachedTo || attachedTo === core()) return;
    attachedTo = undefined;
    update('play', ({ restarts }) => ({ restarts: restarts + 1 }));
  },
});

export function attachCanvas(canvas: HTMLCanvasElement, onStatus: (status: PlayStatus) => void): void {
  const offscreen = canvas.transferControlToOffscreen();
  attachedTo = core();
  attachedTo.attachPlayer(transfer(offscreen, [offscreen]), proxy(onStatus)).catch(reportFault);
  update('play', { opened: true });
}

export function loadPlayer(selection: Selection): Promise<void> {
  return core().loadPlayer(selection, useSession.getState().trusted).catch(reportFault);
}

export function sendCommand(command: PlayCommand): void {
  attachedTo?.commandPlayer(command).catch(reportFault);
}

/** Opens the debugger on the frame on show, at the pixel at `x` and `y`, which go from 0 to 1. */
export async function debugPixel(x: number, y: number): Promise<void> {
  const { closed } = useSession.getState();
  const snapshot = await core().snapshotOfPlayer(x, y).catch(reportFault);
  if (!snapshot || closed.aborted) return;
  const { subject, written, cell } = snapshot;
  startDebugging({ ...subject, written }, { kind: 'cell', cell });
}
