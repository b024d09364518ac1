// From a key press to the end of the frame that shows it. An edit cancels a tuning, so each key gets a tuning of its own.
import { median } from '../../src/timing/statistics.ts';
import { App, expect } from '../app.ts';
import { doubling } from '../projects.ts';
import { withPage } from './browser.ts';
import { printRatio, printSamples } from './report.ts';
import { inTurns } from './turns.ts';

const GOAL_MS = 50;

/** Its candidates keep the adapter busy, and are too many to try before a key comes. */
const files = doubling({
  shape: [1024],
  body: `var idle = x[i];
  for (var round = 0; round < 500 + PAD; round++) { idle = sin(idle); }
  out[i] = 2 * x[i] + step(2, idle);`,
});
const tuned = `kernel.wgsl, tune: { PAD: [${[...Array(60).keys()]}] } }`;
files['contract.fkc.md'] = String(files['contract.fkc.md']).replace('kernel.wgsl }', tuned);
files['kernel.wgsl'] += '// ';

async function press(app: App, state: 'running' | 'idle'): Promise<number> {
  const { page } = app;
  await app.editor.press('ControlOrMeta+End');
  const watch = await app.text.evaluateHandle((lines) => {
    const before = lines.textContent;
    // A message that is posted in a frame arrives once that frame is drawn.
    const drawn = (): Promise<unknown> =>
      new Promise((resolve) => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = resolve;
        requestAnimationFrame(() => port2.postMessage(null));
      });
    const seen = new Promise<{ ms: number; during?: string }>((resolve) => {
      const time = async ({ timeStamp }: KeyboardEvent): Promise<void> => {
        const during = document.querySelector<HTMLElement>('[data-tuning]')?.dataset.tuning;
        do await drawn();
        while (lines.textContent === before);
        resolve({ ms: performance.now() - timeStamp, during });
      };
      addEventListener('keydown', time, { capture: true, once: true });
    });
    return { seen };
  });
  await page.keyboard.press('x');
  const { ms, during } = await watch.evaluate(({ seen }) => seen);
  if (during !== state) throw new Error(`The key came while the tuner was ${during}, and not ${state}.`);
  await page.locator('[data-phase="done"]').waitFor();
  return ms;
}

async function pressWhileTuning(app: App): Promise<number> {
  await app.start('Tuning');
  // By then it is timing candidates, and the panel draws as they come.
  await expect(app.page.locator('.decision')).toContainText('Best so far', { timeout: 60_000 });
  return press(app, 'running');
}

export async function typing(keys = 31): Promise<void> {
  const [TUNING, IDLE] = ['during a tuning', 'with nothing running'];
  const samples = await withPage('app', async (page) => {
    const app = new App(page);
    await app.open(files);
    await page.locator('[data-phase="done"]').waitFor();
    await app.show('Tuning');
    await page.locator('[data-tuning]').waitFor();
    // Every benchmark leaves out a round of warm-up, but a visitor types this key too.
    console.log(`\nThe page's first key, during a tuning: ${(await pressWhileTuning(app)).toFixed(1)} ms`);
    return inTurns(keys, { [TUNING]: () => pressWhileTuning(app), [IDLE]: () => press(app, 'idle') });
  });
  printSamples('From a key to the frame that shows it', samples);
  printRatio('During a tuning, over with nothing running', median(samples[TUNING]!) / median(samples[IDLE]!));
  printRatio(`The slowest key during a tuning, over ${GOAL_MS} ms`, Math.max(...samples[TUNING]!) / GOAL_MS, {
    most: 1,
  });
}
