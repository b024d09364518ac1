// An arena with no GPU: it replays recorded times on a model of a machine, whose clock is its own.
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { POLICY } from './policy.ts';
import { search } from './search.ts';
import { idOf, Space } from './space.ts';

export function seeded(seed) {
  const rng = xoroshiro128plus(seed);
  rng.jump();
  return () => uniformFloat64(rng);
}

/** What a shared machine multiplies a time by: it drifts by `drift`, jitters, and now and then stalls. */
export function machine(seed, { drift = 0.3, jitter = 0.04, outliers = 0.08 } = {}) {
  const random = seeded(seed);
  const phase = 7 * random();
  return (ms) => {
    const bell = 2 * (random() + random() + random() - 1.5);
    const stall = random() < outliers ? 1.5 + 6 * random() : 1;
    return (1 + drift * Math.sin(phase + ms / 700)) * Math.exp(jitter * bell) * stall;
  };
}

/** `time(batch)` is what the clock reads for so many executions, or null. */
export const benchmarkOf = (time) => ({ time, perPass: Infinity, caches: 'warm', guessNs: 0 });

/** A clock for such benchmarks. */
export function clockOf(resolutionNs, maxBatch) {
  const readingOf = (ns) => (ns === null ? null : { ns, costNs: ns });
  const time = async (batches) => batches.map(({ benchmark, size }) => readingOf(benchmark.time(size)));
  return { kind: 'timestamp' as const, resolutionNs, waitNs: 0, warmUpNs: 0, maxBatch: () => maxBatch, time };
}

/**
 * `recorded(choice)` is a candidate's true time in ns, or its status, or `{ ns, checkMs, racy }`. The log holds a
 * `[what, id]` for each thing that the tuner did.
 */
export function replay(recorded, { noise = () => 1, resolutionNs = 1, overheadMs = 0.3, maxBatch = 2 ** 14 } = {}) {
  let ms = 0;
  const tick = () => Math.floor((ms * 1e6) / resolutionNs) * resolutionNs;
  const recordOf = (choice) => {
    const record = recorded(choice);
    return {
      checkMs: 50,
      ...(typeof record === 'object' ? record : typeof record === 'number' ? { ns: record } : { status: record }),
    };
  };
  const evaluator = {
    clock: clockOf(resolutionNs, maxBatch),
    lost: false,
    log: [] as [string, string][],
    opened: 0,
    mostOpened: 0,
    now: () => ms,
    expect() {},
    async check(choice) {
      const { status = 'right', checkMs } = recordOf(choice);
      ms += checkMs;
      evaluator.log.push(['check', idOf(choice)]);
      return {
        status,
        reason: status === 'right' ? null : `It is ${status}.`,
        finding: null,
        flops: null,
        bytes: null,
      };
    },
    async sanitize(choice) {
      evaluator.log.push(['sanitize', idOf(choice)]);
      return recordOf(choice).racy ? { code: 'race', message: 'Two threads meet.' } : null;
    },
    async open(choice) {
      evaluator.mostOpened = Math.max(evaluator.mostOpened, ++evaluator.opened);
      const time = (batch) => {
        evaluator.log.push(['time', idOf(choice)]);
        ms += overheadMs;
        const start = tick();
        ms += (recordOf(choice).ns * batch * noise(ms)) / 1e6;
        return tick() - start;
      };
      return { benchmark: benchmarkOf(time), close: () => void evaluator.opened-- };
    },
  };
  return evaluator;
}

/** A variant with these lists, whose `where` sees whole configurations. */
export function family(name, lists = {}, where = () => true) {
  const tune = Object.entries<number[]>(lists).map(([name, values]) => ({ name, values }));
  const admits = (values) =>
    values.length < tune.length || where(Object.fromEntries(tune.map(({ name }, i) => [name, values[i]])));
  return { name, tune, admits };
}

export function searchIn(families, evaluator, policy = {}, more = {}) {
  return search(new Space(families), { evaluator, policy: POLICY.parse(policy), banned: [], emit() {}, ...more });
}
