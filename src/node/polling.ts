// While anything is pending, Dawn polls from `setImmediate`, which takes a whole core from a software adapter.
import { setImmediate } from 'node:timers';

/** An iteration of the event loop that is shorter than this has only polled. */
const IDLE_NS = 50_000n;
/** A wait is made longer by at most this share of itself, so a wall clock hardly sees it. */
const SHARE = 1 / 256;
/** A system sleeps for no less. */
const SLEEP_MS = { least: 0.05, most: 1 };

/** Sleeps between the polls of a long wait. Only for a process that is Assay's own, since it holds the event loop up. */
export function sleepBetweenPolls(): void {
  const never = new Int32Array(new SharedArrayBuffer(4));
  let waitingSince = 0n;
  let last = 0n;
  const iterate = (): void => {
    const now = process.hrtime.bigint();
    if (now - last > IDLE_NS) waitingSince = now;
    const ms = (SHARE * Number(now - waitingSince)) / 1e6;
    if (ms >= SLEEP_MS.least) Atomics.wait(never, 0, 0, Math.min(ms, SLEEP_MS.most));
    last = process.hrtime.bigint();
    setImmediate(iterate).unref();
  };
  iterate();
}
