import { afterAll, expect, it, onTestFinished, vi } from 'vitest';
import { unwrap } from '../base/outcome.ts';
import { context, DOUBLE, gpu, main, project } from '../engine/testing.ts';
import { Pool } from '../gpu/bound-plan.ts';
import { Device } from '../gpu/device.ts';
import { problemsOf } from '../verify/select.ts';
import { benchmarkFor } from './benchmark.ts';
import { Stopwatch } from './stopwatch.ts';

const device = await Device.open(gpu);
// A device with small buffers gets few copies for cold caches: 1 MiB of them.
Object.defineProperty(device.gpu, 'limits', { value: { maxBufferSize: 2 ** 21 } });
afterAll(() => device.gpu.destroy());

const IN_PLACE = { wgsl: main('if (id.x < len) { out[id.x] += 100; }'), output: { aliasing: 'in_place(x)' } };
const runnablesOf = (options, adapter = device.details) => {
  const [problem] = problemsOf(project(options), {}, context);
  return problem.variants.map((variant) => problem.runnable(unwrap(problem.plan(variant)).plan, adapter));
};

/** Times a batch of each variant. Gives, by the name of each binding, the places in memory that it met in turn. */
async function placesOf(options, size = 3, afterPass = () => {}) {
  const runnables = runnablesOf(options);
  const { bindings } = runnables[0].plan.shaders[0];
  const groups = vi.spyOn(device.gpu, 'createBindGroup');
  const { setBindGroup } = GPUComputePassEncoder.prototype;
  const places = {};
  vi.spyOn(GPUComputePassEncoder.prototype, 'setBindGroup').mockImplementation(function (index, group) {
    const [{ entries }] = groups.mock.calls[groups.mock.results.findIndex(({ value }) => value === group)];
    for (const { binding, resource } of entries) {
      const { name, kind } = bindings.find((one) => one.group === index && one.binding === binding);
      if (kind === 'storage') (places[name] ??= []).push(resource);
    }
    setBindGroup.call(this, index, group);
  });
  const pool = new Pool(device);
  onTestFinished(() => (vi.restoreAllMocks(), pool.destroy()));
  const batches = [];
  for (const runnable of runnables) {
    const benchmark = await benchmarkFor(pool, runnable);
    const finish = (encoder, executions) => (afterPass(encoder, places), benchmark.finish(encoder, executions));
    batches.push({ benchmark: { ...benchmark, finish }, size, costNs: 0 });
  }
  const watch = (work) => device.watchSubmit(runnables[0].plan.span, work);
  await new Stopwatch(device.gpu, true, watch).time(batches);
  return places;
}

const distinct = (places, field) =>
  Object.fromEntries(Object.entries(places).map(([name, all]) => [name, new Set(all.map((one) => one[field])).size]));

// A copy is cold in a GPU's cache, so one that is not needed would slow its variant alone.
it.each([
  ['an input that is only declared `read_write`', { wgsl: `var<storage, read_write> x: array<f32>;\n${DOUBLE}` }, {}],
  ['an output that is added to', { wgsl: main('out[id.x] += x[id.x];') }, { out: 3 }],
  [
    'scratch',
    { wgsl: main('s[id.x] += x[id.x]; out[id.x] = s[id.x];'), variant: { scratch: [{ name: 's', shape: ['len'] }] } },
    { s: 3 },
  ],
])('for warm caches, copies only what one execution changes for the next: %s', async (_, options, copied) => {
  expect(distinct(await placesOf(options), 'offset')).toEqual({ x: 1, out: 1, ...copied });
});

it('for cold caches, has the variants go round the same copies of inputs and outputs', async () => {
  const places = await placesOf({ wgsl: { a: DOUBLE, b: `${DOUBLE}const b = 1;` }, len: 2 ** 14, caches: 'cold' }, 5);
  expect(distinct(places, 'buffer')).toEqual({ x: 1, out: 1 });
  for (const all of Object.values(places))
    expect(all.map(({ offset }) => offset / 2 ** 16)).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 0, 1]);
});

it('gives each execution of many passes the input, and never an output', async () => {
  const staging = device.gpu.createBuffer({ size: 2 ** 12, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  let seen = 0;
  const keep = (encoder, places) => {
    for (const { buffer, offset } of Object.values(places)[0].slice(seen))
      encoder.copyBufferToBuffer(buffer, offset, staging, 4 * seen++, 4);
  };
  const [{ contents }] = runnablesOf({ ...IN_PLACE, len: 2 ** 16 });
  await placesOf({ ...IN_PLACE, len: 2 ** 16, caches: 'cold' }, 13, keep);
  await staging.mapAsync(GPUMapMode.READ);
  const expected = Math.fround(new Float32Array(contents[0].buffer)[0] + 100);
  expect([...new Float32Array(staging.getMappedRange(), 0, seen)]).toEqual(Array(13).fill(expected));
});

it.each([
  ['a GPU, on 1 MiB', { len: 2 ** 17 }, false, 'cold'],
  ['a GPU, on less', { len: 2 ** 16 }, false, 'warm'],
  ['a GPU, where the contract says so', { len: 2 ** 17, caches: 'warm' }, false, 'warm'],
  ['a software adapter', { len: 2 ** 17 }, true, 'warm'],
])('chooses the caches for %s', (_, options, software, caches) => {
  expect(runnablesOf(options, { software })).toMatchObject([{ caches }]);
});
