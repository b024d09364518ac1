// The worker's end of the player. A call that comes while the player's code loads waits for it, in order.
import type { Engine, PlayCommand, Player, PlayStatus, Project, Selection, Snapshot } from '../../index.ts';

/** A tab that has just been hidden gets no animation frame, and whatever waits for that one must not wait for ever. */
const LONGEST_TICK_MS = 100;

function tick(): Promise<unknown> {
  return new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, LONGEST_TICK_MS);
  });
}

export class PlayerEnd {
  private player: Promise<Player> | undefined;
  private onStatus: (status: PlayStatus) => unknown = () => undefined;

  constructor(private readonly engine: Engine) {}

  async attach(canvas: OffscreenCanvas, onStatus: (status: PlayStatus) => unknown): Promise<void> {
    this.onStatus = onStatus;
    this.player ??= this.engine.openPlayer({ tick, onStatus: (status) => void this.onStatus(status) });
    await (await this.player).attach(canvas);
  }

  async load(project: Project, selection: Selection, trusted: boolean): Promise<void> {
    await (await this.player)?.load({ project, selection, trusted });
  }

  async command(command: PlayCommand): Promise<void> {
    await (await this.player)?.command(command);
  }

  async snapshot(x: number, y: number): Promise<Snapshot | undefined> {
    return (await this.player)?.snapshot(x, y);
  }

  async close(): Promise<void> {
    const { player } = this;
    this.player = undefined;
    this.onStatus = () => undefined;
    await (await player)?.close();
  }
}
