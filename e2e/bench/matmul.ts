import { median } from '../../src/gpu/statistics.ts';
import { example } from '../app.ts';
import { withPage } from './browser.ts';
import type { Race } from './page/matmul.ts';
import { printRatio, printSamples } from './report.ts';

const ROUNDS = 9;

export async function matmul(): Promise<void> {
  const { adapter, size, samples } = await withPage('peers', async (page) => {
    await page.goto('./');
    const files = Object.entries(example('matmul'));
    return page.evaluate((args) => (window as unknown as { race: Race }).race(...args), [
      files,
      ROUNDS,
    ] as Parameters<Race>);
  });
  const on = `${adapter.name}${adapter.software ? ', a software adapter' : ''}`;
  printSamples(`Matmul ${size}, f32, on ${on}. Call to result, every output verified`, samples);
  const ranked = Object.keys(samples).sort((a, b) => median(samples[a]!) - median(samples[b]!));
  const [ours, peer] = [true, false].map((own) => ranked.find((name) => name.startsWith('Assay') === own)!);
  printRatio(`Speed of ${ours} over ${peer}`, median(samples[peer!]!) / median(samples[ours!]!), { least: 1 });
}
