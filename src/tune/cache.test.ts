import { describe, expect, it } from 'vitest';
import { TuningCache } from './cache.ts';
import { decide } from './decide.ts';
import { keyFor } from './entry.ts';
import { DEFAULT_POLICY, POLICY } from './policy.ts';
import { review } from './review.ts';
import { Space } from './space.ts';
import { family, replay } from './testing.ts';

const DAY = 86_400_000;

/** A store, and processes that come and go on it. */
function world() {
  const stored = new Map();
  const store = {
    get: async (key) => stored.get(key),
    set: async (key, value) => void stored.set(key, JSON.parse(JSON.stringify(value))),
    delete: async (keys) => keys.forEach((key) => stored.delete(key)),
    entries: async () => [...stored],
  };
  const times = { slow: 9e6, fast: 2e6, fair: 5e6 };
  const start = (ahead = 0) => {
    const cache = new TuningCache(store, () => Date.now() + ahead);
    const ask = async ({ key = 'k', formerKey, data = 'd', policy = {}, ...more } = {}) => {
      const [evaluator, warnings] = [replay(({ variant }) => times[variant]), []];
      const space = new Space(Object.keys(times).map((name) => family(name)));
      const request = { policy: POLICY.parse(policy), warn: (text) => warnings.push(text), emit() {}, ...more };
      const decided = await decide({ key, formerKey, data, space, evaluator, isEligible: () => true }, cache, request);
      const reviewed = (pairs) => review(evaluator, cache, decided.hit, pairs, request);
      return {
        ...decided,
        said: `${decided.source} ${decided.winner?.variant}`,
        log: evaluator.log,
        warnings,
        reviewed,
      };
    };
    return ask;
  };
  return { stored, store, times, start };
}

it('tunes once, and validates a winner once in each process and on each set of data', async () => {
  const { start } = world();
  const [first, second] = [start(), start()];
  expect((await first()).said).toBe('tuned fast');
  expect(await first()).toMatchObject({ said: 'memory-cache fast', log: [] });
  expect(await second()).toMatchObject({
    said: 'disk-cache fast',
    log: [
      ['check', 'fast'],
      ['sanitize', 'fast'],
    ],
    candidates: { length: 3 },
  });
  expect(await second()).toMatchObject({ said: 'memory-cache fast', log: [] });
  expect(await second({ data: 'other' })).toMatchObject({
    said: 'memory-cache fast',
    log: [
      ['check', 'fast'],
      ['sanitize', 'fast'],
    ],
  });
});

it.each([
  [{ policy: { mode: 'disabled' } }, 'disabled'],
  [{ policy: { mode: 'cache-only' } }, 'cache-miss'],
  [{ data: null }, 'validation-unavailable'],
  [{ unavailable: 'busy' }, 'busy'],
  [{ unavailable: 'nested' }, 'nested'],
])('%j runs nothing, and takes the first candidate', async (request, source) => {
  const { start, stored } = world();
  expect(await start()(request)).toMatchObject({
    said: `${source} slow`,
    log: [],
    candidates: Array(3).fill({ status: 'not-tried' }),
  });
  expect(stored.size).toBe(0);
});

it('searches again when told to, or for another budget, which cache-only does not mind', async () => {
  const ask = world().start();
  await ask({ policy: { budget: 5 } });
  expect((await ask({ policy: { mode: 'cache-only' } })).source).toBe('memory-cache');
  expect([(await ask()).source, (await ask({ fresh: true })).source]).toEqual(['tuned', 'tuned']);
});

it('does not use a stored winner that is now wrong', async () => {
  const { start, times } = world();
  await start()();
  times.fast = 'wrong';
  const warnings = [expect.stringContaining('did not pass validation')];
  expect(await start()({ policy: { mode: 'cache-only' } })).toMatchObject({ said: 'cache-miss slow', warnings });
  expect(await start()()).toMatchObject({ said: 'tuned fair', warnings });
  expect((await start()()).said).toBe('disk-cache fair');
});

it('keeps a winner for the data that it is right on, beside another for the rest', async () => {
  const { start, times } = world();
  await start()();
  times.fast = 'wrong';
  expect((await start()({ data: 'other' })).said).toBe('tuned fair');
  expect(await start()({ data: 'other' })).toMatchObject({ said: 'disk-cache fair', warnings: [] });
  times.fast = 2e6;
  expect((await start()()).said).toBe('disk-cache fast');
});

it('lets nothing with a race lead, and sanitizes only those that would', async () => {
  const { start, times } = world();
  Object.assign(times, {
    slow: { ns: 9e6, racy: true },
    fast: 6e6,
    fair: 3e6,
    lucky: { ns: 1e5, racy: true },
    idle: 8e6,
  });
  const { said, baseline, candidates, log } = await start()();
  expect([said, baseline.variant]).toEqual(['tuned fair', 'fast']);
  expect(candidates.filter(({ status }) => status === 'wrong').map(({ id, reason }) => [id, reason])).toEqual(
    ['slow', 'lucky'].map((id) => [id, 'race: Two threads meet.']),
  );
  expect(log.filter(([what]) => what === 'sanitize').map(([, id]) => id)).toEqual(['slow', 'fast', 'lucky', 'fair']);
});

it('goes on from a stopped search, and does not lose it to an earlier stop', async () => {
  const { start, times } = world();
  Object.assign(times, { a: 3e7, b: 4e6, c: 4e7 });
  const stopAfter = (id) => {
    const stop = new AbortController();
    return { stop: stop.signal, emit: ({ lead }) => lead?.id === id && stop.abort() };
  };
  expect(await start()(stopAfter('fast'))).toMatchObject({ said: 'tuned fast', search: { ended: 'stopped' } });
  await start()(stopAfter('slow'));
  expect((await start()({ policy: { mode: 'cache-only' } })).said).toBe('disk-cache fast');
  const { said, search, log, candidates } = await start()();
  expect([said, search.ended, search.tried]).toEqual(['tuned fast', 'exhausted', 6]);
  expect(log.filter(([, id]) => id === 'c')).toEqual([]);
  expect(candidates.at(-1)).toMatchObject({ status: 'pruned', ratio: expect.closeTo(20), medianNs: 4e7 });
  expect((await start()()).source).toBe('disk-cache');
});

it('keeps nothing where nothing is right', async () => {
  const { start, times, stored } = world();
  Object.assign(times, { slow: 'wrong', fast: 'error', fair: 'wrong' });
  expect([(await start()()).winner, stored.size]).toEqual([null, 0]);
});

describe('a stored entry', () => {
  it.each([
    ['null', () => null, /damaged/],
    ['no winner', (entry) => ({ ...entry, winner: 7 }), /damaged/],
    ['another key', (entry) => ({ ...entry, key: 'j' }), /damaged/],
    ['a later version', (entry) => ({ ...entry, version: 2 }), /newer/],
    ['an unknown winner', (entry) => ({ ...entry, winner: { variant: 'gone', config: {} } }), /not one of/],
  ])('with %s is a warning and a miss', async (_, spoil, message) => {
    const { start, stored } = world();
    await start()();
    stored.set('k', spoil(stored.get('k')));
    expect(await start()()).toMatchObject({ said: 'tuned fast', warnings: [expect.stringMatching(message)] });
  });

  it.each([
    [6.9 * DAY, 'disk-cache'],
    [7.1 * DAY, 'tuned'],
    [-60_000, 'disk-cache'],
    [-DAY, 'tuned'],
  ])('read %i ms later is %s', async (ahead, source) => {
    const { start } = world();
    await start()();
    expect(await start(ahead)()).toMatchObject({ source, warnings: [] });
  });

  it('of version 1 is still read', async () => {
    const { start, stored } = world();
    const text =
      '{"version":1,"key":"k","budget":30,"banned":[],"winner":{"variant":"fair","config":{}},"baseline":{"variant":"slow","config":{}},"speedup":1.8,"candidates":[{"variant":"fair","config":{},"id":"fair","status":"measured","reason":null,"finding":null,"samples":7,"medianNs":5,"lowNs":4,"highNs":6,"spread":0.1,"ratio":1,"atMs":3,"flops":null,"bytes":null}],"search":{"strategy":"model","ended":"stopped","tried":2,"seconds":1,"at":1000,"leads":[{"id":"fair","atMs":3,"tried":2,"medianNs":5}]}}';
    stored.set('k', JSON.parse(text));
    const ask = start(2000 - Date.now());
    const peek = { policy: { mode: 'cache-only' } };
    const read = { said: 'disk-cache fair', speedup: 1.8, warnings: [] };
    expect(await start(2000 - Date.now())(peek)).toMatchObject(read);
    expect(await ask({ ...peek, key: 'new', formerKey: 'k' })).toMatchObject(read);
    expect(stored.get('new')).toEqual({ ...JSON.parse(text), key: 'new' });
  });
});

it('drops the oldest entries, and junk, past its size', async () => {
  const { start, stored } = world();
  stored.set('junk', 1);
  for (const key of ['a', 'b', 'c']) {
    await start()({ key, policy: { cacheEntries: 2 } });
    for (const entry of stored.values()) entry.search.at -= 1000;
  }
  expect([...stored.keys()]).toEqual(['b', 'c']);
});

it('goes on from memory when the store fails', async () => {
  const { start, store } = world();
  store.get = store.set = () => Promise.reject(new Error('Quota.'));
  const ask = start();
  expect((await ask()).warnings).toEqual(
    ['read', 'written'].map((verb) => `The tuning cache could not be ${verb}: Quota.`),
  );
  expect((await ask()).said).toBe('memory-cache fast');
});

it('bans a winner whose last 7 ratios are above 1.15, in this process and the next', async () => {
  const { start, times } = world();
  const ask = start();
  const { reviewed } = await ask();
  times.fast = 1.1 * times.slow;
  expect(await reviewed(7)).toBe(false);
  times.fast = 1.2 * times.slow;
  expect([await reviewed(3), await reviewed(1)]).toEqual([false, true]);
  times.fast = 1;
  expect((await ask({ policy: { mode: 'cache-only' } })).source).toBe('cache-miss');
  const again = await start()();
  expect(again.said).toBe('tuned fair');
  expect(again.candidates[1]).toMatchObject({ status: 'not-tried', reason: expect.stringContaining('Banned') });
});

it('has a key that covers the whole identity, and the policy but for how the cache is used', () => {
  const identity = { scope: 's', operation: 'o', environment: 'e', workload: 'w', candidates: [], calls: [] };
  const same = (change, policy) =>
    keyFor({ ...identity, ...change }, { ...DEFAULT_POLICY, ...policy }) === keyFor(identity, DEFAULT_POLICY);
  expect(Object.keys(identity).filter((name) => same({ [name]: 'x' }, {}))).toEqual([]);
  expect(Object.keys(DEFAULT_POLICY).filter((name) => same({}, { [name]: 'x' }))).toEqual([
    'mode',
    'budget',
    'cacheEntries',
    'cacheDays',
  ]);
});
