import { describe, expect, it } from 'vitest';
import { startOf } from '../base/diagnostic.ts';
import { fail } from '../base/outcome.ts';
import { idOf } from './space.ts';
import { family, machine, replay, searchIn } from './testing.ts';

/** A search among variants with these true times or statuses. */
async function among(times, { policy = {}, evaluator: options = {}, ...more } = {}) {
  const evaluator = replay(({ variant }) => times[variant], options);
  const found = await searchIn(
    Object.keys(times).map((name) => family(name)),
    evaluator,
    policy,
    more.setting?.(evaluator),
  );
  const statuses = Object.fromEntries(found.candidates.map(({ id, status }) => [id, status]));
  const count = (id) => found.candidates.find((candidate) => candidate.id === id).samples;
  return { ...found, evaluator, statuses, count, name: found.winner?.variant };
}

const seeds = (count) => Array.from({ length: count }, (_, seed) => seed);

it('never times what is not right, and takes the first that is as the baseline', async () => {
  const found = await among({ broken: 'error', cheat: 'wrong', first: 6e6, quick: 3e6, slow: 9e7 });
  expect(found).toMatchObject({ name: 'quick', baseline: { variant: 'first' }, speedup: expect.closeTo(2) });
  expect(found.statuses).toEqual({
    broken: 'error',
    cheat: 'wrong',
    first: 'measured',
    quick: 'measured',
    slow: 'pruned',
  });
  expect(found.evaluator.log.filter(([what, id]) => what === 'time' && /broken|cheat/.test(id))).toEqual([]);
  expect([found.count('slow'), found.evaluator.opened, found.evaluator.mostOpened]).toEqual([1, 0, 2]);
});

it('reaches the last variant, however much of the budget the slow ones before it would take', async () => {
  const slow = { ns: 2e9, checkMs: 6000 };
  const found = await among({ naive: slow, b: slow, c: slow, d: slow, e: slow, best: { ns: 5e7, checkMs: 3000 } });
  expect([found.name, found.search.ended]).toEqual(['best', 'budget']);
});

it('looks for a right one past the budget, and has no winner only if there is none', async () => {
  const policy = { budget: 0 };
  expect(await among({ a: 'wrong', b: 'wrong', c: 5e6, d: 1e6 }, { policy })).toMatchObject({
    name: 'c',
    search: { ended: 'budget' },
  });
  expect(await among({ a: 'wrong', b: 'error' }, { policy })).toMatchObject({ winner: null, speedup: null });
});

it.each([
  [1.04, 'base'],
  [1.08, 'other'],
])('with a lead of %f, the winner is %s', async (lead, name) => {
  expect((await among({ base: 3e6, other: 3e6 / lead })).name).toBe(name);
});

it('keeps the baseline against 30 of its equals, however lucky one is', async () => {
  const times = Object.fromEntries(seeds(31).map((i) => [`v${i}`, 3e6]));
  for (const seed of seeds(20))
    expect((await among(times, { evaluator: { noise: machine(seed, { jitter: 0.15 }) } })).name).toBe('v0');
});

it('is not fooled by a machine that gets faster, and drops no winner for an outlier', async () => {
  const times = { base: 4e6, best: 3e6, late: 3.5e6, later: 3.6e6, last: 3.7e6 };
  for (const seed of seeds(20)) {
    const spoil = machine(seed, { outliers: 0.15 });
    expect((await among(times, { evaluator: { noise: (ms) => spoil(ms) * (1 + 3 / (1 + ms / 300)) } })).name).toBe(
      'best',
    );
  }
});

it('lets only the first challenger and the finalist meet a very slow baseline', async () => {
  const found = await among({ base: 1e9, a: 5e6, b: 4e6, c: 3e6, d: 6e6 });
  expect([found.name, found.count('base')]).toEqual(['c', 1 + 1 + 7]);
});

it('calls a candidate noisy, and samples it more', async () => {
  const steady = await among({ base: 3e6, other: 3e6 });
  const shaky = await among({ base: 3e6, other: 3e6 }, { evaluator: { noise: machine(1, { jitter: 0.4 }) } });
  expect([steady.statuses.other, shaky.statuses.other, shaky.name]).toEqual(['measured', 'noisy', 'base']);
  expect(shaky.count('other')).toBeGreaterThan(2 * steady.count('other'));
});

describe('ending early', () => {
  const times = { base: 9e6, ...Object.fromEntries(seeds(8).map((i) => [`v${i}`, 1e6])), good: 5e6 };
  const onLead = (act) => (event) => event.kind === 'lead' && event.lead.id === 'good' && act();

  it('keeps the best so far on Stop', async () => {
    const stop = new AbortController();
    const found = await among(times, { setting: () => ({ stop: stop.signal, emit: onLead(() => stop.abort()) }) });
    expect(found).toMatchObject({
      name: 'good',
      speedup: expect.closeTo(1.8),
      search: { ended: 'stopped' },
      evaluator: { opened: 0 },
    });
  });

  it('uses a lost device no more', async () => {
    let done;
    const setting = (evaluator) => ({ emit: onLead(() => ([evaluator.lost, done] = [true, evaluator.log.length])) });
    const found = await among(times, { setting });
    expect([found.name, found.search.ended, found.evaluator.log.length]).toEqual(['good', 'device-lost', done]);
  });

  it('rejects on abort, with its buffers freed', async () => {
    const abort = new AbortController();
    let used;
    const setting = (evaluator) => (
      (used = evaluator),
      { signal: abort.signal, emit: onLead(() => abort.abort('gone')) }
    );
    await expect(among(times, { setting })).rejects.toBe('gone');
    expect(used.opened).toBe(0);
  });
});

it('goes on past a candidate that cannot be timed', async () => {
  const setting = (evaluator) => {
    const { open } = evaluator;
    evaluator.open = async (choice) =>
      choice.variant === 'huge' ? fail('launch-limit', 'No memory.', startOf('')) : open(choice);
  };
  expect(await among({ base: 9e6, huge: 1e6, fair: 4e6 }, { setting })).toMatchObject({
    name: 'fair',
    statuses: { huge: 'error' },
  });
});

describe('a space of a hundred million', () => {
  const lists = Object.fromEntries([...'ABCDEFGH'].map((name) => [name, seeds(10)]));
  const families = [family('big', lists, ({ A, B }) => A !== B + 1)];
  const bowl = ({ config: { A, B, C } }) =>
    C === 9 ? 'wrong' : 2e6 * (1 + ((A - 6) ** 2 + (B - 3) ** 2 + Math.abs(C - 7)) / 10);

  it.each(['exhaustive', 'random', 'local', 'model'])('is searched within the budget by %s', async (strategy) => {
    const evaluator = replay(bowl, { noise: machine(1) });
    const { winner, search } = await searchIn(families, evaluator, { strategy, budget: 10 });
    const checked = evaluator.log.filter(([what]) => what === 'check').map(([, id]) => id);
    expect(new Set(checked).size).toBe(checked.length);
    expect(
      checked.filter(
        (id) =>
          /A=(\d) B=(\d)/
            .exec(id)
            .slice(1)
            .reduce((a, b) => a - b) === 1,
      ),
    ).toEqual([]);
    expect(search.seconds).toBeLessThan(11);
    expect(checked).toContain(idOf(winner));
    if (strategy !== 'exhaustive') expect(bowl(winner) / 2e6).toBeLessThan(strategy === 'random' ? 1.5 : 1.15);
  });

  it('finds a baseline that lies deep in it, whatever the budget', async () => {
    const { winner } = await searchIn(
      [family('deep', lists, ({ E }) => E === 9)],
      replay(() => 1e6),
      { budget: 0 },
    );
    expect(idOf(winner)).toBe('deep A=0 B=0 C=0 D=0 E=9 F=0 G=0 H=0');
  });

  it('yields to the next variant where the first is wrong throughout', async () => {
    const evaluator = replay(({ variant }) => (variant === 'big' ? 'wrong' : 1e6));
    expect((await searchIn([...families, family('plain')], evaluator, { budget: 1 })).winner.variant).toBe('plain');
  });
});
