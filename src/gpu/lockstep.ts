// Lets several tasks share their waits for the queue, which take 100 ms each in Firefox (bug 1870699). Only one task runs
// at a time, until it has something to submit. Once all have, that is submitted together, and they go on in order. So the
// waits are those of the longest task, and all but the GPU's work is still done one thing after another.

export interface Lockstep {
  /** `work` starts with that of the other tasks, and so its time is also theirs. */
  together<T>(work: () => Promise<T>): Promise<T>;
  /** Resolves once the other tasks have ended, or are here too. The device is then this task's alone. */
  last(): Promise<void>;
}

/** Starts some work. Once that has ended, it gives what lets its task go on. */
type Shared = () => Promise<() => void>;

/** A task awaits one call of its `lockstep` at a time. If any throws, this throws once all have ended. */
export async function inLockstep(tasks: ((lockstep: Lockstep) => Promise<void>)[]): Promise<void> {
  const shared: Shared[] = [];
  const deferred: (() => void)[] = [];
  const thrown: unknown[] = [];
  let pause = (): void => {};
  const untilPaused = (go: () => void): Promise<void> =>
    new Promise((resolve) => {
      pause = resolve;
      go();
    });
  const lockstep: Lockstep = {
    together: (work) =>
      new Promise((resolve) => {
        shared.push(async () => {
          const done = work();
          await Promise.allSettled([done]);
          return () => resolve(done);
        });
        pause();
      }),
    last: () =>
      new Promise((resolve) => {
        deferred.push(resolve);
        pause();
      }),
  };
  const run = (task: (typeof tasks)[number]): Promise<unknown> =>
    task(lockstep)
      .catch((reason: unknown) => thrown.push(reason))
      .finally(() => pause());

  for (const task of tasks) await untilPaused(() => void run(task));
  while (shared.length + deferred.length > 0) {
    const next =
      shared.length > 0 ? await Promise.all(shared.splice(0).map((start) => start())) : deferred.splice(0, 1);
    for (const go of next) await untilPaused(go);
  }
  if (thrown.length > 0) throw thrown[0];
}
