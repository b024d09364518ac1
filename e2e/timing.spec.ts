import type { Page } from '@playwright/test';
import { expect, test } from './app.ts';
import { doubling } from './projects.ts';

/**
 * For the engine's worker: an adapter that says it is a GPU, whose clock moves 20 ms for each dispatch and not otherwise.
 * Every time is then that of the launch, however busy the machine.
 */
function modelGpu(): void {
  const { prototype: adapter } = GPUAdapter;
  const info = { vendor: 'model', architecture: '', device: '', description: '', isFallbackAdapter: false };
  Object.defineProperty(adapter, 'info', { get: () => info });
  const { requestDevice } = adapter;
  adapter.requestDevice = function (wanted) {
    const requiredFeatures = [...wanted.requiredFeatures].filter((name) => name !== 'timestamp-query');
    return requestDevice.call(this, { ...wanted, requiredFeatures, requiredLimits: {} });
  };
  let [ms, encodedMs] = [0, 0];
  performance.now = () => ms;
  const { dispatchWorkgroups } = GPUComputePassEncoder.prototype;
  GPUComputePassEncoder.prototype.dispatchWorkgroups = function (...counts) {
    encodedMs += 20;
    return dispatchWorkgroups.apply(this, counts);
  };
  const { submit } = GPUQueue.prototype;
  GPUQueue.prototype.submit = function (buffers) {
    ms = encodedMs;
    return submit.call(this, buffers);
  };
}

async function onModelGpu(page: Page): Promise<void> {
  await page.context().route(/\/worker-[^/]*\.js$/, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `if (self.name === 'core') (${modelGpu})();\n${await response.text()}` });
  });
}

test('on a GPU an example opens on a large case with cold caches, and a choice stands', async ({ app, page }) => {
  await onModelGpu(page);
  await page.goto('./');
  await app.pick(/^Vector add/, 'Examples');
  await expect(app.result('simple')).toHaveAttribute('data-case', 'large');
  await expect(page.locator('.footnotes summary')).toContainText('Medians with cold caches');

  await page.getByRole('combobox', { name: 'Case' }).selectOption({ label: 'small' });
  await expect(page.locator('.footnotes summary')).toContainText('Medians with warm caches');
  await app.expectPhase('done');
  await expect(app.result('simple')).toHaveAttribute('data-case', 'small');
  await expect(app.result('simple').locator('.speedup')).toHaveText('launch-bound');
});

test('a launch-bound result adds a larger case to a contract that has none', async ({ app, page }) => {
  await onModelGpu(page);
  await app.open(doubling({ keys: 'where: ["d0 <= 60000"]' }));
  await expect(app.result('only').locator('.speedup')).toHaveText('launch-bound');
  await app.button('Add a larger case').click();
  await expect(app.result('only')).toHaveAttribute('data-case', 'large');
  await app.expectVerdict('only', 'pass');
  await expect(app.text).toContainText(/name:\slarge,\sexplicit:\strue,\sdims:\s\{\sd0:\s51200/);

  await page.getByRole('combobox', { name: 'Case' }).selectOption({ label: 'one' });
  await expect(app.result('only')).toHaveAttribute('data-case', 'one');
  await app.button('Use the case large').click();
  await expect(app.result('only')).toHaveAttribute('data-case', 'large');
});
