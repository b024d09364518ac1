// A command and all the processes beneath it, watched through Linux's /proc.
import { spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** What happens between two looks is missed. */
const POLL_MS = 5;

export const commandOf = (checkout: string): string => join(checkout, 'scripts/assay.mjs');

/** By process id, the text of the file `name` of a process and of all beneath it. */
function readTree(pid: string, name: string, texts = new Map<string, string>()): Map<string, string> {
  try {
    texts.set(pid, readFileSync(`/proc/${pid}/${name}`, 'utf8'));
    for (const thread of readdirSync(`/proc/${pid}/task`)) {
      const children = readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8').match(/\d+/g) ?? [];
      for (const child of children) readTree(child, name, texts);
    }
  } catch {
    // It has just ended.
  }
  return texts;
}

/** Runs `assay run` in `cwd`. It is watched, since `time` leaves out a process that is killed with its parent. */
export async function watchRun(
  checkout: string,
  cwd: string,
  name: 'stat' | 'status',
  look: (texts: Map<string, string>) => void,
): Promise<void> {
  const child = spawn(process.execPath, [commandOf(checkout), 'run', '.'], { cwd, stdio: 'ignore' });
  while (child.exitCode === null && child.signalCode === null) {
    look(readTree(String(child.pid), name));
    await sleep(POLL_MS);
  }
  if (child.exitCode !== 0) throw new Error(`\`assay run\` failed in ${checkout}.`);
}
