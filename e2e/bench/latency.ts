// From a key press in the real app to the new verdict in its DOM, beside the least that WebGPU needs for the same
// kernel. Every kernel has a constant of its own, so that neither side meets a cache.
import type { Page } from '@playwright/test';
import { DEBOUNCE_MS } from '../../src/app/session/store.ts';
import { lowerProject } from '../../src/engine/lower.ts';
import { median } from '../../src/timing/statistics.ts';
import { App, example } from '../app.ts';
import { withPage } from './browser.ts';
import { printRatio, printSamples } from './report.ts';
import { inTurns } from './turns.ts';

const ROUNDS = 31;
const LENGTH = 1001;

const files = example('vector-add');
const kernel = files['add.wgsl']!.replace('id.x < len', 'id.x < len && id.y < SALT');
let salt = 1000;

async function edit(app: App): Promise<number> {
  const { page } = app;
  await app.editor.press('ControlOrMeta+End');
  await app.editor.press('Shift+Home');
  await page.keyboard.insertText(`const SALT = ${++salt}`);
  await app.expectVerdict('simple', 'error');
  await app.expectPhase('done');
  const watch = await page.evaluateHandle(() => {
    let pressed = 0;
    addEventListener('keydown', ({ timeStamp }) => (pressed = timeStamp), { capture: true, once: true });
    const ms = new Promise<number>((resolve) => {
      const observer = new MutationObserver(() => {
        if (!document.querySelector('[data-verdict="pass"]:not([data-stale])')) return;
        resolve(performance.now() - pressed);
        observer.disconnect();
      });
      observer.observe(document.body, {
        subtree: true,
        childList: true,
        attributeFilter: ['data-verdict', 'data-stale'],
      });
    });
    return { ms };
  });
  await page.keyboard.press(';');
  const ms = await watch.evaluate(({ ms }) => ms);
  await app.expectPhase('done');
  return ms - DEBOUNCE_MS;
}

async function bare(page: Page): Promise<() => Promise<number>> {
  const device = await page.evaluateHandle(async () => (await navigator.gpu.requestAdapter())!.requestDevice());
  return () => {
    const project = new Map(Object.entries({ ...files, 'add.wgsl': `${kernel}const SALT = ${++salt};` }));
    const code = lowerProject(project, { case: 'small' }).modules[0]!.wgsl;
    return device.evaluate(
      async (gpu, { code, length, pause }) => {
        const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
        const buffers = [0, 1, 2].map(() =>
          gpu.createBuffer({ size: 4 * length, usage: STORAGE | COPY_SRC | COPY_DST }),
        );
        const staging = gpu.createBuffer({ size: 4 * length, usage: MAP_READ | COPY_DST });
        for (const input of buffers.slice(0, 2)) gpu.queue.writeBuffer(input, 0, new Float32Array(length).fill(1));
        // The app, too, starts from a pause.
        await new Promise((resolve) => setTimeout(resolve, pause));
        const started = performance.now();
        const pipeline = gpu.createComputePipeline({
          layout: 'auto',
          compute: { module: gpu.createShaderModule({ code }) },
        });
        const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
        const encoder = gpu.createCommandEncoder();
        const pass = encoder.beginComputePass();
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, gpu.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
        pass.dispatchWorkgroups(Math.ceil(length / 64));
        pass.end();
        encoder.copyBufferToBuffer(buffers[2]!, 0, staging, 0, staging.size);
        gpu.queue.submit([encoder.finish()]);
        await staging.mapAsync(GPUMapMode.READ);
        const ms = performance.now() - started;
        if (new Float32Array(staging.getMappedRange()).some((sum) => sum !== 2))
          throw new Error('The bare run is wrong.');
        return ms;
      },
      { code, length: LENGTH, pause: DEBOUNCE_MS },
    );
  };
}

export async function latency(): Promise<void> {
  const [OURS, BARE] = ['key press to verdict, less the debounce', 'bare compile, dispatch and read-back'];
  const samples = await withPage('app', async (page) => {
    const app = new App(page);
    await app.open({ ...files, 'add.wgsl': `${kernel}const SALT = 1;` });
    await app.tab('add.wgsl').click();
    return inTurns(ROUNDS, { [OURS]: () => edit(app), [BARE]: await bare(page) });
  });
  printSamples(`An edit to vector add, with a debounce of ${DEBOUNCE_MS} ms`, samples);
  printRatio('Time over bare WebGPU', median(samples[OURS]!) / median(samples[BARE]!), { most: 2 });
}
