// The simulator against Dawn on the shaders that the benchmark's peers write, with the data that they were given.
import { expect, it } from 'vitest';
import { peerJobs } from '../../e2e/bench/agreement-peers.ts';
import { standInForBrowser } from '../../e2e/bench/gallery-shims.ts';
import { gpu } from '../engine/testing.ts';
import { BUILDS, disagreements } from './testing/agree.ts';
import { withinRounding } from './testing/compare.ts';
import { oracleOn } from './testing/dawn.ts';

const device = await oracleOn(gpu);
standInForBrowser(gpu);

// `npm run bench -- agreement` adds the other kernels, and ONNX Runtime, whose WebAssembly is slow to load.
const KERNELS = ['histogram', 'layer-norm', 'linear-gelu', 'prefix-sum', 'softmax'];

it.each(['jax-js', 'TF.js'])('the simulator agrees with Dawn on the shaders of %s', async (library) => {
  const jobs = await peerJobs(library, KERNELS);
  expect(jobs.length).toBeGreaterThan(9);
  for (const { name, job } of jobs) {
    const found = await disagreements(device, job, withinRounding, { listened: BUILDS['listened to'] });
    expect.soft(found.slice(0, 3), `${name}\n${job.code}`).toEqual([]);
  }
});
