import { expect, it } from 'vitest';
import { gpu } from '../engine/testing.ts';
import { disagreements, programFor } from './testing/agree.ts';
import { oracleOn } from './testing/dawn.ts';

const device = await oracleOn(gpu);

// `npm run bench -- agreement` tries 10,000.
it.each([0, 25, 50, 75])('the simulator agrees exactly with Dawn on 25 random programs from seed %i', async (first) => {
  for (let seed = first; seed < first + 25; seed++) {
    const job = programFor(device, seed);
    expect(await disagreements(device, job), job.code).toEqual([]);
  }
});
