import { expect, test } from 'vitest';
import { decodeReports, encodeReports } from '../../bench/link.ts';
import { report, row } from '../../bench/testing.ts';
import { bench as benchDevice } from '../../node/index.ts';
import { assay, tempFolder } from '../testing.ts';
import { bench } from './bench.ts';

const base = 'https://example.org/';
const first = report();
const second = report({
  adapter: 'other',
  rows: [row('transpose', { medianNs: 20_000, lowNs: 20_000, highNs: 20_000 })],
});
const [one, two] = [first, second].map((each) => encodeReports([each], base));

test('two links are shown side by side, with no adapter', async () => {
  const env = { VK_ICD_FILENAMES: '/nowhere' };
  const { status, stdout } = assay(tempFolder(), ['bench', one, '-'], { input: `${two}\r\n`, env });
  expect(stdout).toMatch(/transpose +B is 4\.00× as fast +80\.0 µs +50% +20\.0 µs +200% +512×512/);
  expect(decodeReports(stdout.trim().split('\n').at(-1))).toEqual({ ok: true, reports: [first, second] });
  expect(status).toBe(0);

  const { lines, document } = await bench([one], { markdown: true, base });
  expect(lines().join('\n')).toContain(`| Adapter | \`acme 9000\` |`);
  expect(document).toEqual({ reports: [first], url: one });
});

test.each([
  [[one, two, one], {}, /would be 3/],
  [[], { against: encodeReports([first, second], base) }, /would be 3/],
  [[one], { budget: 60 }, /--against/],
  [[one.slice(0, -3)], {}, /cut off/],
  [[], { kernel: ['matmull'] }, /no kernel `matmull`\. Did you mean `matmul`/],
  [[], { kernel: ['vector-add'] }, /no kernel `vector-add`/],
  [[], { budget: 1 }, /`budget`/],
])('a mistake is refused before anything runs (%#)', async (links, options, message) => {
  await expect(bench(links, { ...options, base })).rejects.toThrow(message);
});

test(
  "the library runs the package's own gallery, and keeps what it has when it is stopped",
  { timeout: 600_000 },
  async () => {
    const stopping = new AbortController();
    const onEvent = (event) => event.kind === 'report' && event.report.rows[0].best && stopping.abort();
    const against = report({ rows: [row('transpose', { case: 'small' })] });
    const options = { kernels: ['transpose', 'sum'], budget: 3600, against, stop: stopping.signal, onEvent };
    const { report: own, diagnostics } = await benchDevice(options);
    expect(own).toMatchObject({
      ended: 'stopped',
      rows: [
        { kernel: 'transpose', best: { case: 'small', tried: 0 } },
        { kernel: 'sum', passed: 0, best: null },
      ],
    });
    expect(diagnostics).toMatchObject([{ code: 'stopped' }]);
  },
);
