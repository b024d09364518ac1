// The default search beside trying everything. One exhaustive search is recorded on the adapter: what each candidate
// took to compile and verify, its time, and the machine's noise. The seeds replay that, and one also runs for real.
import type { Benchmark } from '../../src/timing/clock.ts';
import { Sampler } from '../../src/timing/sampler.ts';
import { sampleRounds } from '../../src/timing/sampling.ts';
import { median } from '../../src/timing/statistics.ts';
import type { Evaluator } from '../../src/tune/evaluator.ts';
import { search, type SearchResult } from '../../src/tune/search.ts';
import { idOf } from '../../src/tune/space.ts';
import { replay, searchIn } from '../../src/tune/testing.ts';
import type { Choice } from '../../src/verify/candidate.ts';
import { formatTime } from '../../src/verify/format.ts';
import { printGoal } from './report.ts';
import { evaluatorsFor, matmulProject } from './tune-space.ts';
import { inTurns } from './turns.ts';

const LISTS = { TM: [1, 2, 4, 8], TN: [1, 2, 4, 8], WX: [1, 2, 4, 8, 16], WY: [1, 2, 4, 8] };
const PROJECT = matmulProject(LISTS, { m: 128, n: 128, k: 128 });
const SEEDS = 10;
/** A search times most candidates briefly, so this many of its fastest are timed again, in turns, for the truth. */
const RETIMED = 24;
const GOAL = { time: 1.05, seconds: 0.2, seeds: 9 };

/** Compiling ahead is left out, on both sides, so that each candidate's cost is its own. */
function recording(evaluator: Evaluator) {
  const checkMs = new Map<string, number>();
  const readings: { id: string; ns: number; overheadMs: number }[] = [];
  const ids = new Map<Benchmark | null, string>();
  const { clock } = evaluator;
  const time = clock.time.bind(clock);
  clock.time = async (batches) => {
    const started = evaluator.now();
    const taken = await time(batches);
    const busyMs = taken.reduce((sum, reading) => sum + (reading?.ns ?? 0) / 1e6, 0);
    const overheadMs = (evaluator.now() - started - busyMs) / batches.length;
    batches.forEach(({ benchmark, size }, i) => {
      if (taken[i]?.ns && ids.has(benchmark))
        readings.push({ id: ids.get(benchmark)!, ns: taken[i].ns / size, overheadMs });
    });
    return taken;
  };
  const recorder: Evaluator = {
    ...{ clock, lost: false, now: () => evaluator.now(), expect() {} },
    async check(choice) {
      const started = evaluator.now();
      return evaluator.check(choice).finally(() => checkMs.set(idOf(choice), evaluator.now() - started));
    },
    // The replays have no sanitizers either.
    sanitize: async () => null,
    async open(choice) {
      const opened = await evaluator.open(choice);
      ids.set(opened.benchmark, idOf(choice));
      return opened;
    },
  };
  return { recorder, checkMs, readings };
}

/** Each sample is taken against its own round's median: plain medians of equal kernels differ by 15% as the machine drifts. */
async function retimed(evaluator: Evaluator, choices: Choice[]): Promise<number[]> {
  const entrants: Record<string, () => Promise<number>> = {};
  for (const choice of choices) {
    const sampler = new Sampler((await evaluator.open(choice)).benchmark, evaluator.clock);
    entrants[idOf(choice)] = async () => (await sampleRounds([sampler], [1], 0))[0]![0]!;
  }
  const series = Object.values(await inTurns(101, entrants));
  const rounds = series[0]!.map((_, round) => median(series.map((samples) => samples[round]!)));
  return series.map((samples) => median(rounds) * median(samples.map((ns, round) => ns / rounds[round]!)));
}

async function record() {
  const { candidateSets, evaluators, device, policy, close } = await evaluatorsFor(PROJECT, {
    strategy: 'exhaustive',
    budget: 3600,
  });
  const [{ space }, evaluator] = [candidateSets[0]!, evaluators[0]!];
  const { recorder, checkMs, readings } = recording(evaluator);
  const found = await search(space, { evaluator: recorder, policy, banned: [], emit() {} });
  const bad = found.candidates.find(({ ratio }) => ratio === null);
  if (bad) throw new Error(`${bad.id} is ${bad.status}: ${bad.reason}`);

  const ranked = found.candidates.toSorted((a, b) => a.ratio! - b.ratio!);
  const truths = await retimed(evaluator, ranked.slice(0, RETIMED));
  const unit = median(truths.map((ns, i) => ns / ranked[i]!.ratio!));
  await close();
  const usual = new Map(
    ranked.flatMap(({ id, medianNs, samples }) => (samples >= policy.minSamples ? [[id, medianNs!]] : [])),
  );
  return {
    adapter: device.details.name,
    found,
    records: Object.fromEntries(
      ranked.map(({ id, ratio }, i) => [id, { ns: truths[i] ?? unit * ratio!, checkMs: checkMs.get(id)! }]),
    ),
    /** In the order that they came, so that a busy spell stays a spell. */
    factors: readings.flatMap(({ id, ns }) => (usual.has(id) ? ns / usual.get(id)! : [])),
    overheadMs: readings.reduce((sum, { overheadMs }) => sum + overheadMs, 0) / readings.length,
  };
}

export async function tuneSearch(): Promise<void> {
  const { adapter, found, records, factors, overheadMs } = await record();
  const { candidateSets, evaluators, policy, close } = await evaluatorsFor(PROJECT, {});
  const { families } = candidateSets[0]!.space;
  const times = Object.values(records).map(({ ns }) => ns);
  const best = Math.min(...times);
  const { seconds, tried } = found.search;
  const over = (choice: Choice | null): number => records[idOf(choice!)]!.ns / best;
  const line = (name: string, { winner, search }: SearchResult): string =>
    `  ${name.padEnd(22)}${over(winner).toFixed(3)}× the best, ${String(search.tried).padStart(3)} tried, ` +
    `${((100 * search.seconds) / seconds).toFixed(1).padStart(5)}% of the time  ${idOf(winner!)}`;
  const replayed = (seed: number, more = {}): Promise<SearchResult> => {
    let next = Math.floor((seed * factors.length) / SEEDS);
    const evaluator = replay((choice: Choice) => records[idOf(choice)], {
      noise: () => factors[next++ % factors.length]!,
      overheadMs,
    });
    return searchIn(families, evaluator, { seed, ...more });
  };
  const isHit = (one: SearchResult): boolean =>
    over(one.winner) <= GOAL.time && one.search.seconds <= GOAL.seconds * seconds;

  console.log(`\nTuning a matmul of ${tried} candidates on ${adapter}`);
  const near = times.filter((ns) => ns <= GOAL.time * best).length;
  console.log(
    `  Times run from ${formatTime(best)} to ${formatTime(Math.max(...times))}; ${near} are within 5% of the best.`,
  );
  console.log(line(`exhaustive, ${seconds.toFixed(0)} s`, found));
  console.log(line('exhaustive, replayed', await replayed(1, { strategy: 'exhaustive', budget: 3600 })));
  console.log(
    line(
      'default, for real',
      await search(candidateSets[0]!.space, {
        evaluator: recording(evaluators[0]!).recorder,
        policy,
        banned: [],
        emit() {},
      }),
    ),
  );
  await close();
  const seeds = Array.from({ length: SEEDS }, (_, i) => i + 1);
  const runs = await Promise.all(seeds.map((seed) => replayed(seed)));
  runs.forEach((one, i) => console.log(line(`default, seed ${seeds[i]}`, one)));
  const hits = runs.filter(isHit).length;
  printGoal(`Within 5% of the best in 20% of the time: ${hits} of ${SEEDS} seeds`, hits >= GOAL.seeds, `${GOAL.seeds}`);
  for (const strategy of ['local', 'random']) {
    const others = await Promise.all(
      seeds.map((seed) => replayed(seed, { strategy, budget: 0.95 * GOAL.seconds * seconds })),
    );
    console.log(
      `  The same for ${strategy}, given that time as its budget: ${others.filter(isHit).length} of ${SEEDS}`,
    );
  }
}
