import type { Decision } from '../tune/types.ts';

/** The winner of a decision, with all that it needs already on the device. */
export interface Executable<Inputs, Output> {
  execute(inputs: Inputs): Output;
  /** Times it against the baseline for `pairs` pairs, and tells the cache. True if that bans it. */
  review(pairs: number): Promise<boolean>;
  dispose(): void;
}

/** A set of candidates and a workload, selected once. Executing it looks up, compiles and allocates nothing. */
export class PreparedOperation<Key, Inputs, Output> {
  private state: 'ready' | 'banned' | 'disposed' = 'ready';

  constructor(
    readonly key: Key,
    readonly decision: Decision,
    private readonly executable: Executable<Inputs, Output>,
    private readonly banWindow: number,
  ) {}

  /** It is still right, and still runs. Preparing it again tunes the key without it. */
  get banned(): boolean {
    return this.state === 'banned';
  }

  execute(inputs: Inputs): Output {
    return this.alive().execute(inputs);
  }

  /** Checks that the winner has not fallen behind the baseline. True if it is banned. */
  async review(pairs = this.banWindow): Promise<boolean> {
    if ((await this.alive().review(pairs)) && this.state === 'ready') this.state = 'banned';
    return this.banned;
  }

  dispose(): void {
    if (this.state !== 'disposed') this.executable.dispose();
    this.state = 'disposed';
  }

  private alive(): Executable<Inputs, Output> {
    if (this.state === 'disposed') throw new Error('This prepared operation was disposed of.');
    return this.executable;
  }
}
