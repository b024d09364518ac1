import { afterAll, expect, it } from 'vitest';
import { unwrap } from '../base/outcome.ts';
import { DOUBLE, gpu, main, project } from '../engine/testing.ts';
import { Pool } from '../gpu/bound-plan.ts';
import { Device } from '../gpu/device.ts';
import { problemsOf } from '../verify/select.ts';
import { benchmarkFor } from './benchmark.ts';

const device = await Device.open(gpu);
afterAll(() => device.gpu.destroy());

/** By group and binding of the first dispatch: how many places in memory a batch of three binds there. */
async function placesOf(options) {
  const [problem] = problemsOf(project(options), {});
  const { plan } = unwrap(problem.plan(problem.variants[0]));
  const entriesOf = new Map();
  const create = device.gpu.createBindGroup.bind(device.gpu);
  device.gpu.createBindGroup = (descriptor) => {
    const group = create(descriptor);
    entriesOf.set(group, descriptor.entries);
    return group;
  };
  const offsets = {};
  const { bindings } = plan.shaders[plan.dispatches[0].shader];
  const setBindGroup = (index, group) => {
    for (const { binding, resource } of entriesOf.get(group)) {
      const { name } = bindings.find((one) => one.group === index && one.binding === binding);
      (offsets[name] ??= new Set()).add(resource.offset);
    }
  };
  const clock = { time: async (encode) => (encode({ setBindGroup, setPipeline() {}, dispatchWorkgroups() {} }), 1) };
  const pool = new Pool(device);
  await (await benchmarkFor(pool, { plan, contents: plan.buffers.map(() => null) }, clock)).time(3);
  pool.destroy();
  device.gpu.createBindGroup = create;
  return Object.fromEntries(Object.entries(offsets).map(([name, { size }]) => [name, size]));
}

// A copy is cold in a GPU's cache, so one that is not needed would slow its variant alone.
it.each([
  ['an input that is only declared `read_write`', { wgsl: `var<storage, read_write> x: array<f32>;\n${DOUBLE}` }, {}],
  ['an output that is added to', { wgsl: main('out[id.x] += x[id.x];') }, { out: 3 }],
  [
    'scratch',
    { wgsl: main('s[id.x] += x[id.x]; out[id.x] = s[id.x];'), variant: { scratch: [{ name: 's', shape: ['len'] }] } },
    { s: 3 },
  ],
])('copies only what one execution changes for the next: %s', async (_, options, copied) => {
  expect(await placesOf(options)).toEqual({ x: 1, out: 1, ...copied });
});
