// Gives samplers their turns on the clock that they share, in as few waits as leave a run easy to stop.
import type { Batch, Clock, Reading } from './clock.ts';
import type { Sampler } from './sampler.ts';

/** Work that has been submitted cannot be stopped, so one wait is for no more than this, or for one sample. */
export const LONGEST_WAIT_NS = 1e9;
/** In the rounds of one warm-up. */
const MOST_WARM_UP_TURNS = 512;
/** So many times its own length in samples, and at most so many rounds. */
const A_WAIT_IS_WORTH = { times: 8, rounds: 24 };

/** Called before each wait. It may throw to end the sampling. */
export type Checkpoint = () => void;

export const roundNsOf = (samplers: Sampler[]): number => samplers.reduce((sum, { sampleNs }) => sum + sampleNs, 0);

/** `costs` has how long each batch should take. */
export async function timeInWaits(
  clock: Clock,
  batches: Batch[],
  costs: number[],
  checkpoint: Checkpoint,
): Promise<(Reading | null)[]> {
  const readings: (Reading | null)[] = [];
  while (readings.length < batches.length) {
    let end = readings.length;
    for (let ns = 0; end < batches.length && (ns === 0 || ns + costs[end]! <= LONGEST_WAIT_NS); end++)
      ns += costs[end]!;
    checkpoint();
    readings.push(...(await clock.time(batches.slice(readings.length, end))));
  }
  return readings;
}

/** Rounds whose only purpose is to bring the device up to speed. A slow kernel does that itself. */
function warmUpTurns(turns: Sampler[]): Sampler[] {
  const quick = [...new Set(turns)].filter(({ known, slow }) => known && !slow);
  if (quick.length === 0) return [];
  const rounds = Math.min(quick[0]!.clock.warmUpNs / roundNsOf(quick), MOST_WARM_UP_TURNS / quick.length);
  return Array.from({ length: Math.ceil(rounds) }, () => quick).flat();
}

/** For each turn, the time of one execution; null where the reading was impossible, or its batch far too short. */
async function takeTurns(turns: Sampler[], checkpoint: Checkpoint): Promise<(number | null)[]> {
  const warmUp = warmUpTurns(turns);
  const all = [...warmUp, ...turns];
  const batches = all.map(({ next }) => next);
  // The warm-up shares its wait with what it is for.
  const costs = all.map(({ sampleNs }, i) => (i < warmUp.length ? 0 : sampleNs));
  const readings = await timeInWaits(all[0]!.clock, batches, costs, checkpoint);
  const long = [...new Set(all)].filter((sampler) => {
    const own = readings.flatMap((reading, i) => (all[i] === sampler && reading) || []);
    return own.length > 0 && sampler.learn(own);
  });
  const times = readings.map((reading, i) =>
    reading && long.includes(all[i]!) ? reading.ns / batches[i]!.size : null,
  );
  return times.slice(warmUp.length);
}

/** Finds their batches. Each is read once, and a quick one then again. */
export async function calibrate(samplers: Sampler[], checkpoint: Checkpoint = () => {}): Promise<void> {
  for (;;) {
    const open = samplers.filter(({ calibrated }) => !calibrated);
    if (open.length === 0) return;
    await takeTurns(open, checkpoint);
  }
}

/** Calibrates it, and goes on until it has been executed `times` times, unless it is slow. */
export async function warm(sampler: Sampler, times: number): Promise<void> {
  await calibrate([sampler]);
  if (sampler.benchmark && !sampler.slow && sampler.readings < times)
    await takeTurns(Array<Sampler>(times - sampler.readings).fill(sampler), () => {});
}

/**
 * By sampler, its samples in the order of the rounds. It takes part in as many as `counts` says, from the one numbered
 * `first`. Each round starts with the next sampler, so that order favours none.
 */
export async function sampleRounds(
  samplers: Sampler[],
  counts: number[],
  first: number,
  checkpoint: Checkpoint = () => {},
): Promise<number[][]> {
  const series = counts.map((count) => Array<number>(count).fill(0));
  const all = Array.from({ length: Math.max(...counts) }, (_, round) => {
    const due = samplers.flatMap(({ benchmark }, index) => (benchmark && round < counts[index]! ? index : []));
    return due.map((_, turn) => ({ round, index: due[(first + round + turn) % due.length]! }));
  }).flat();
  for (let open = all; open.length > 0;) {
    await calibrate(samplers, checkpoint);
    for (const sampler of samplers) for (const rival of samplers) sampler.matchBatch(rival);
    const turns = open.map(({ index }) => samplers[index]!);
    const times = await takeTurns(turns, checkpoint);
    open.forEach(({ round, index }, i) => (series[index]![round] = times[i] ?? 0));
    // One that has lost several samples takes them again beside its rivals', so that they are still pairs.
    const lost = open.filter((_, i) => times[i] === null);
    const isUnpaired = lost.some(({ index }) => counts[index]! > 1 && samplers[index]!.fastestNs === Infinity);
    open = isUnpaired ? all : lost;
  }
  samplers.forEach(({ samples }, index) => samples.push(...series[index]!));
  return series;
}

/** The samples that are worth one wait and the warm-up after it, for whoever looks at them after each wait. */
export function worthOfWaitNs({ waitNs }: Clock): number {
  return Math.min(A_WAIT_IS_WORTH.times * waitNs, LONGEST_WAIT_NS / 2);
}

export function roundsInAWait(samplers: Sampler[]): number {
  const rounds = Math.floor(worthOfWaitNs(samplers[0]!.clock) / (roundNsOf(samplers) || 1));
  return Math.max(1, Math.min(A_WAIT_IS_WORTH.rounds, rounds));
}
