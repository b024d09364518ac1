import { formatTime } from '../../src/run/format.ts';
import { median } from '../../src/gpu/statistics.ts';

/** Samples in milliseconds, by what was timed. */
export type Samples = Record<string, number[]>;

export function printSamples(title: string, samples: Samples): void {
  const time = (ms: number): string => formatTime(ms * 1e6);
  const width = Math.max(...Object.keys(samples).map((name) => name.length));
  console.log(`\n${title}`);
  for (const [name, values] of Object.entries(samples)) {
    const range = `${time(Math.min(...values))} to ${time(Math.max(...values))}, ${values.length} samples`;
    console.log(`  ${name.padEnd(width)}  ${time(median(values)).padStart(8)}  (${range})`);
  }
}

export function printRatio(what: string, ratio: number, goal?: { least: number } | { most: number }): void {
  const met = goal && ('least' in goal ? ratio >= goal.least : ratio <= goal.most);
  const bound = goal && ('least' in goal ? `at least ${goal.least}×` : `at most ${goal.most}×`);
  console.log(`  ${what}: ${ratio.toFixed(2)}×${goal ? ` (goal: ${bound}; ${met ? 'met' : 'MISSED'})` : ''}`);
}
