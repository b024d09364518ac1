import { spawn, type ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';

/**
 * Ends `child` when this process ends, even by SIGKILL. A busy child cannot notice that by itself, so a shell waits on a
 * pipe that the system closes with this process. On Windows, Node puts children in a job that ends with their parent.
 */
export function tether(child: ChildProcess): void {
  if (process.platform === 'win32' || child.pid === undefined) return;
  const watchdog = spawn('/bin/sh', ['-c', `read line; kill -9 ${child.pid}`], {
    env: {},
    stdio: ['pipe', 'ignore', 'ignore'],
    // A signal to this process's whole group must leave it to do its work.
    detached: true,
  });
  // Without a shell the child still ends by itself, once it is idle or out of time.
  watchdog.on('error', () => {});
  watchdog.unref();
  (watchdog.stdin as Socket | undefined)?.unref();
  // The child's id may go to another process.
  child.once('exit', () => watchdog.kill('SIGKILL'));
}
