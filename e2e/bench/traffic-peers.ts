// What the peers dispatch when they believe that the adapter is a certain GPU. It is a process of its own, since a
// library asks about the adapter only once. Nothing that they dispatch is executed.
import { once } from 'node:events';
import { promisify } from 'node:util';
import { exampleProject } from '../../scripts/examples.ts';
import { unwrap } from '../../src/base/outcome.ts';
import { openGpu } from '../../src/node/dawn.ts';
import { callReference } from '../../src/node/reference.ts';
import { captureJobs } from '../../src/simulator/testing/capture.ts';
import type { Job } from '../../src/simulator/testing/job.ts';
import { problemOf } from '../../src/verify/select.ts';
import { TestData } from '../../src/verify/test-data.ts';
import { standInForBrowser } from './gallery-shims.ts';
import { taskOf } from './page/assay.ts';
import type { Entrant, Way } from './page/entrant.ts';
import { PEERS } from './page/jobs.ts';

export interface Request {
  ids: string[];
  case: string;
  info: Partial<GPUAdapterInfo>;
}

/** One call of a library, in one of its ways. */
export interface Captured {
  id: string;
  library: string;
  way: string;
  jobs: Job[];
}

async function call(entrant: Entrant): Promise<void> {
  await entrant.call();
  entrant.flush?.();
  await entrant.device.queue.onSubmittedWorkDone();
}

/** The second call, since the first may also rearrange the weights. */
async function jobsOf({ open }: Way): Promise<Job[]> {
  let entrant!: Entrant;
  await captureJobs(async () => call((entrant = await open())), false);
  return captureJobs(() => call(entrant), false);
}

const [request] = (await once(process, 'message')) as [Request];
const send = promisify<Captured>(process.send!.bind(process));
const gpu = (await openGpu())!;
standInForBrowser(gpu);
const { info } = (await gpu.requestAdapter())!;
if (request.info.vendor === 'intel' && info.architecture === 'swiftshader') {
  console.log("  Intel is not tested: SwiftShader takes gigabytes to compile the peers' shaders for it. Use lavapipe.");
  process.exit();
}
const infos = Object.getPrototypeOf(info);
for (const [name, value] of Object.entries({ ...request.info, isFallbackAdapter: false }))
  Object.defineProperty(infos, name, { value });

for (const id of request.ids) {
  const project = exampleProject(id);
  const workload = unwrap(problemOf(project, { case: request.case })!.workload);
  const task = taskOf(workload, new TestData(project, workload, callReference));
  for (const [library, load] of Object.entries(PEERS)) {
    const { peer } = await load();
    let ways: Way[] | string = [];
    // A library may fill buffers as it starts, and those must be open to copying.
    await captureJobs(async () => (ways = await peer(id, task)));
    for (const way of typeof ways === 'string' ? [] : ways.map((one: Way) => one.fallback ?? one)) {
      await jobsOf(way).then(
        (jobs) => send({ id, library, way: way.name, jobs }),
        (thrown: Error) => console.log(`    ${id}, ${library}, ${way.name}: ${thrown.message}`),
      );
    }
  }
}
process.exit();
