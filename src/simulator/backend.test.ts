import { describe, expect, it, onTestFinished } from 'vitest';
import { serve } from '../engine/protocol.ts';
import { DOUBLE, engine, engineOn, gpuWith, limits, main, outcome, project } from '../engine/testing.ts';

const each = (statement) => main(`if (id.x < len) { ${statement} }`, 64);
const simulator = engineOn({ gpu: undefined, simulation: 'always' });

function engineWithout(...without) {
  const lacking = engineOn({ gpu: gpuWith({ without }) });
  onTestFinished(() => lacking.dispose());
  return lacking;
}

describe('on the simulator alone', () => {
  it('a run gives each verdict, and no time', async () => {
    const wgsl = {
      right: DOUBLE,
      wrong: each('out[id.x] = 3 * x[id.x];'),
      short: each('if (id.x > 0) { out[id.x] = 2 * x[id.x]; }'),
      junk: each('out[id.x] = max(out[id.x], 2 * x[id.x]);'),
      endless: each('loop { out[id.x] = 1; if (x[0] > 9) { break; } }'),
      wide: main('out[0] = 1;', 2048),
    };
    const { results } = await simulator.run(project({ wgsl }));
    expect(results.map(({ verdict, findings }) => `${verdict} ${findings[0]?.code}`)).toEqual([
      'pass undefined',
      'fail mismatch',
      'fail unwritten',
      'fail mismatch',
      'error loop-limit',
      'error launch-limit',
    ]);
    for (const result of results) expect(result).toMatchObject({ simulated: true, medianNs: null, baseline: null });
  });

  it('a variant may be the reference', async () => {
    const wgsl = { first: DOUBLE, same: each('out[id.x] = x[id.x] + x[id.x];'), other: each('out[id.x] = x[id.x];') };
    const { results } = await simulator.run(project({ wgsl, reference: 'first' }));
    expect(results.map(({ verdict }) => verdict)).toEqual(['unverified', 'pass', 'fail']);
  });

  it("the slack of WGSL's built-ins is measured", async () => {
    const sine = (shift) => ({
      wgsl: each(`out[id.x] = 1000 * sin(x[id.x] * 1e-3) + ${shift};`),
      js: 'out.set(x.map((v) => 1000 * Math.sin(v * 1e-3)))',
    });
    expect((await outcome(sine(0.01), simulator)).said).toMatch(/^pass/);
    expect((await outcome(sine(9), simulator)).said).toMatch(/^fail/);
  });

  it('a scratch buffer can be shown', async () => {
    const wgsl = each('kept[id.x] = f32(id.x); out[id.x] = 2 * x[id.x];');
    const files = project({ wgsl, len: 3, variant: { scratch: [{ name: 'kept', shape: ['len'] }] } });
    const [{ kernel, variant, case: name, dtypes }] = (await simulator.run(files)).results;
    const view = await simulator.scratch(files, { kernel, variant, case: name, dtypes, config: {}, scratch: 'kept' });
    expect([...view.value[0].got]).toEqual([0, 1, 2]);
  });

  it('a check repeats a kernel that claims to be deterministic', async () => {
    const { audits } = await simulator.check(project({ determinism: 'same_hardware_bitwise' }));
    expect(audits[0].claims.filter(({ kind }) => kind === 'determinism')).toMatchObject([{ status: 'held' }]);
  });

  it.each([
    ['too many threads', { wgsl: DOUBLE.replace('size(4)', 'size(1024)'), variant: { workgroups: [65535, 8] } }],
    [
      'too much work',
      { wgsl: each('var v = x[id.x]; for (var i = 0; i < 99999; i++) { v += 1; } out[id.x] = v;'), len: 9999 },
    ],
  ])('a case of %s is skipped, and the reference is not called', async (_, options) => {
    expect((await outcome({ ...options, js: 'throw 1' }, simulator)).said).toMatch(
      /^skipped\nnot-simulated .*budget of 67,108,864 operations\. Press Run/,
    );
  });

  it('an endless loop that spends the budget before any thread reaches its limit is skipped with a hint', async () => {
    const wgsl = main('for (var i = 0u; i < len; i += 0) { out[lane % len] += x[0]; workgroupBarrier(); }', 256);
    expect((await outcome({ wgsl }, simulator)).said).toMatch(/^skipped\nnot-simulated .*Press Run.*never ends/);
  });

  it('a run can be stopped in the middle of a kernel', async () => {
    const wgsl = each('var v = x[id.x]; for (var i = 0; i < 400000; i++) { v += 1; } out[id.x] = v;');
    const stop = new AbortController();
    const onProgress = () => setTimeout(() => stop.abort(new Error('stopped')));
    const running = simulator.run(project({ wgsl, len: 64 }), { signal: stop.signal, onProgress });
    await expect(running).rejects.toThrow('stopped');
  });
});

describe('in a page without an adapter', () => {
  const page = engineOn({ gpu: undefined, simulation: 'without-adapter' });
  const request = { selection: {}, trusted: true };

  it('a run is simulated, and a search is refused', async () => {
    const events = [];
    const answer = await serve(page, project(), { kind: 'run', ...request }, { onEvent: (one) => events.push(one) });
    expect(events[0]).toMatchObject({ kind: 'adapter', adapter: { simulator: true } });
    expect(answer.value.results).toMatchObject([{ verdict: 'pass', simulated: true }]);
    for (const kind of ['tune', 'export', 'peaks'])
      expect(await serve(page, project(), { kind, ...request })).toEqual({ status: 'no-adapter' });
  });

  it('an untrusted project still waits for a click', async () => {
    const answer = await serve(page, project({ loop_limit: 1e9 }), { kind: 'run', selection: {}, trusted: false });
    expect(answer).toMatchObject({ status: 'untrusted' });
  });
});

describe('beside an adapter', () => {
  // A device that asks for the second gets the first too.
  const SUBGROUPS = ['subgroups', 'subgroup-size-control'];
  const body = 'let zero = subgroupAdd(0.0); if (id.x < len) { out[id.x] = 2 * x[id.x] + zero; }';
  const wgsl = { lanes: `enable subgroups;\n${main(body)}`, plain: DOUBLE };

  it('only what the adapter lacks a feature for is simulated, and that is no baseline', async () => {
    const [lanes, plain] = (await engineWithout(...SUBGROUPS).run(project({ wgsl }), { live: true })).results;
    expect(lanes).toMatchObject({ verdict: 'pass', simulated: true, medianNs: null, baseline: null });
    expect(plain).toMatchObject({ verdict: 'pass', baseline: 'plain', paired: [] });
    expect(plain).not.toHaveProperty('simulated');
  });

  it('a simulated reference serves a variant on the adapter', async () => {
    const { results } = await engineWithout(...SUBGROUPS).run(project({ wgsl, reference: 'lanes' }), { timing: false });
    expect(results.map(({ verdict }) => verdict)).toEqual(['unverified', 'pass']);
  });

  it('a case past the budget says what the adapter lacks too', async () => {
    const options = { dtype: 'F16', wgsl: DOUBLE.replace('size(4)', 'size(1024)'), variant: { workgroups: [65535] } };
    expect((await outcome(options, engineWithout('shader-f16'))).said).toMatch(/not-simulated .*`shader-f16`.*budget/);
  });

  it('a workgroup that is too large for the adapter is simulated', async () => {
    const wgsl = { wide: DOUBLE.replace('size(4)', 'size(1024)'), wider: DOUBLE.replace('size(4)', 'size(2048)') };
    const [wide, wider] = (await engine.run(project({ wgsl }), { timing: false })).results;
    expect([wide.verdict, wide.simulated ?? false]).toEqual(['pass', limits.maxComputeInvocationsPerWorkgroup < 1024]);
    expect(wider.findings[0].message).toMatch(/2,048 threads in a workgroup; the adapter/);
  });

  it('what neither has is skipped as missing', async () => {
    expect((await outcome({ wgsl: `requires telepathy;\n${DOUBLE}` })).said).toMatch(
      /^skipped\nmissing-feature .*adapter/,
    );
  });
});

describe('subgroup_sizes', () => {
  const wgsl = `enable subgroups;
    @compute @workgroup_size(128) fn main(@builtin(local_invocation_index) lane: u32, @builtin(subgroup_size) size: u32) {
      if (lane < len) { out[lane] = f32(size); }
    }`;
  const claiming = (sizes) => ({ wgsl, js: 'out.fill(128)', variant: { subgroup_sizes: sizes } });

  it('that the adapter is not sure to have are simulated, at the first', async () => {
    expect(await outcome(claiming([128, 64]))).toMatchObject({ verdict: 'pass', simulated: true });
    expect((await outcome(claiming([64, 128]), simulator)).said).toMatch(/got 64, expected 128/);
  });

  it("that hold all of the adapter's run on it", async () => {
    expect(await outcome({ variant: { subgroup_sizes: [4, 8, 16, 32, 64, 128] } })).not.toHaveProperty('simulated');
  });

  it('that the adapter is not sure to have cannot win a tuning', async () => {
    const variants = [
      { variant: 'narrow', entry_point: 'k.wgsl', subgroup_sizes: [128] },
      { variant: 'any', entry_point: 'k.wgsl' },
    ];
    const [decision] = (await engine.tune(project({ variants }), { policy: { budget: 5 } })).decisions;
    expect(decision.winner.variant).toBe('any');
    expect(decision.candidates[0]).toMatchObject({
      status: 'not-tried',
      reason: expect.stringMatching(/subgroup_sizes/),
    });
  });

  it('must be sizes that WebGPU allows', async () => {
    expect((await outcome(claiming([32, 48]))).said).toMatch(
      /^error\nbinding .*power of two from 4 to 128, and 48 is not/,
    );
  });
});
