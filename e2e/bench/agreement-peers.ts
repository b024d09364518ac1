// What the gallery's peers dispatch for each kernel's small case, in every way that the benchmark tries them.
import { galleryKernel } from '../../scripts/cards.ts';
import { exampleProjects } from '../../scripts/examples.ts';
import { unwrap } from '../../src/base/outcome.ts';
import { callReference } from '../../src/node/reference.ts';
import { captureJobs } from '../../src/simulator/testing/capture.ts';
import type { Job } from '../../src/simulator/testing/job.ts';
import { problemOf } from '../../src/verify/select.ts';
import { TestData } from '../../src/verify/test-data.ts';
import { taskOf } from './page/assay.ts';
import type { Way } from './page/entrant.ts';
import { PEERS } from './page/jobs.ts';

async function callOnce({ open }: Way): Promise<void> {
  // The gallery's benchmark reports the ways that a library refuses.
  const entrant = await open().catch(() => null);
  if (!entrant) return;
  await entrant.call();
  entrant.flush?.();
  await entrant.device.queue.onSubmittedWorkDone();
}

/** The first dispatch of each distinct shader, by the kernel and the way. It needs `standInForBrowser`. */
export async function peerJobs(library: string, only?: string[]): Promise<{ name: string; job: Job }[]> {
  const { peer } = await PEERS[library]!();
  const found = new Map<string, { name: string; job: Job }>();
  for (const { name, project } of exampleProjects(only)) {
    const kernel = galleryKernel(project);
    if (!kernel) continue;
    const workload = unwrap(problemOf(project, { kernel: kernel.name })!.workload);
    const task = taskOf(workload, new TestData(project, workload, callReference));
    let ways: Way[] | string = [];
    // A library may fill buffers as it starts, and those must be open to copying.
    await captureJobs(async () => (ways = await peer(name, task)));
    for (const way of typeof ways === 'string' ? [] : ways) {
      const jobs = await captureJobs(() => callOnce(way.fallback ?? way));
      for (const job of jobs) if (!found.has(job.code)) found.set(job.code, { name: `${name}, ${way.name}`, job });
    }
  }
  return [...found.values()];
}
