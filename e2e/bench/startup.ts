// The CPU time of `assay run` on `init`'s project, which is mostly that of starting, against another checkout's.
import { execFileSync, spawn } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ROOT } from '../../src/cli/paths.ts';
import { median } from '../../src/timing/statistics.ts';
import { printRatio, printSamples } from './report.ts';
import { inTurns } from './turns.ts';

const ROUNDS = 7;
/** What a process uses after the last look at it is missed. */
const POLL_MS = 5;
/** Linux reports CPU time in hundredths of a second. */
const TICK_MS = 10;

const commandOf = (checkout: string): string => join(checkout, 'scripts/assay.mjs');

/** Notes the user and system time of a process and of all beneath it. */
function observe(pid: string, used: Map<string, number>): void {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)!.split(' ');
    used.set(pid, TICK_MS * (Number(fields[11]) + Number(fields[12])));
    for (const thread of readdirSync(`/proc/${pid}/task`)) {
      const children = readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8').match(/\d+/g) ?? [];
      for (const child of children) observe(child, used);
    }
  } catch {
    // It has just ended.
  }
}

/** By watching, since `time` leaves out a process that is killed with its parent, as the reference's is. */
async function cpuTimeOf(checkout: string, cwd: string): Promise<number> {
  const child = spawn(process.execPath, [commandOf(checkout), 'run', '.'], { cwd, stdio: 'ignore' });
  const used = new Map<string, number>();
  while (child.exitCode === null && child.signalCode === null) {
    observe(String(child.pid), used);
    await sleep(POLL_MS);
  }
  if (child.exitCode !== 0) throw new Error(`\`assay run\` failed in ${checkout}.`);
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
