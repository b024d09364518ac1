// The simulator against Dawn on every variant of the examples, and on the lessons' solutions. F16 needs lavapipe.
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { withoutBench } from '../../scripts/examples.ts';
import { context, examples } from '../engine/testing.ts';
import { lackOf } from '../gpu/limits.ts';
import { loadFolder } from '../node/folder.ts';
import { problemsOf } from '../verify/select.ts';
import { BUILDS, outputDisagreements } from './testing/agree.ts';

const LESSONS = fileURLToPath(new URL('../../public/lessons/', import.meta.url));

const lessons = readdirSync(LESSONS).map((name) => {
  const { project } = loadFolder(LESSONS + name);
  return { name, project: new Map(project).set('kernel.wgsl', project.get('solution.wgsl')) };
});

it.each([...examples, ...lessons])('the simulator agrees with Dawn on $name', async ({ project }) => {
  const device = await context.devices.current();
  let compared = 0;
  for (const problem of problemsOf(withoutBench(project), {}, context)) {
    for (const variant of problem.variants) {
      const planned = problem.plan(variant);
      if (!planned.ok || lackOf(planned.value.plan, device)) continue;
      const { plan } = planned.value;
      await problem.testData.generate();
      const contents = problem.contentsOf(plan);
      const dawn = await problem.executeOnAdapter(plan, async ({ backend, timeout }) =>
        (await backend.compile(plan, timeout)).execute(contents),
      );
      const options = { ...BUILDS['listened to'], subgroupSize: device.subgroupSizes[0] };
      const all = await outputDisagreements(plan, contents, dawn, options);
      // The verdict allows for the order of rows, which the two may rightly differ in.
      const unordered = problem.kernel.outputs.filter((one) => one.unordered).map(({ name }) => name);
      const found = all.filter((line) => !unordered.includes(line.split('[')[0]));
      if (unordered.length > 0)
        expect((await problem.with({ simulation: 'always' }).verify(variant)).verdict).toBe('pass');
      expect.soft(found, `${variant.name} on ${problem.case.name}, ${problem.key.dtypes}`).toEqual([]);
      compared++;
    }
  }
  expect(compared).toBeGreaterThan(0);
});
