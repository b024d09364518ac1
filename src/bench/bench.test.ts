import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { serve } from '../engine/protocol.ts';
import { DOUBLE, engineOn, main, project } from '../engine/testing.ts';
import { benchmark, runtimeName } from './bench.ts';
import { REPORT } from './report.ts';

const SHARING = `var<workgroup> tile: array<f32, 4>;\n${main('tile[lane] = x[id.x]; workgroupBarrier(); out[id.x] = 2 * tile[lane];')}`;
const cases = (lens) => Object.entries(lens).map(([name, len]) => ({ name, dims: { len } }));
const cost = { flops: 'len', bytes_moved: '8 * len' };

describe('on a modelled device', () => {
  const LENS = { small: 1024, bench: 2 ** 21, large: 2 ** 24 };
  const kernel = project({
    wgsl: { naive: DOUBLE, plain: DOUBLE, staged: SHARING, shared: SHARING, strips: DOUBLE },
    cases: cases(LENS),
    cost,
  });
  const gallery = new Map(Array.from({ length: 12 }, (_, i) => [`k${i}`, kernel]));
  const ON_GPU = { naive: 40, plain: 10, staged: 1.5, shared: 2, strips: 6 };
  // `compile` is the seconds for each variant, `host` the nanoseconds for each element, and `slow` times the roofline.
  const DEVICES = {
    card: { gbps: 3000, compile: 0.2, host: 25, slow: ON_GPU },
    phone: { gbps: 30, compile: 0.8, host: 100, slow: ON_GPU },
    software: { gbps: 4, compile: 0.4, host: 40, slow: { naive: 30, plain: 20, staged: 300, shared: 300, strips: 3 } },
  };

  function modelOf({ gbps, compile, host, slow, wrong = () => false, lostAt = Infinity }) {
    const wait = (seconds, signal) =>
      new Promise((resolve, reject) => {
        signal.throwIfAborted();
        setTimeout(resolve, 1000 * seconds);
        signal.addEventListener('abort', () => reject(signal.reason));
      });
    const nsOf = (variant, len, tuned) => ((tuned ? 0.8 : 1) * slow[variant] * 8 * len) / gbps;
    return {
      adapter: { name: 'model', software: gbps < 10, clock: 'timestamp' },
      runtime: '',
      isLost: () => performance.now() > 1000 * lostAt,
      peaks: (signal) => wait(2, signal).then(() => ({ gflops: 10 * gbps, gbps })),
      async run(_, { selection, timing, signal, onResult }) {
        if (!selection) return wait(3, signal).then(() => ({ results: [] }));
        const len = LENS[selection.case];
        await wait((2 * host * len) / 1e9, signal);
        const results = [];
        for (const variant of selection.variants) {
          const medianNs = nsOf(variant, len, selection.set);
          await wait(compile + (host * len + 8 * medianNs) / 1e9, signal);
          const finding = { code: 'mismatch', severity: 'error', message: 'Wrong.', file: 'k.wgsl' };
          const result = { variant, case: selection.case, config: selection.set ?? {}, verdict: 'pass', findings: [] };
          const figures = { medianNs, lowNs: medianNs, highNs: medianNs, samples: 9, coarse: false, caches: 'warm' };
          if (wrong(variant, selection.case)) results.push({ ...result, verdict: 'fail', findings: [finding] });
          else results.push({ ...result, medianNs, timing: timing && { ...figures, launchBound: medianNs < 5000 } });
          onResult(results.at(-1));
        }
        return { results };
      },
      async tune(_, { selection, policy, stop }) {
        await wait(1.1 * policy.budget, stop).catch(() => {});
        const [variant] = selection.variants.toSorted((a, b) => slow[a] - slow[b]);
        return { decisions: [{ winner: { variant, config: { TUNED: 1 } }, search: { tried: 5 }, candidates: [] }] };
      },
    };
  }

  async function benchOn(device, request = {}) {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const events = [];
    const { signal } = new AbortController();
    const done = benchmark(modelOf(device), { gallery, ...request }, signal, (event) => events.push(event));
    await vi.runAllTimersAsync();
    const { report, diagnostics } = await done;
    expect(REPORT.parse(report)).toEqual(report);
    const distinct = (key) => [...new Set(report.rows.map(({ best }) => best?.[key]))];
    return { report, diagnostics, events, distinct };
  }

  test.each([
    ['card', 'large', 'staged'],
    ['phone', 'bench', 'staged'],
    ['software', 'bench', 'strips'],
  ])('a %s times and tunes every kernel on `%s`, within the budget', async (device, name, variant) => {
    const { report, distinct } = await benchOn(DEVICES[device]);
    expect(report.ended).toBe('done');
    expect(report.seconds).toBeGreaterThan(90);
    expect(report.seconds).toBeLessThanOrEqual(122);
    expect([distinct('case'), distinct('variant'), distinct('tried')]).toEqual([[name], [variant], [5]]);
  });

  test('a machine that is far slower than it looks gets smaller cases, and still keeps to the budget', async () => {
    const { report } = await benchOn({ ...DEVICES.card, host: 2000, compile: 1.5 });
    expect(report.seconds).toBeLessThanOrEqual(126);
    expect(report.rows.filter(({ best }) => !best)).toEqual([]);
    expect(report.rows.at(-1).best.case).toBe('small');
  });

  test('where even that is too slow, it ends on time and says what it did not reach', async () => {
    const { report } = await benchOn({ ...DEVICES.phone, compile: 3 }, { budget: 30 });
    expect(report).toMatchObject({ ended: 'budget', seconds: 32 });
    expect(report.rows[0].best).not.toBeNull();
    expect(report.rows.at(-1)).toMatchObject({ passed: 0, best: null });
  });

  test("it keeps to another report's cases", async () => {
    const { report } = await benchOn(DEVICES.card, { cases: { k0: 'bench', k1: 'huge' } });
    expect(report.rows.slice(0, 2).map(({ best }) => best.case)).toEqual(['bench', 'large']);
  });

  test('a variant that is wrong only on the large case has no time, and the next one has', async () => {
    const wrong = (variant, name) => variant === 'staged' && name === 'large';
    const { report, diagnostics } = await benchOn({ ...DEVICES.card, wrong }, { gallery: new Map([['k', kernel]]) });
    const misses = [{ variant: 'staged', case: 'large', verdict: 'fail', code: 'mismatch' }];
    expect(report.rows).toMatchObject([{ passed: 4, misses, best: { variant: 'shared', case: 'large' } }]);
    expect(diagnostics).toMatchObject([{ severity: 'error', file: 'k/k.wgsl' }]);
  });

  test('a lost device ends it, with the rows so far', async () => {
    const { report } = await benchOn({ ...DEVICES.card, lostAt: 30 });
    expect(report.ended).toBe('device-lost');
    expect(report.seconds).toBeLessThan(40);
    expect([report.rows[0].best?.case, report.rows.at(-1).best]).toEqual(['large', null]);
  });
});

describe('on the adapter', () => {
  const tiny = { cases: cases({ small: 4, bench: 8 }), cost };
  const tuned = main('if (id.x < len) { out[id.x] = 2 * x[id.x]; }', 'WIDE');
  const gallery = new Map([
    ['right', project({ ...tiny, wgsl: { wide: tuned }, variant: { tune: { WIDE: [4, 8] } } })],
    ['other', project()],
    ['broken', project({ ...tiny, wgsl: { good: DOUBLE, bad: DOUBLE.replace('2 *', '3 *') } })],
  ]);

  test('it verifies, tunes and tests the timer, and leaves the tuning cache alone', { timeout: 600_000 }, async () => {
    const tuningStore = { get: vi.fn(), set: vi.fn(), delete: vi.fn(), entries: vi.fn() };
    const engine = engineOn({ tuningStore });
    onTestFinished(() => engine.dispose());
    // The searches end when they have tried all, long before this budget.
    const { value } = await serve(engine, new Map(), { kind: 'bench', gallery, budget: 3600 });
    const { report, diagnostics } = value;
    expect(REPORT.parse(report)).toEqual(report);
    expect(report).toMatchObject({ ended: 'done', selfTest: [{ expected: 1 }, { expected: 1.2 }, { expected: 2 }] });
    expect(report.rows).toMatchObject([
      { kernel: 'right', passed: 1, best: { case: 'bench', dims: { len: 8 }, bytes: 64, variant: 'wide', tried: 2 } },
      { kernel: 'broken', passed: 1, misses: [{ variant: 'bad', verdict: 'fail' }], best: { variant: 'good' } },
    ]);
    // Reports of different releases are compared by it, so it must not change.
    expect(report.rows[0].best.problem).toBe('7e5e70a2');
    expect(diagnostics).toMatchObject([{ code: 'mismatch', file: 'broken/bad.wgsl' }]);
    for (const method of Object.values(tuningStore)) expect(method).not.toHaveBeenCalled();
  });
});

test.each([
  [
    'Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 Chrome/141.0.0.0 Mobile Safari/537.36',
    'Chrome 141 on Android',
  ],
  ['Mozilla/5.0 (Windows NT 10.0; Win64; x64) Chrome/141.0.0.0 Safari/537.36 Edg/141.0.3537.57', 'Edge 141 on Windows'],
  [
    'Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) Version/26.0 Mobile/15E148 Safari/604.1',
    'Safari 26 on iPhone',
  ],
  ['Mozilla/5.0 (X11; Linux x86_64; rv:153.0) Gecko/20100101 Firefox/153.0', 'Firefox 153 on Linux'],
  ['Dawn 0.6.2 on linux x64', 'Dawn 0.6.2 on linux x64'],
])('a report names only the browser and the system of %s', (agent, name) => expect(runtimeName(agent)).toBe(name));
