// The CPU time of `assay run` on `init`'s project, which is mostly that of starting, against another checkout's.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { ROOT } from '../../src/cli/paths.ts';
import { median } from '../../src/timing/statistics.ts';
import { commandOf, watchRun } from './processes.ts';
import { printRatio, printSamples } from './report.ts';
import { inTurns } from './turns.ts';

const ROUNDS = 7;
/** Linux reports CPU time in hundredths of a second. */
const TICK_MS = 10;

/** The user and system time of the command and of all processes beneath it. */
async function cpuTimeOf(checkout: string, cwd: string): Promise<number> {
  const used = new Map<string, number>();
  await watchRun(checkout, cwd, 'stat', (texts) => {
    for (const [pid, text] of texts) {
      const fields = text.split(') ').at(-1)!.split(' ');
      used.set(pid, TICK_MS * (Number(fields[11]) + Number(fields[12])));
    }
  });
  return [...used.values()].reduce((sum, ms) => sum + ms, 0);
}

export async function startup(against: string | undefined): Promise<void> {
  if (process.platform !== 'linux') return console.log('\nThe benchmark `startup` needs Linux.');
  const cwd = mkdtempSync(join(tmpdir(), 'assay-startup-'));
  try {
    execFileSync(process.execPath, [commandOf(ROOT), 'init'], { cwd });
    const other = against && resolve(process.env.INIT_CWD ?? '', against);
    const samples = await inTurns(ROUNDS, {
      this: () => cpuTimeOf(ROOT, cwd),
      ...(other && { other: () => cpuTimeOf(other, cwd) }),
    });
    printSamples("CPU time of `assay run` on `init`'s project, over all its processes", samples);
    if (other) printRatio('this checkout over the other', median(samples.this!) / median(samples.other!));
    else console.log('  For a ratio, name another checkout with --against DIR.');
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
