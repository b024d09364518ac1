// Which snapshots a history keeps, and when it takes one.
import type { Project } from '../../base/project.ts';
import { commonEnds } from '../../base/text.ts';
import type { Snapshot } from './schema.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** `bytes` is for the files that the newest snapshot does not have. */
export const HISTORY_LIMITS = { newest: 20, snapshots: 100, bytes: 256 * 2 ** 20 };

/** Up to each age, one snapshot is kept of each period. */
const PERIODS = [
  { age: 2 * HOUR, period: 10 * MINUTE },
  { age: DAY, period: HOUR },
  { age: 30 * DAY, period: DAY },
  { age: Infinity, period: 7 * DAY },
];

/** How much shorter an edit must make a file, at the least, to count as a loss. */
const LOSS = 200;

/** Whether over half of `old` is gone from `now`, however much came in its place. */
function isRewritten(old: string, now: string): boolean {
  const [head, tail] = commonEnds(old, now);
  if (head + tail >= old.length / 2) return false;
  // Typing at two cursors also spans much, and leaves the lines between them.
  const lines = new Set(now.split('\n'));
  return old.split('\n').reduce((gone, line) => (lines.has(line) ? gone : gone + line.length), 0) > old.length / 2;
}

/** Whether to take a snapshot of `before` as it gives way to `after`. */
export function isDue(before: Project, after: Project, sinceLast: number): boolean {
  if (sinceLast >= MINUTE) return true;
  return [...before].some(([path, old]) => {
    const now = after.get(path);
    if (now === old) return false;
    if (typeof now !== 'string' || typeof old !== 'string') return true;
    return now.length < old.length / 2 || old.length - now.length >= LOSS || isRewritten(old, now);
  });
}

/** The snapshots to drop, of a history that is oldest first. The newest always stays. */
export function surplus(history: Snapshot[], now: number): Snapshot[] {
  const kept = new Set<Snapshot>();
  const periods = new Set<string>();
  const counted = new Set<string>();
  let bytes = 0;
  for (const snapshot of history.toReversed()) {
    const { period } = PERIODS.find(({ age }) => now - snapshot.at < age)!;
    const slot = `${period} ${Math.floor(snapshot.at / period)}`;
    if (periods.has(slot) && kept.size >= HISTORY_LIMITS.newest && snapshot !== history[0]) continue;
    for (const { blob, size } of snapshot.files) {
      if (kept.size > 0 && !counted.has(blob)) bytes += size;
      counted.add(blob);
    }
    if (kept.size >= HISTORY_LIMITS.snapshots || bytes > HISTORY_LIMITS.bytes) break;
    periods.add(slot);
    kept.add(snapshot);
  }
  return history.filter((snapshot) => !kept.has(snapshot));
}
