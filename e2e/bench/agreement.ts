// The simulator against Dawn, on more than the tests have time for.
import { openGpu } from '../../src/node/dawn.ts';
import { BUILDS, disagreements, programFor } from '../../src/simulator/testing/agree.ts';
import { withinRounding } from '../../src/simulator/testing/compare.ts';
import { oracleOn } from '../../src/simulator/testing/dawn.ts';
import type { Job } from '../../src/simulator/testing/job.ts';
import { peerJobs } from './agreement-peers.ts';
import { standInForBrowser } from './gallery-shims.ts';
import { PEERS } from './page/jobs.ts';
import { printGoal } from './report.ts';

/** `run` gives null where the results differ and WGSL does not define them. */
async function tally(what: string, trials: { name: string; run: () => Promise<string[] | null> }[]): Promise<void> {
  let agreed = 0;
  let counted = 0;
  for (const { name, run } of trials) {
    const found = await run().catch((thrown: Error) => [thrown.message]);
    if (found) counted++;
    if (found?.length === 0) agreed++;
    else console.log(`    ${name}: ${found?.[0] ?? 'left out, since it uses a value that WGSL does not define'}`);
  }
  printGoal(`${what}: ${agreed} of ${counted} agree`, agreed > 0 && agreed === counted, 'all');
}

async function peerDisagreements(device: GPUDevice, job: Job): Promise<string[] | null> {
  let open = false;
  const listener = { access() {}, undefinedValue: () => void (open = true) };
  const builds = { 'listened to': { ...BUILDS['listened to'], listeners: [listener] } };
  const found = await disagreements(device, job, withinRounding, builds);
  return found.length > 0 && open ? null : found;
}

/** It leaves the process dressed as a browser, so it comes after the other benchmarks. */
export async function agreement(only: string[] | undefined, programs = 10_000): Promise<void> {
  const gpu = (await openGpu())!;
  const device = await oracleOn(gpu);
  console.log(`\nThe simulator against Dawn, ${device.features.has('shader-f16') ? 'with' : 'without'} f16`);
  const random = Array.from({ length: programs }, (_, seed) => ({
    name: `seed ${seed}`,
    run: () => disagreements(device, programFor(device, seed)),
  }));
  if (programs > 0) await tally('Random programs', random);
  standInForBrowser(gpu);
  for (const library of Object.keys(PEERS)) {
    const jobs = await peerJobs(library, only);
    const trials = jobs.map(({ name, job }) => ({
      name,
      run: () => peerDisagreements(device, job),
    }));
    await tally(`Shaders of ${library}`, trials);
  }
}
