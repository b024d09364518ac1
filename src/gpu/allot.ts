// Shares the room for events among the threads of an execution.
import { LEVEL, type Recording } from './recording.ts';

/** In one execution. An event takes 8 bytes. */
export const MAX_EVENTS = 2 ** 22;
/** Calls of `debug_print` that are kept. */
export const MAX_PRINTS = 10_000;
/** Enough for most small cases, and quick to read back. */
const FIRST_EVENTS = 2 ** 18;

function eachThread(recordings: Recording[], visit: (recording: Recording, thread: number) => void): void {
  for (const recording of recordings)
    for (let thread = 0; thread < recording.threads; thread++) visit(recording, thread);
}

function total(recordings: Recording[], amount: (recording: Recording, thread: number) => number): number {
  let sum = 0;
  eachThread(recordings, (recording, thread) => (sum += amount(recording, thread)));
  return sum;
}

/** The room for each of so many threads, before anything is known. */
export function firstShare(threads: number): number {
  return Math.min(Math.max(FIRST_EVENTS / threads, 8), MAX_EVENTS / threads, 2 ** 14);
}

/** All is recorded, in equal shares. */
export function allotEvenly(recordings: Recording[]): void {
  const share = firstShare(recordings.reduce((sum, { threads }) => sum + threads, 0));
  for (const { room, levels, quotas } of recordings) {
    room.fill(share);
    levels.fill(LEVEL.bytes);
    quotas.fill(MAX_PRINTS);
  }
}

/**
 * By what each thread counted last time. Where all does not fit, bytes are given up first, and then the races of the
 * later workgroups. With `spread`, what is left over is shared out too, for a kernel whose threads take work as it
 * comes. Tells whether each thread has the room that it needs.
 */
export function allotByNeed(recordings: Recording[], spread: boolean): boolean {
  const printWords = new Map<Recording, number>();
  for (const recording of recordings) {
    const words = recording.instrumented.probes.reduce(
      (most, one) => Math.max(most, one.kind === 'print' ? one.words : 0),
      0,
    );
    printWords.set(recording, words);
  }
  let prints = MAX_PRINTS;
  eachThread(
    recordings,
    (one, thread) => (prints -= one.quotas[thread] = Math.min(prints, one.count(thread, 'prints'))),
  );
  const need = (one: Recording, thread: number, level: number): number =>
    one.count(thread, 'faults') +
    one.quotas[thread]! * printWords.get(one)! +
    (level >= LEVEL.races ? one.count(thread, 'races') : 0) +
    (level >= LEVEL.bytes ? one.count(thread, 'bytes') : 0);
  const needAt = (level: number): number => total(recordings, (one, thread) => need(one, thread, level));

  for (const level of [LEVEL.bytes, LEVEL.races]) {
    const spare = MAX_EVENTS - needAt(level);
    if (spare < 0) continue;
    const extra = spread ? Math.floor(spare / total(recordings, () => 1)) : 0;
    eachThread(recordings, (one, thread) => {
      one.levels[thread] = level;
      one.room[thread] = need(one, thread, level) + extra;
    });
    return true;
  }

  // A thread with faults records nothing else unless all fits, so that they are not crowded out.
  const scale = Math.min(1, MAX_EVENTS / 4 / needAt(LEVEL.faults));
  let left = MAX_EVENTS / 2;
  eachThread(recordings, (one, thread) => {
    const [least, whole] = [need(one, thread, LEVEL.faults), need(one, thread, LEVEL.races)];
    // Two workgroups at least get a share, since they may race with each other.
    const share = Math.min(whole, left, Math.floor(MAX_EVENTS / 4 / one.groupSize));
    const races = share === whole || (share > 0 && least === 0);
    one.levels[thread] = races ? LEVEL.races : LEVEL.faults;
    one.room[thread] = races ? share : Math.ceil(least * scale);
    if (races) left -= share;
  });
  return false;
}
