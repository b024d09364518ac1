// Times verified Plans against each other.
import { timestampClock, wallClock, type Clock } from './clock.ts';
import { contenderFor, type Entrant } from './contender.ts';
import type { Device } from './device.ts';
import { Pool } from './rig.ts';
import { sampleInTurns, type Budget, type Contender } from './sampler.ts';
import type { Timing } from './statistics.ts';

/** With timestamp queries; by the wall clock where the device has none, or they make no sense. */
export async function timeTogether(
  device: Device,
  entrants: Entrant[],
  budget: Budget,
  onProgress: (fraction: number) => void,
): Promise<Timing[]> {
  const pool = new Pool(device);
  try {
    let clock: Clock;
    const contenders: Contender[] = [];
    for (const entrant of entrants) contenders.push(await contenderFor(pool, entrant, () => clock));
    const sample = (by: Clock): Promise<Timing[] | null> => sampleInTurns(contenders, (clock = by), budget, onProgress);
    const stamped = device.details.clock === 'timestamp' ? await sample(timestampClock(pool)) : null;
    return stamped ?? (await sample(await wallClock(pool)))!;
  } finally {
    pool.destroy();
  }
}
