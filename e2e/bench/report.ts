import { median } from '../../src/timing/statistics.ts';
import { formatTime } from '../../src/verify/format.ts';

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

export function printGoal(what: string, met: boolean, goal: string): void {
  console.log(`  ${what} (goal: ${goal}; ${met ? 'met' : 'MISSED'})`);
}

export function printRatio(what: string, ratio: number, goal?: { least: number } | { most: number }): void {
  const figure = `${what}: ${ratio.toFixed(2)}×`;
  if (!goal) console.log(`  ${figure}`);
  else if ('least' in goal) printGoal(figure, ratio >= goal.least, `at least ${goal.least}×`);
  else printGoal(figure, ratio <= goal.most, `at most ${goal.most}×`);
}
