// The simulator against Dawn, on more than the tests have time for.
import { openGpu } from '../../src/node/dawn.ts';
import { BUILDS, disagreements, programFor } from '../../src/simulator/testing/agree.ts';
import { withinRounding } from '../../src/simulator/testing/compare.ts';
import { oracleOn } from '../../src/simulator/testing/dawn.ts';
import { peerJobs } from './agreement-peers.ts';
import { standInForBrowser } from './gallery-shims.ts';
import { PEERS } from './page/jobs.ts';
import { printGoal } from './report.ts';

async function tally(what: string, trials: { name: string; run: () => Promise<string[]> }[]): Promise<void> {
  let agreed = 0;
  for (const { name, run } of trials) {
    const [first] = await run().catch((thrown: Error) => [thrown.message]);
    if (first) console.log(`    ${name}: ${first}`);
    else agreed++;
  }
  printGoal(`${what}: ${agreed} of ${trials.length} agree`, agreed > 0 && agreed === trials.length, 'all');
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
  const builds = { 'listened to': BUILDS['listened to']! };
  for (const library of Object.keys(PEERS)) {
    const jobs = await peerJobs(library, only);
    const trials = jobs.map(({ name, job }) => ({
      name,
      run: () => disagreements(device, job, withinRounding, builds),
    }));
    await tally(`Shaders of ${library}`, trials);
  }
}
