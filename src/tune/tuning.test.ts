import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { DOUBLE, engineOn, gpuWith, main, project } from '../engine/testing.ts';

// Every sample runs on the adapter, and then reads as a fixed time, so that no busy machine can change a decision.
vi.mock('../timing/benchmark.ts', async (original) => {
  const real = await original();
  const benchmarkFor = async (pool, runnable) => {
    const ns = runnable.plan.shaders.some(({ wgsl }) => /const SPIN = [^0]/.test(wgsl)) ? 4e7 : 4e6;
    return { ...(await real.benchmarkFor(pool, runnable)), ns };
  };
  return { ...real, benchmarkFor };
});
vi.mock('../timing/stopwatch.ts', async (original) => {
  class Stopwatch extends (await original()).Stopwatch {
    get waitNs() {
      return 0;
    }

    get resolutionNs() {
      return 1;
    }

    async time(batches) {
      await super.time(batches.map((batch) => ({ ...batch, size: 1 })));
      return batches.map(({ benchmark: { ns = 1e4 }, size }) => ({ ns: size * ns, costNs: size * ns, rangeNs: [] }));
    }
  }
  return { Stopwatch };
});
vi.mock('../timing/end-to-end.ts', async (original) => {
  class EndToEndClock extends (await original()).EndToEndClock {
    async time(batches) {
      await super.time(batches.map((batch) => ({ ...batch, size: 1 })));
      return batches.map(({ benchmark: { ns }, size }) => ({ ns: size * ns, costNs: size * ns }));
    }
  }
  return { EndToEndClock };
});

/** Right for any `SPIN`, and ten times as slow unless that is 0. `BIAS` makes it wrong. */
const SPINNING = main(`var sum = x[0];
for (var i = 0; i < SPIN; i++) { sum = sin(sum + f32(i)); }
if (id.x < len) { out[id.x] = select(2 * x[id.x] + BIAS, 0.0, sum > 9); }`);
const spinning = (tune = { SPIN: [40, 0], BIAS: [0] }, more = {}) =>
  project({ wgsl: SPINNING, variant: { tune }, ...more });
const FAST = { variant: 'k', config: { SPIN: 0, BIAS: 0 } };
/** No search here ends for want of time. */
const policy = { budget: 3600 };

function storeOn(stored = new Map()) {
  return {
    get: async (key) => stored.get(key),
    set: async (key, value) => void stored.set(key, JSON.parse(JSON.stringify(value))),
    delete: async (keys) => keys.forEach((key) => stored.delete(key)),
    entries: async () => [...stored],
  };
}

/** An engine that counts its device's `create…` calls, and the buffers that are alive. */
function watched(host = {}, without = []) {
  const [made, alive, devices] = [[], new Set(), []];
  const change = (device) => {
    devices.push(device);
    for (const name of Object.getOwnPropertyNames(Object.getPrototypeOf(device)).filter((one) =>
      one.startsWith('create'),
    )) {
      const create = device[name].bind(device);
      device[name] = (...args) => {
        const thing = (made.push(name), create(...args));
        if (name !== 'createBuffer') return thing;
        const destroy = thing.destroy.bind(thing);
        return alive.add(thing) && Object.assign(thing, { destroy: () => (alive.delete(thing), destroy()) });
      };
    }
    return device;
  };
  const engine = engineOn({ gpu: gpuWith({ change, without }), ...host });
  onTestFinished(() => engine.dispose());
  const tune = (files, options = {}) => engine.tune(files, { ...options, policy: { ...policy, ...options.policy } });
  const decide = async (files, options) => (await tune(files, options)).decisions[0];
  return { engine, tune, decide, made, alive, devices };
}

const statuses = ({ candidates }) => candidates.map(({ status }) => status);

it('picks the fastest right candidate, tells of each, and frees its buffers', async () => {
  const { tune, alive } = watched();
  const [events, hit] = [[], []];
  const onEvent = (event) => (events.push(event), hit.push(alive.size));
  const { decisions, diagnostics } = await tune(spinning({ BIAS: [1, 0], SPIN: [40, 0, 2e9] }), { onEvent });
  expect(decisions).toMatchObject([{ source: 'tuned', winner: FAST, baseline: { config: { SPIN: 40, BIAS: 0 } } }]);
  expect(statuses(decisions[0])).toEqual(['wrong', 'wrong', 'error', 'measured', 'measured', 'error']);
  expect(diagnostics).toEqual([]);
  expect([events[0].kind, events.at(-1).kind]).toEqual(['problem', 'decision']);
  expect(events.findLast(({ kind }) => kind === 'lead').lead.id).toBe('k BIAS=0 SPIN=0');
  // An input and an output for each of a pair.
  expect([Math.max(...hit), alive.size]).toEqual([4, 0]);
});

it('warns of a tune name that changes nothing, and not of one that only the launch uses', async () => {
  const tune = { SPIN: [0], BIAS: [0], UNUSED: [1, 2], SPARE: [0, 64] };
  const files = project({ wgsl: SPINNING, variant: { tune, threads: ['len + SPARE'] } });
  const { diagnostics } = await watched().tune(files);
  expect(diagnostics).toMatchObject([
    { code: 'idle-tune', severity: 'warning', message: expect.stringContaining('`UNUSED`') },
  ]);
});

it.each([
  ['end to end', { timing: 'end-to-end' }, []],
  ['without timestamps', {}, ['timestamp-query']],
])('times %s', async (_, policy, without) => {
  const { decide, made } = watched({}, without);
  expect((await decide(spinning(), { policy })).winner).toEqual(FAST);
  expect(made).not.toContain('createQuerySet');
});

describe('the validator', () => {
  const wgsl = { model: DOUBLE, cheat: main('if (id.x < len) { out[id.x] = x[id.x]; }') };
  const given = [{ dims: { len: 1 }, inputs: { x: { values: [3] } }, outputs: { out: { values: [6] } } }];
  const idle = [
    { variant: 'model', entry_point: 'model.wgsl', where: ['len > 99'] },
    { variant: 'cheat', entry_point: 'cheat.wgsl' },
  ];

  it.each([
    ['a variant', { reference: 'model' }, 'tuned', ['measured', 'wrong']],
    ['given outputs', { reference: undefined, cases: given }, 'tuned', ['measured', 'wrong']],
    ['nothing', { reference: undefined }, 'validation-unavailable', ['not-tried', 'not-tried']],
    ['a variant that skips the case', { reference: 'model', variants: idle }, 'validation-unavailable', ['not-tried']],
  ])('may be %s', async (_, section, source, expected) => {
    const decision = await watched().decide(project({ wgsl, ...section }));
    expect([decision.source, statuses(decision)]).toEqual([source, expected]);
  });

  it('ends the search if it is broken', async () => {
    const { decisions, diagnostics } = await watched().tune(spinning(undefined, { js: 'throw new Error("no")' }));
    expect([decisions[0].winner, statuses(decisions[0])]).toEqual([null, ['error', 'not-tried']]);
    expect(diagnostics.map(({ code }) => code)).toEqual(['reference', 'no-winner']);
  });
});

it('only warns of a broken variant, and leaves out one that needs too much scratch', async () => {
  const variants = [
    { variant: 'lost', entry_point: 'lost.wgsl' },
    { variant: 'greedy', entry_point: 'k.wgsl', scratch: [{ name: 'spare', shape: [100] }] },
    { variant: 'k', entry_point: 'k.wgsl' },
  ];
  const { decisions, diagnostics } = await watched().tune(project({ variants }), { policy: { maxScratchBytes: 399 } });
  expect([decisions[0].winner.variant, statuses(decisions[0])]).toEqual(['k', ['error', 'not-tried', 'measured']]);
  expect(diagnostics).toMatchObject([{ severity: 'warning', message: expect.stringContaining('lost.wgsl') }]);
});

it('keeps the error of a section that is rejected', async () => {
  const files = project();
  const { diagnostics } = await watched().tune(files.set('twin.fkc.md', files.get('contract.fkc.md')));
  expect(diagnostics).toMatchObject([{ file: 'twin.fkc.md', severity: 'error' }]);
});

it('reads `where` as a run does, on the dense copy that a variant gets', async () => {
  const cases = [{ dims: { len: 10 }, inputs: { x: { strides: [2] } } }];
  const files = project({ cases, variant: { where: ['x.stride[0] == 1'] } });
  expect((await watched().decide(files)).winner).toEqual({ variant: 'k', config: {} });
});

it('decides a case of no elements, and names a sweep', async () => {
  const { decisions } = await watched().tune(spinning(undefined, { cases: [{ name: 'by', dims: { len: [0, 1] } }] }));
  expect(decisions).toMatchObject([
    { speedup: 1, winner: { config: { SPIN: 40 } }, sweep: { name: 'by', dims: ['len'] } },
    { winner: FAST },
  ]);
  expect(decisions[0].candidates[0].medianNs).toBe(0);
});

it('compiles few of a billion combinations, and lists few', async () => {
  const { decide, made } = watched();
  const ten = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
  const files = project({
    wgsl: `${DOUBLE}const_assert A + B + C + D + E < 99;`,
    variant: { tune: { A: ten, B: ten, C: ten, D: ten, E: ten, F: ten, G: ten, H: ten, I: ten } },
  });
  const { combinations, candidates, search } = await decide(files, { policy: { patience: 1 } });
  expect([combinations, candidates.length, search.strategy]).toEqual([1e9, 32, 'model']);
  expect(made.filter((name) => name === 'createComputePipelineAsync').length).toBeLessThan(32);
});

it('refuses to run untuned where a vast space starts with nothing that meets `where`', async () => {
  const tune = Object.fromEntries([...'ABCDEFGHI'].map((name) => [name, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]]));
  const { results } = await watched().engine.run(project({ variant: { tune, where: ['A + I > 17'] } }));
  expect(results).toMatchObject([
    { verdict: 'error', findings: [{ message: expect.stringContaining('first 100,000') }] },
  ]);
});

it('says that nothing ran where the adapter lacks what every variant that is not broken needs', async () => {
  const files = project({ wgsl: { k: DOUBLE, broken: 'fn (' }, dtype: 'F16' });
  expect(await watched({}, ['shader-f16']).tune(files)).toMatchObject({
    decisions: [],
    diagnostics: [
      { code: 'missing-feature', severity: 'warning' },
      { code: 'nothing-ran', severity: 'error' },
    ],
  });
});

describe('the cache', () => {
  it('outlives the engine, and misses after an edit, on other shapes, variants or runtime', async () => {
    const tuningStore = storeOn();
    const wgsl = { a: DOUBLE, b: DOUBLE };
    await watched({ tuningStore }).decide(project({ wgsl }));
    const source = async (files, selection = {}, runtime = '') =>
      (await watched({ tuningStore, runtime }).decide(files, { selection, policy: { mode: 'cache-only' } })).source;
    expect(await source(project({ wgsl }))).toBe('disk-cache');
    const others = [
      source(project({ wgsl: { ...wgsl, b: `${DOUBLE}const b = 1;` } })),
      source(project({ wgsl, len: 11 })),
      source(project({ wgsl, cases: [{ dims: { len: 10 }, inputs: { x: { strides: [2] } } }] })),
      source(project({ wgsl }), { variant: 'a' }),
      source(project({ wgsl }), {}, 'another browser'),
    ];
    expect(await Promise.all(others)).toEqual(Array(5).fill('cache-miss'));
  });

  it('gives no case a winner that is right only on another of its shape', async () => {
    const wgsl = { lazy: main('if (id.x < len) { out[id.x] = 2 * abs(x[id.x]); }'), k: DOUBLE };
    const cases = [1, 2, -1].map((constant) => ({ dims: { len: 4 }, inputs: { x: { constant } } }));
    const { decisions } = await watched().tune(project({ wgsl, cases }));
    expect(decisions.map(({ source, winner }) => `${source} ${winner.variant}`)).toEqual([
      'tuned lazy',
      'memory-cache lazy',
      'tuned k',
    ]);
  });

  it('goes on with a search that was stopped', async () => {
    const [tuningStore, stop] = [storeOn(), new AbortController()];
    const onEvent = ({ kind }) => kind === 'lead' && stop.abort();
    const files = spinning(undefined, { cases: [{ dims: { len: [3, 4] } }] });
    const { decisions } = await watched({ tuningStore }).tune(files, { stop: stop.signal, onEvent });
    expect(decisions).toMatchObject([{ winner: { config: { SPIN: 40 } }, search: { ended: 'stopped' } }]);
    const { engine, decide } = watched({ tuningStore });
    const peek = { policy: { ...policy, mode: 'cache-only' } };
    expect(await decide(files, peek)).toMatchObject({ source: 'disk-cache', search: { ended: 'stopped' } });
    const { made } = await engine.export(files, peek);
    expect([made.tuned, made.files[0].text]).toEqual([false, expect.stringContaining('the best so far')]);
    expect((await engine.export(files, { policy })).made).toMatchObject({
      ...FAST,
      source: 'tuned',
      tuned: true,
    });
  });

  it('outlives an edit to a comment or to `chosen`, and not one to the reference', async () => {
    const { decide } = watched();
    await decide(spinning());
    const source = async (path, edit) => {
      const files = spinning();
      return (await decide(files.set(path, edit(files.get(path))), { policy: { mode: 'cache-only' } })).source;
    };
    expect([
      await source('k.wgsl', (text) => `// Why.\n${text} /* And how. */`),
      await source('reference.js', (text) => `// Why.\n${text.replace('{', '{ /* And how. */')}`),
      await source(
        'contract.fkc.md',
        (text) => `Prose.\n${text.replace('kernel: k', '# Why.\nkernel: k\nchosen: [{ variant: k }]')}`,
      ),
      await source('reference.js', (text) => text.replace('2 * v', 'v + v')),
    ]).toEqual(['memory-cache', 'memory-cache', 'memory-cache', 'cache-miss']);
  });

  it("gives an export of one variant the overall winner's values", async () => {
    const { engine, decide } = watched();
    const variants = [{ SPIN: [40] }, { SPIN: [40, 0] }].map((tune, i) => ({
      variant: `v${i}`,
      entry_point: 'k.wgsl',
      tune: { ...tune, BIAS: [0] },
    }));
    const files = project({ wgsl: SPINNING, variants });
    await decide(files);
    const configOf = async (variant) =>
      (await engine.export(files, { selection: { variant }, policy: { ...policy, mode: 'cache-only' } })).made.config;
    expect([await configOf('v0'), await configOf('v1')]).toEqual([{ SPIN: 40, BIAS: 0 }, FAST.config]);
  });

  it('serves a run that asks for it, until it is cleared', async () => {
    const tuningStore = storeOn();
    await watched({ tuningStore }).decide(spinning());
    const { engine, decide } = watched({ tuningStore });
    const ran = async (options) => (await engine.run(spinning(), { live: true, ...options })).results[0];
    expect(await ran({ tuned: policy })).toMatchObject({
      verdict: 'pass',
      config: FAST.config,
      tuned: { source: 'disk-cache' },
    });
    expect((await decide(spinning())).source).toBe('disk-cache');
    expect(await ran()).toEqual(expect.not.objectContaining({ config: FAST.config }));
    await engine.clearTuning();
    expect(await ran({ tuned: policy })).not.toHaveProperty('tuned');
  });

  it('bans a winner that runs show to be slower than its baseline', async () => {
    const stored = new Map();
    const strict = { ...policy, banWindow: 2 };
    await watched({ tuningStore: storeOn(stored) }).decide(spinning(), { policy: strict });
    for (const entry of stored.values()) [entry.winner, entry.baseline] = [entry.baseline, entry.winner];
    const { engine, decide } = watched({ tuningStore: storeOn(stored) });
    const codes = async () =>
      (await engine.run(spinning(), { tuned: strict })).results[0].findings.map(({ code }) => code);
    expect([await codes(), await codes()]).toEqual([[], ['banned']]);
    expect(await decide(spinning(), { policy: strict })).toMatchObject({ source: 'tuned', winner: FAST });
  });
});

it('answers `busy` and `nested` with the first candidate, without waiting', async () => {
  const { decide } = watched();
  let nested;
  const onEvent = ({ kind }) => kind === 'lead' && (nested ??= decide(project()));
  const first = decide(spinning(), { onEvent });
  const busy = await Promise.race([first, decide(spinning())]);
  expect(busy).toMatchObject({ source: 'busy', winner: { config: { SPIN: 40 } } });
  expect([(await first).source, (await nested).source, (await decide(project())).source]).toEqual([
    'tuned',
    'nested',
    'tuned',
  ]);
});

it('ends a search whose device is lost, caches nothing, and goes on with a new one', async () => {
  const { tune, decide, devices } = watched();
  const { decisions, diagnostics } = await tune(spinning(), {
    onEvent: ({ kind }) => kind === 'lead' && devices[0].destroy(),
  });
  expect(decisions).toMatchObject([{ winner: { config: { SPIN: 40 } }, search: { ended: 'device-lost' } }]);
  expect(diagnostics).toMatchObject([{ code: 'device-lost', severity: 'warning' }]);
  expect([await decide(spinning()), devices.length]).toMatchObject([{ source: 'tuned', winner: FAST }, 2]);
});

it("tunes a pipeline's kernels first, and puts their choices in its key", async () => {
  const piped = `\`\`\`fkc
kernel: piped
accept: { inputs: [{ name: x, dtypes: [F32], shape: [len] }] }
return: { outputs: [{ name: out, shape: [len] }] }
reference: reference.js
cases: [{ dims: { len: 7 } }]
steps: [{ kernel: k }]
\`\`\``;
  const files = spinning(undefined, { files: { 'piped.fkc.md': piped } });
  const [stored, selection] = [new Map(), { kernel: 'piped' }];
  const ask = (mode) => watched({ tuningStore: storeOn(stored) }).decide(files, { selection, policy: { mode } });
  expect(await ask('explore')).toMatchObject({ scope: 'pipeline', calls: [{ kernel: 'k', ...FAST }] });
  expect(await ask('cache-only')).toMatchObject({ source: 'disk-cache', calls: [{ kernel: 'k', ...FAST }] });
  const [callee] = stored.values();
  callee.winner = callee.baseline;
  expect((await ask('cache-only')).source).toBe('cache-miss');
});

describe('a prepared operation', () => {
  const bytes = (...values) => new Uint8Array(Float32Array.from(values).buffer);

  it('executes from fresh state with no look-up, compile or allocation', async () => {
    let lookUps = 0;
    const { engine, made, alive } = watched({ tuningStore: { ...storeOn(), get: async () => void lookUps++ } });
    const wgsl = main('if (id.x < len) { spare[id.x] += x[id.x]; out[id.x] += spare[id.x] + x[id.x]; }');
    const files = project({
      wgsl,
      len: 2,
      output: { aliasing: 'accumulate(out)' },
      variant: { scratch: [{ name: 'spare', shape: ['len'] }] },
    });
    const { value: prepared } = await engine.prepare(files, { policy });
    [made.length, lookUps] = [0, 0];
    const outputs = await Promise.all([1, 2, 3].map((n) => prepared.execute(new Map([['x', bytes(n, -n)]]))));
    expect(outputs.map(({ value }) => value.get('out'))).toEqual([bytes(2, -2), bytes(4, -4), bytes(6, -6)]);
    expect([made, lookUps]).toEqual([Array(3).fill('createCommandEncoder'), 0]);
    expect((await prepared.execute(new Map([['x', bytes(1)]]))).diagnostics[0].message).toContain('8 bytes');
    prepared.dispose();
    expect(() => prepared.execute(new Map())).toThrow('disposed');
    await engine.clearTuning();
    expect(alive.size).toBe(0);
  });

  it('runs loops on other inputs only if they are vouched for, and never runs what is wrong', async () => {
    const { engine } = watched();
    const inputs = new Map([['x', bytes(...Array(10).fill(1))]]);
    const { value: wary } = await engine.prepare(spinning(), { policy });
    expect([(await wary.execute(new Map())).ok, (await wary.execute(inputs)).ok, await wary.review()]).toEqual([
      true,
      false,
      false,
    ]);
    const { value: trusting } = await engine.prepare(spinning(), { policy, trustInputs: true });
    expect([trusting.decision.source, (await trusting.execute(inputs)).value.get('out')]).toEqual([
      'memory-cache',
      bytes(...Array(10).fill(2)),
    ]);
    const unchecked = await engine.prepare(spinning({ SPIN: [0], BIAS: [1] }), { policy: { mode: 'disabled' } });
    expect(unchecked.diagnostics).toMatchObject([{ code: 'mismatch' }]);
  });
});

it('measures the peaks once', async () => {
  const { engine, alive } = watched();
  const peaks = await engine.peaks();
  for (const rate of [peaks.gflops, peaks.gbps]) expect(rate > 0 && rate < Infinity).toBe(true);
  expect([await engine.peaks(), alive.size]).toEqual([peaks, 0]);
});
