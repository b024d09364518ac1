// In Firefox each wait for the queue takes 100 ms, so a run must make few of them, however many variants it has.
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { decisionLines } from '../cli/decisions.ts';
import { resultLines } from '../cli/results.ts';
import { DEFAULT_POLICY } from '../tune/policy.ts';
import { DOUBLE, engineOn, examples, gpuWith, main, project } from './testing.ts';

/**
 * An engine that counts the waits that start while no other is open. Verdicts come from the adapter. Times come from a
 * model of Chrome's clock, in which a dispatch takes `dispatchNs` and is not made, so a busy machine changes no count.
 */
function counting({ dispatchNs = 20_000, change = () => {} } = {}) {
  const counts = { waits: 0, bytes: 0, mostBytes: 0 };
  let [open, gpuNs] = [0, 1e9];
  /** What stands in for each buffer that queries are resolved into. */
  const copies = new Map();
  const counted = (promise) => {
    if (open++ === 0) counts.waits++;
    return promise.finally(() => open--);
  };
  const patch = (object, name, replacement) => {
    const real = object[name].bind(object);
    object[name] = (...args) => replacement(real, ...args);
    return object;
  };
  const nowNs = () => gpuNs + 1e8 * counts.waits;
  vi.spyOn(performance, 'now').mockImplementation(() => nowNs() / 1e6);
  const instrument = (device) => {
    const scopes = [];
    patch(device, 'pushErrorScope', (push, filter) => (scopes.push({}), push(filter)));
    for (const name of ['createShaderModule', 'createComputePipelineAsync'])
      patch(device, name, (create, wanted) => (scopes.at(-1) && (scopes.at(-1).compiles = true), create(wanted)));
    // Nothing waits for the scope around a compile, which this shows by never ending it.
    patch(device, 'popErrorScope', (pop) => (scopes.pop().compiles ? (pop(), new Promise(() => {})) : counted(pop())));
    patch(device.queue, 'onSubmittedWorkDone', (done) => counted(done()));
    patch(device, 'createBuffer', (create, wanted) => {
      counts.mostBytes = Math.max(counts.mostBytes, (counts.bytes += wanted.size));
      const buffer = patch(create(wanted), 'destroy', (destroy) => ((counts.bytes -= wanted.size), destroy()));
      return patch(buffer, 'mapAsync', (map, mode) => counted(map(mode)));
    });
    patch(device, 'createCommandEncoder', (create) => {
      const [encoder, stamps] = [create(), []];
      const stamp = () => void stamps.push(BigInt(Math.floor(nowNs() / 65_536) * 65_536));
      patch(encoder, 'beginComputePass', (begin, descriptor) => {
        if (!descriptor?.timestampWrites) return begin();
        let ns;
        stamp();
        const setPipeline = (pipeline) => (ns = pipeline.isEmpty ? 3000 : dispatchNs);
        return { setPipeline, setBindGroup() {}, dispatchWorkgroups: () => (gpuNs += ns), end: stamp };
      });
      patch(encoder, 'resolveQuerySet', (_, ...[, , , to]) => {
        const words = device.createBuffer({ size: 8 * stamps.length, usage: 0x4 | 0x8 });
        device.queue.writeBuffer(words, 0, BigUint64Array.from(stamps));
        copies.set(to, words);
      });
      return patch(encoder, 'copyBufferToBuffer', (copy, from, ...rest) => copy(copies.get(from) ?? from, ...rest));
    });
    // Only the empty dispatch leaves its entry point unnamed.
    patch(device, 'createComputePipelineAsync', async (create, wanted) =>
      Object.assign(await create(wanted), { isEmpty: !wanted.compute.entryPoint }),
    );
    change(device, patch);
    return device;
  };
  const engine = engineOn({ gpu: gpuWith({ change: instrument }) });
  onTestFinished(() => (vi.restoreAllMocks(), engine.dispose()));
  return { engine, counts };
}

const looping = (n) =>
  main(`var s = ${n}.0 * 0; for (var i = 0; i < 2; i++) { s += x[id.x]; } if (id.x < len) { out[id.x] = s; }`);
const variants = (count) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`v${i}`, looping(i)]));

it('a live run of the matmul example waits at most 12 times', async () => {
  const { engine, counts } = counting();
  const selection = { case: 'small', dtypes: ['F32', 'F32', 'F32'] };
  const { results } = await engine.run(examples.find(({ name }) => name === 'matmul').project, {
    live: true,
    selection,
  });
  const ran = results.filter(({ verdict, simulated }) => verdict !== 'skipped' && !simulated);
  expect(ran.length).toBeGreaterThanOrEqual(5);
  expect(ran).toMatchObject(ran.map(() => ({ verdict: 'pass', medianNs: expect.closeTo(20_000, -3) })));
  expect(counts.waits).toBeLessThanOrEqual(12);
});

describe('variants that are verified together', () => {
  it('wait no more often than two do, and the first verdict waits for no other', async () => {
    const waits = [];
    for (const count of [2, 9]) {
      const { engine, counts } = counting();
      const seen = [];
      await engine.run(project({ wgsl: variants(count) }), { timing: false, onResult: () => seen.push(counts.waits) });
      waits.push([seen[0], seen.at(-1)]);
    }
    expect(waits).toEqual([
      [2, 4],
      [2, 4],
    ]);
  });

  it('each get their own verdict and their own error', async () => {
    // WebGPU refuses the bind group of the variant that has scratch memory.
    const change = (device, patch) =>
      patch(device, 'createBindGroup', (create, { layout, entries }) =>
        create({ layout, entries: entries.some(({ resource }) => resource.size === 444) ? [] : entries }),
      );
    const wgsl = {
      first: DOUBLE,
      endless: main('loop { if (x[0] > 9) { break; } } out[id.x] = 1;'),
      refused: main('s[0] = 1; if (id.x < len) { out[id.x] = 2 * x[id.x]; }'),
      wrong: DOUBLE.replace('2 *', '3 *'),
      broken: main('nothing();'),
      right: looping(0),
    };
    const listed = Object.keys(wgsl).map((name) => ({
      variant: name,
      entry_point: `${name}.wgsl`,
      ...(name === 'refused' && { scratch: [{ name: 's', shape: [111] }] }),
    }));
    const { results } = await counting({ change }).engine.run(project({ wgsl, variants: listed }), { live: true });
    expect(results.map(({ variant, verdict, findings }) => `${variant} ${verdict} ${findings[0]?.code ?? ''}`)).toEqual(
      [
        'first pass ',
        'endless error loop-limit',
        'refused error binding',
        'wrong fail mismatch',
        'broken error compile',
        'right pass ',
      ],
    );
  });

  it('are one at a time where they are large', async () => {
    const { engine, counts } = counting();
    const wgsl = Object.fromEntries(
      [0, 1, 2].map((i) => [`v${i}`, `${DOUBLE.replace('(4)', '(256)')}const a = ${i};`]),
    );
    await engine.run(project({ wgsl, len: 2 ** 19 }), { timing: false });
    // An input, an output and its staging buffer.
    expect(counts.mostBytes).toBeLessThan(3.1 * 2 ** 21);
  });
});

describe('a time near that of an empty dispatch', () => {
  const run = async (options, dispatchNs = 4000) =>
    (await counting({ dispatchNs }).engine.run(project(options), { live: true, selection: { case: 'few' } }))
      .results[0];
  const cases = (...lens) => [
    { name: 'few', dims: { len: 10 } },
    ...lens.map((len) => ({ name: `of_${len}`, dims: { len } })),
  ];
  const wgsl = DOUBLE.replace('(4)', '(64)');

  it('is bound by the launch, keeps its figures, and offers the smallest case that is large enough', async () => {
    expect(await run({ wgsl, cases: cases(1000, 2e6, 1e6) })).toMatchObject({
      speedup: 1,
      timing: { launchBound: true, launchNs: expect.closeTo(3000, -3), caches: 'warm' },
      larger: { case: 'of_1000000' },
    });
  });

  it.each([
    ['the size that is enough', { wgsl }, 655_360],
    ['no more than `where` allows', { wgsl, where: ['len <= 5000'] }, 2560],
    ['no more than can be launched', { wgsl: DOUBLE }, 163_840],
  ])('offers new dims: %s', async (_, options, len) => {
    expect((await run({ ...options, cases: cases(100) })).larger).toEqual({ dims: { len }, params: {} });
  });

  it('reads so on the command line, in place of a speed-up, for Run and for Tune', async () => {
    const { engine } = counting({ dispatchNs: 4000 });
    const files = project({ wgsl, cases: cases(1e6) });
    const selection = { case: 'few' };
    const adapter = await engine.adapter();
    const offer = /An empty kernel would take [\d.]+ µs, .* Try --case of_1000000\./;
    const { decisions } = await engine.tune(files, { selection, policy: { budget: 3600 } });
    const tuned = decisionLines({ adapter, decisions }, DEFAULT_POLICY, '').join('\n');
    const ran = resultLines(adapter, (await engine.run(files, { selection })).results, '').join('\n');
    expect(tuned).toContain('The winner is launch-bound.');
    expect(ran).toMatch(/µs .* launch-bound/);
    for (const text of [tuned, ran]) {
      expect(text).toMatch(offer);
      expect(text).toContain('Timed with warm caches.');
    }
  });

  it('is not one that takes several times as long', async () => {
    const result = await run({ cases: cases() }, 12_000);
    expect([result.timing.launchBound, result.larger]).toEqual([false, undefined]);
  });
});
