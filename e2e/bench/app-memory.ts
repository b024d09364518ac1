// What a long sitting leaves in memory. Every edit makes a kernel that no cache has seen, and waits for its run.
import type { CDPSession, Page } from '@playwright/test';
import { App, example } from '../app.ts';
import { withPage } from './browser.ts';
import { printRatio } from './report.ts';

const GOAL = { most: 1.2 };

/** Goes before each worker's own script. A buffer is live until it is destroyed or collected. */
const COUNT_BUFFERS = `{
  const [live, refs] = [new Set(), new WeakMap()];
  const [{ createBuffer }, { destroy }] = [GPUDevice.prototype, GPUBuffer.prototype];
  let made = 0;
  GPUDevice.prototype.createBuffer = function (descriptor) {
    const buffer = createBuffer.call(this, descriptor);
    live.add(refs.set(buffer, new WeakRef(buffer)).get(buffer));
    made++;
    return buffer;
  };
  GPUBuffer.prototype.destroy = function () {
    live.delete(refs.get(this));
    destroy.call(this);
  };
  self.countBuffers = () => ({ made, sizes: [...live].flatMap((ref) => ref.deref()?.size ?? []) });
}`;

interface Level {
  /** Bytes, by the page's or the worker's name. */
  heaps: Map<string, number>;
  buffers: { made: number; sizes: number[] };
}

const sum = (values: Iterable<number>): number => [...values].reduce((a, b) => a + b, 0);

/** Playwright gives no session for a worker, so its messages go through the browser's. */
async function heapOf(browser: CDPSession, targetId: string): Promise<number> {
  const { sessionId } = await browser.send('Target.attachToTarget', { targetId, flatten: false });
  let lastId = 0;
  const send = (method: string): Promise<Record<string, number>> =>
    new Promise((resolve, reject) => {
      const id = ++lastId;
      const onEvent = (event: { sessionId: string; message: string }): void => {
        const reply = JSON.parse(event.message);
        if (event.sessionId !== sessionId || reply.id !== id) return;
        browser.off('Target.receivedMessageFromTarget', onEvent);
        if (reply.error) reject(new Error(reply.error.message));
        else resolve(reply.result);
      };
      browser.on('Target.receivedMessageFromTarget', onEvent);
      browser.send('Target.sendMessageToTarget', { sessionId, message: JSON.stringify({ id, method }) }).catch(reject);
    });
  // The second takes what the first one's finalizers let go.
  for (let round = 0; round < 2; round++) await send('HeapProfiler.collectGarbage');
  const { usedSize, backingStorageSize, embedderHeapUsedSize } = await send('Runtime.getHeapUsage');
  await browser.send('Target.detachFromTarget', { sessionId });
  // Objects, the contents of arrays, and the DOM.
  return usedSize! + backingStorageSize! + embedderHeapUsedSize!;
}

async function levelOf(page: Page): Promise<Level> {
  const browser = await page.context().browser()!.newBrowserCDPSession();
  const heaps = new Map<string, number>();
  for (const { type, url, targetId } of (await browser.send('Target.getTargets')).targetInfos) {
    // A reference's worker, from a blob, ends with its call.
    if (!['page', 'worker'].includes(type) || !url.startsWith('http')) continue;
    const worker = page.workers().find((worker) => worker.url() === url);
    const name = type === 'page' ? 'page' : `${(await worker!.evaluate('self.name')) || url.split('/').at(-1)} worker`;
    heaps.set(name, await heapOf(browser, targetId));
  }
  await browser.detach();
  const workers = page.workers().filter((worker) => worker.url().startsWith('http'));
  if (heaps.size !== 1 + workers.length) throw new Error('A worker’s heap was not measured.');
  const count = 'self.name === "core" ? countBuffers() : null';
  const core = await Promise.all(workers.map((worker) => worker.evaluate<Level['buffers'] | null>(count)));
  const buffers = core.find(Boolean);
  if (!heaps.has('core worker') || !buffers?.made) throw new Error('The worker that runs kernels was not measured.');
  return { heaps, buffers };
}

async function edit(app: App, salt: number): Promise<void> {
  await app.editor.press('ControlOrMeta+End');
  await app.editor.press('Shift+Home');
  // The phase is `done` before the edit too, so it is watched for and not polled.
  const watch = await app.page.evaluateHandle(() => ({
    ran: new Promise<void>((resolve) => {
      const status = document.querySelector<HTMLElement>('[data-phase]')!;
      const observer = new MutationObserver(() => {
        if (status.dataset.phase !== 'done') return;
        observer.disconnect();
        resolve();
      });
      observer.observe(status, { attributeFilter: ['data-phase'] });
    }),
  }));
  await app.page.keyboard.insertText(`const SALT = ${salt};`);
  await watch.evaluate(({ ran }) => ran);
  await watch.dispose();
  await app.expectVerdict('simple', 'pass');
}

export async function memory(early = 50, late = 500): Promise<void> {
  if (![early, late].every(Number.isInteger) || early < 1 || late <= early) {
    throw new Error('--edits takes two counts, the smaller first, as in 50,500.');
  }
  const files = example('vector-add');
  const kernel = files['add.wgsl']!.replace('id.x < len', 'id.x < len && id.y < SALT');
  const [before, after] = await withPage('app', async (page) => {
    await page.route('**/assets/worker-*.js', async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: COUNT_BUFFERS + (await response.text()) });
    });
    const app = new App(page);
    await app.open({ ...files, 'add.wgsl': `${kernel}const SALT = 1;` });
    await app.tab('add.wgsl').click();
    await page.locator('[data-phase="done"]').waitFor();
    const levels: Level[] = [];
    for (let edits = 1; edits <= late; edits++) {
      await edit(app, 1000 + edits);
      if (edits === early || edits === late) levels.push(await levelOf(page));
    }
    return levels as [Level, Level];
  });

  const megabytes = (bytes = 0): string => `${(bytes / 1e6).toFixed(1)} MB`.padStart(8);
  const buffers = ({ buffers: { made, sizes } }: Level): string =>
    `${sizes.length} of ${made} made, ${sum(sizes)} bytes`;
  // None and none is no growth.
  const growth = (from: number, to: number): number => (to === from ? 1 : to / from);
  console.log(`\nMemory after ${early} and after ${late} edits and runs of vector add, with garbage collected`);
  for (const name of new Set([...before.heaps.keys(), ...after.heaps.keys()])) {
    console.log(`  ${megabytes(before.heaps.get(name))} ${megabytes(after.heaps.get(name))}  ${name}`);
  }
  console.log(`  Live GPU buffers: ${buffers(before)}; then ${buffers(after)}`);
  printRatio('Heap', growth(sum(before.heaps.values()), sum(after.heaps.values())), GOAL);
  printRatio('Live GPU buffers', growth(before.buffers.sizes.length, after.buffers.sizes.length), GOAL);
  printRatio('Their bytes', growth(sum(before.buffers.sizes), sum(after.buffers.sizes)), GOAL);
}
