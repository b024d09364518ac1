import { execFileSync, spawn } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { BLANK } from '../base/blank.ts';
import { ROOT } from '../cli/paths.ts';
import { tempFolder } from '../cli/testing.ts';

const PATIENCE = { timeout: 100_000, interval: 200 };

function living() {
  const lines = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,stat=,time=,args='], { encoding: 'utf8' });
  return lines
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith('Z'))
    .map(([pid, parent, , time, ...args]) => ({ pid: +pid, parent: +parent, time, command: args.join(' ') }));
}

function descendants(pid: number, all = living()) {
  return all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...descendants(child.pid, all)]);
}

test.skipIf(process.platform === 'win32').each(['run', 'tune'])(
  '`kill -9` on %s leaves no process, though the reference is busy and the engine cannot answer',
  async (command) => {
    const folder = tempFolder({ ...Object.fromEntries(BLANK), 'reference.js': 'export default () => { for (;;); }' });
    const cli = spawn(process.execPath, [join(ROOT, 'scripts/assay.mjs'), command, folder], { stdio: 'ignore' });
    onTestFinished(() => void cli.kill('SIGKILL'));
    const busy = () =>
      descendants(cli.pid).find(({ command, time }) => command.includes('process.mjs') && !/:00(\.\d+)?$/.test(time));
    await expect.poll(busy, PATIENCE).toBeDefined();
    const started = descendants(cli.pid).map(({ pid }) => pid);
    const left = () => living().filter(({ pid }) => started.includes(pid));
    onTestFinished(() => left().forEach(({ pid }) => process.kill(pid, 'SIGKILL')));

    // Stopped, neither can end by itself.
    const reference = busy();
    for (const pid of [reference.parent, reference.pid]) process.kill(pid, 'SIGSTOP');
    cli.kill('SIGKILL');
    await expect.poll(left, PATIENCE).toEqual([]);
  },
  300_000,
);
