import type { Device } from '../../src/gpu/device.ts';
import type { Benchmark } from '../../src/timing/clock.ts';
import { Stopwatch } from '../../src/timing/stopwatch.ts';
import type { Samples } from './report.ts';

/** Each entrant times itself, so that it can check its result off the clock. The first round is a warm-up. */
export async function inTurns(
  rounds: number,
  entrants: Record<string, () => number | Promise<number>>,
): Promise<Samples> {
  const names = Object.keys(entrants);
  const samples: Samples = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round <= rounds; round++) {
    for (let turn = 0; turn < names.length; turn++) {
      const name = names[(round + turn) % names.length]!;
      const ms = await entrants[name]!();
      if (round > 0) samples[name]!.push(ms);
    }
  }
  return samples;
}

/** One execution, in nanoseconds. */
export async function timeOnce({ gpu, details }: Device, benchmark: Benchmark): Promise<number> {
  const [reading] = await new Stopwatch(gpu, details.software).time([{ benchmark, size: 1, costNs: 0 }]);
  return reading!.ns;
}
