import { expect, test } from 'vitest';
import { isDue, surplus } from './retention.ts';

const [MINUTE, HOUR, DAY] = [60e3, 3600e3, 86400e3];
const snapshot = (at, ...blobs) => ({ at, files: blobs.map(([blob, size]) => ({ blob, size })) });

/** Thins after each snapshot, as the store does. */
function live(snapshots) {
  let history = [];
  for (const next of snapshots) {
    const dropped = surplus((history = [...history, next]), next.at);
    history = history.filter((one) => !dropped.includes(one));
  }
  return history.map(({ at }) => at);
}

test('a term of daily work keeps the first version, the last twenty, and fewer with age', () => {
  const times = Array.from({ length: 70 * 40 }, (_, i) => Math.floor(i / 40) * DAY + (i % 40) * 5 * MINUTE);
  const kept = live(times.map((at) => snapshot(at)));
  const aged = (from, to) => kept.filter((at) => times.at(-1) - at >= from && times.at(-1) - at < to).length;
  expect([kept[0], kept.slice(-20)]).toEqual([0, times.slice(-20)]);
  expect([aged(2 * HOUR, DAY), aged(DAY, 30 * DAY), aged(30 * DAY, Infinity)]).toEqual([2, 29, 7]);
});

test('keeps at most a hundred', () => {
  expect(live(Array.from({ length: 150 }, (_, i) => snapshot(i * 7 * DAY)))).toHaveLength(100);
});

test('counts a large file once, however many snapshots hold it', () => {
  const size = 100 * 2 ** 20;
  expect(live([1, 2, 3, 4, 5].map((at) => snapshot(at, ['same', 2.5 * size], [at, 10])))).toEqual([1, 2, 3, 4, 5]);
  expect(live([1, 2, 3, 4, 5].map((at) => snapshot(at, [at, size])))).toEqual([3, 4, 5]);
});

test('a snapshot is due after a minute, or before a loss', () => {
  const before = new Map(Object.entries({ a: 'x'.repeat(1000), b: 'short', data: new Uint8Array(1) }));
  const due = (path, content, since = 1000) => isDue(before, new Map(before).set(path, content), since);
  expect([due('a', 'x'.repeat(990)), due('new', ''), due('b', 'shorter')]).toEqual([false, false, false]);
  expect([due('b', 'shorter', MINUTE), due('a', 'x'.repeat(700)), due('b', ''), due('b', undefined)]).not.toContain(
    false,
  );
  expect(due('data', new Uint8Array(1))).toBe(true);
});

test('a paste over a whole file is a loss, and typing at both its ends is not', () => {
  const lines = (word) => Array.from({ length: 20 }, (_, i) => `let ${word}${i} = ${i};\n`).join('');
  const due = (text) => isDue(new Map([['a', lines('mine')]]), new Map([['a', text]]), 1000);
  expect([due(lines('pasted')), due(`x${lines('mine')}x`)]).toEqual([true, false]);
});
