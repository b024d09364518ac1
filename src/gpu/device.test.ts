import { expect, it } from 'vitest';
import { engineOn, gpuWith, outcome, project } from '../engine/testing.ts';

it('takes an adapter that refuses a device, as one does while its driver restarts, for a loss', async () => {
  let refuses = true;
  const change = (device) => {
    if (!refuses) return device;
    device.destroy();
    throw new DOMException('DXGI_ERROR_DEVICE_REMOVED', 'OperationError');
  };
  const engine = engineOn({ gpu: gpuWith({ change }) });
  expect(await engine.adapter()).toBeNull();
  expect((await outcome({}, engine)).said).toMatch(/^error\ndevice-lost .*DXGI_ERROR_DEVICE_REMOVED/);
  refuses = false;
  expect((await outcome({}, engine)).said).toBe('pass');
  await engine.dispose();
});

it('says that a case is too large where its data cannot be allocated', async () => {
  const change = (device) => {
    const create = device.createBuffer.bind(device);
    const createBuffer = (descriptor) => {
      if (descriptor.usage & GPUBufferUsage.MAP_READ) new ArrayBuffer(2 ** 52);
      return create(descriptor);
    };
    return Object.assign(device, { createBuffer });
  };
  const engine = engineOn({ gpu: gpuWith({ change }) });
  expect((await outcome({}, engine)).said).toMatch(/^error\nlaunch-limit .*too little memory/);
  await engine.dispose();
});

it('keeps the verdicts where there is no memory left for timing', async () => {
  const createQuerySet = () => {
    throw new RangeError('Array buffer allocation failed');
  };
  const engine = engineOn({ gpu: gpuWith({ change: (device) => Object.assign(device, { createQuerySet }) }) });
  expect(await outcome({}, engine)).toMatchObject({
    medianNs: null,
    said: expect.stringMatching(/^pass\nlaunch-limit .*not timed/),
  });
  await engine.dispose();
});

it('does not fail a kernel for a device that is lost while `check` runs it again', async () => {
  let executions = 0;
  let last = Infinity;
  const change = (device) => {
    const encoder = device.createCommandEncoder.bind(device);
    const createCommandEncoder = () => (++executions > last && device.destroy(), encoder());
    return Object.assign(device, { createCommandEncoder });
  };
  const counting = engineOn({ gpu: gpuWith({ change }) });
  await counting.run(project(), { timing: false });
  await counting.dispose();
  // The verdict takes as many again, and the repeated runs come next.
  last = 2 * executions;
  const engine = engineOn({ gpu: gpuWith({ change }) });
  const { results } = await engine.check(project({ determinism: 'bitwise' }), { bail: true });
  expect(results).toMatchObject([{ verdict: 'error', findings: [{ code: 'device-lost' }] }]);
  await engine.dispose();
});
