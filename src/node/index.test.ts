// The library as a program uses it, on Dawn.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startOf } from '../base/diagnostic.ts';
import { tempFolder } from '../cli/testing.ts';
import { DOUBLE, gpu, main, project } from '../engine/testing.ts';
import { encodeLink } from '../share/link.ts';
import { readNpy } from '../tensor/npy.ts';
import { AssayError, open } from './index.ts';

const FILES = Object.fromEntries(project({ wgsl: { right: DOUBLE, wrong: DOUBLE.replace('2 *', '3 *') } }));
const QUICK = { budget: 1, minSamples: 3, variant: 'right' };

async function opened(source, options?) {
  const one = await open(source, options);
  onTestFinished(() => one.close());
  return one;
}

const verdicts = ({ results }) => results.map(({ verdict }) => verdict);

test('on the simulator, it runs and checks, and refuses what needs times', async () => {
  const one = await opened(FILES, { adapter: 'simulator' });
  expect((await one.run()).results).toMatchObject(['pass', 'fail'].map((verdict) => ({ verdict, simulated: true })));
  const { results } = await one.check({ variant: 'right' });
  expect(results.at(-1)).toMatchObject({ verdict: 'pass', generated: true, simulated: true });
  for (const method of ['tune', 'export', 'prepare'])
    await expect(one[method]()).rejects.toMatchObject({ code: 'usage' });
  await expect(open(FILES, { adapter: 'gpu' })).rejects.toMatchObject({ code: 'usage' });
});

test.each([
  ['a folder', () => tempFolder(FILES)],
  ['the URL of a folder', () => pathToFileURL(tempFolder(FILES))],
  ['a link', () => encodeLink(new Map(Object.entries(FILES)), 'https://example.org/')],
  ['files', () => FILES],
  [
    'files as bytes, with a BOM and CRLF',
    () =>
      new Map(
        Object.entries(FILES).map(([path, text]) => [
          `./${path}`,
          Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
        ]),
      ),
  ],
])('opens %s', async (_, source) => {
  expect(await (await opened(source())).run({ timing: false })).toMatchObject({
    adapter: { name: expect.any(String) },
    results: [
      { variant: 'right', verdict: 'pass', medianNs: null },
      { variant: 'wrong', verdict: 'fail', findings: [{ code: 'mismatch' }] },
    ],
    diagnostics: [],
  });
});

test.each([
  ['nowhere', 'not-found', /no folder/],
  ['https://example.org/#assay=1.900.abc', 'link', /cut off/],
  [{ 'k.wgsl': '' }, 'no-contract', /no contract/],
  [{ ...FILES, '../k.wgsl': '' }, 'usage', /leaves the project/],
  [{ ...FILES, 'k.wgsl': 3 }, 'usage', /`k.wgsl` must be a string/],
])('says why it cannot open source %#', async (source, code, message) => {
  await expect(open(source)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});

test('rejects a misspelt option, a bad value, an unknown name, and any call once it is closed', async () => {
  const one = await opened(FILES);
  await expect(one.run({ varient: 'right' })).rejects.toThrow(/no option `varient`.*`variant`/);
  await expect(one.tune({ budget: -1 })).rejects.toThrow(/`budget` of `tune`/);
  await expect(one.check({ variant: 'rigth' })).rejects.toThrow(/no variant `rigth`/);
  await expect(one.prepare({ dtypes: ['I32', 'I32'] })).rejects.toThrow(/no dtype key/);
  const last = one.run({ variant: 'right' });
  await one.close();
  expect((await last).results[0].medianNs).toBeGreaterThan(0);
  await expect(one.run()).rejects.toBeInstanceOf(AssayError);
});

test('reports events, and goes on after an abandoned call', async () => {
  const one = await opened(FILES);
  const abandon = new AbortController();
  const abandoned = one.run({
    signal: abandon.signal,
    onEvent: ({ kind }) => kind === 'result' && abandon.abort('no'),
  });
  await expect(abandoned).rejects.toBe('no');
  const kinds = new Set();
  const { audits } = await one.check({ variant: 'right', onEvent: ({ kind }) => kinds.add(kind) });
  expect(audits).toMatchObject([{ variant: 'right' }]);
  expect([...kinds]).toEqual(['adapter', 'progress', 'result', 'summary']);
});

test('keeps decisions and exports in a folder, and otherwise in memory', async () => {
  const folder = tempFolder(FILES);
  const [first, second] = [await opened(folder), await opened(folder)];
  expect(await first.tune(QUICK)).toMatchObject({ stopped: false, decisions: [{ source: 'tuned' }] });
  const { export: made, files } = await second.export(QUICK);
  expect(made.source).toBe('disk-cache');
  const cache = join(folder, 'other.json');
  expect([(await first.tune({ ...QUICK, cache })).decisions[0].source, existsSync(cache)]).toEqual(['tuned', true]);

  const held = await (await opened(FILES)).export(QUICK);
  const wgsl = ({ kind }) => kind === 'wgsl';
  expect(files.find(wgsl).path).toBe(join(folder, '.assay/export', held.files.find(wgsl).path));
  for (const text of [readFileSync(files.find(wgsl).path, 'utf8'), held.files.find(wgsl).text])
    expect(text).toContain('2 * x[id.x]');
});

test('prepares a kernel that executes on other inputs until the project is closed', async () => {
  const one = await opened(FILES);
  await expect(one.prepare({ ...QUICK, variant: 'wrong' })).rejects.toBeInstanceOf(AssayError);
  const operation = await one.prepare(QUICK);
  const x = Float32Array.from({ length: 10 }, (_, i) => i);
  const { value } = await operation.execute(new Map([['x', new Uint8Array(x.buffer)]]));
  expect(new Float32Array(value.get('out').slice().buffer)).toEqual(x.map((v) => 2 * v));
  await one.close();
  expect(() => operation.execute(new Map())).toThrow(/disposed/);
});

describe("the caller's device", () => {
  async function plainDevice() {
    const device = await (await gpu.requestAdapter()).requestDevice();
    onTestFinished(() => device.destroy());
    return device;
  }

  test('does the work, and outlives the project', async () => {
    const device = await plainDevice();
    const [compiles, destroys] = [vi.spyOn(device, 'createShaderModule'), vi.spyOn(device, 'destroy')];
    const one = await open(FILES, { device });
    const { adapter, results } = await one.run();
    await one.close();
    expect([verdicts({ results }), adapter.clock, results[0].medianNs > 0]).toEqual([['pass', 'fail'], 'wall', true]);
    expect([compiles.mock.calls.length > 0, destroys.mock.calls.length]).toEqual([true, 0]);
    expect(verdicts(await (await opened(FILES, { device })).run({ timing: false }))).toEqual(['pass', 'fail']);
  });

  test("has its own features and limits, and not its adapter's", async () => {
    const wgsl = {
      // The default limit is 16 KiB.
      roomy: `var<workgroup> room: array<f32, 5000>;\n${main('room[lane] = 2; if (id.x < len) { out[id.x] = room[lane] * x[id.x]; }')}`,
      lanes: `enable subgroups;\n${DOUBLE}`,
    };
    const files = project({ wgsl });
    expect(verdicts(await (await opened(files)).run({ timing: false }))).toEqual(['pass', 'pass']);
    const { results } = await (await opened(files, { device: await plainDevice() })).run({ timing: false });
    expect(results).toMatchObject([{ findings: [{ code: 'launch-limit' }] }, { verdict: 'pass', simulated: true }]);
  });

  test('is not replaced once it is lost', async () => {
    const device = await plainDevice();
    const one = await opened(FILES, { device });
    await one.run({ timing: false });
    device.destroy();
    await device.lost;
    await expect(one.run()).rejects.toThrow(/device that was given to `open` is lost/);
  });
});

test('saves inputs, expected outputs and outputs', async () => {
  const save = tempFolder();
  const { files } = await (await opened(FILES)).run({ timing: false, save });
  const names = ['inputs/x', 'expected/out', 'outputs/right/out', 'outputs/wrong/out'];
  expect(files.map(({ path }) => path)).toEqual(names.map((name) => join(save, `k/len=10/F32-F32/${name}.npy`)));
  const [x, ...others] = files.map(({ path }) => readNpy(readFileSync(path), startOf('')));
  const times = (factor) => ({ shape: [10], values: x.values.map((value) => Math.fround(factor * value)) });
  expect(others).toEqual([times(2), times(2), times(3)]);
});

test('a test that is stopped gives its results so far, with an error', async () => {
  const junit = join(tempFolder(), 'junit.xml');
  const stopping = new AbortController();
  const onEvent = (event) => event.kind === 'result' && stopping.abort();
  const document = await (await opened(FILES)).test({ stop: stopping.signal, onEvent, junit });
  expect([verdicts(document), document.diagnostics]).toMatchObject([['pass', 'fail'], [{ code: 'stopped' }]]);
  expect(readFileSync(junit, 'utf8')).toContain('tests="3" failures="1" errors="1"');
});

test('compares with files, and refuses a comparison without times', async () => {
  const one = await opened(FILES);
  const { results } = await one.run({ against: FILES, maxSlowdown: 1000 });
  expect(results.map(({ against }) => against)).toMatchObject([{ pairs: expect.any(Number) }, null]);
  for (const options of [{ maxSlowdown: 2 }, { against: FILES, timing: false }, { against: FILES, maxSlowdown: 0 }])
    await expect(one.run(options)).rejects.toMatchObject({ code: 'usage' });
});
