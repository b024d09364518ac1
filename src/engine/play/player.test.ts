import { expect, it, onTestFinished, vi } from 'vitest';
import { exampleProject } from '../../../scripts/examples.ts';
import { resolveProject } from '../../contract/resolve.ts';
import { overviewOf } from '../queries/overview.ts';
import { untrustedReason } from '../trust.ts';
import { engine, engineOn, gpuWith, main, project } from '../testing.ts';
import { problemOf } from '../../verify/select.ts';
import { loadFrames } from './load.ts';
import { paperCanvas } from './testing.ts';

const each = (statement) => main(`let i = id.x;\nif (i < n) { ${statement} }`);
const ADD = each('out[i] = x[i] + by;');

/** `x` counts from 0 over 2 rows of 3, and each execution adds `by`. A level of the picture is a value. */
const counter = ({ input = {}, play = {}, ...rest } = {}) =>
  project({
    accept: {
      inputs: [{ name: 'x', dtypes: ['U32'], shape: ['h', 'w'], range: [0, 256], ...input }],
      op_params: { fields: { by: { kind: 'u32' } } },
    },
    output: { shape: ['h', 'w'] },
    cases: [{ dims: { h: 2, w: 3 }, params: { by: 10 }, inputs: { x: { iota: 0 } } }],
    js: 'out.set(x.map((v) => v + it.by))',
    wgsl: ADD,
    play: { feed: { out: 'x' }, ...play },
    ...rest,
  });

async function playing(files, selection = {}) {
  const { canvas, pixel } = paperCanvas();
  const seen = {};
  const tick = () => new Promise((resolve) => setTimeout(resolve));
  const player = await engine.openPlayer({ tick, onStatus: (status) => Object.assign(seen, status) });
  onTestFinished(() => player.close());
  await player.attach(canvas);
  /** Lets what is due start, and waits for it. */
  const settle = () => tick().then(() => player.yieldTo(async () => undefined));
  const load = (project, trusted = true) => player.load({ project, selection, trusted }).then(settle);
  const send = (kind, more) => player.command({ kind, ...more }).then(settle);
  await load(files);
  return { player, seen, pixel, load, send, level: () => pixel(2, 1)[0] };
}

it.each([
  ['two buffers', {}],
  ['one, in place', { output: { shape: ['h', 'w'], aliasing: 'in_place(x)' }, wgsl: each('out[i] += by;') }],
  [
    'an output that accumulates',
    { output: { shape: ['h', 'w'], aliasing: 'accumulate(out)' }, wgsl: each('out[i] += x[i] + by;') },
  ],
  [
    'scratch that starts at zero, and swaps',
    {
      wgsl: each('if (iteration == 0) { a[i] = a[i] + x[i]; } else { a[i] = out[i] + by / 2; }'),
      variants: [
        {
          variant: 'k',
          scratch: [{ name: 'a', shape: ['h', 'w'] }],
          steps: [{ entry_point: 'k.wgsl', repeat: 3, swap: ['a', 'out'] }],
        },
      ],
    },
  ],
])('feeds each execution the last, through %s', async (_, options) => {
  const { seen, pixel, level, send } = await playing(counter({ ...options, play: { steps_per_frame: 3 } }));
  expect([seen.refusal, pixel(1, 0), level()]).toEqual([null, [11, 11, 11], 15]);
  await send('step');
  expect(level()).toBe(45);
  await send('step');
  expect([seen.frame, level()]).toEqual([2, 75]);
  await send('reset');
  expect([seen.frame, level()]).toEqual([0, 15]);
});

it('hands the state to an edit that compiles and ends, and to no other', async () => {
  const { seen, level, send, load } = await playing(counter());
  await send('step');
  await load(counter({ wgsl: each('out[i] = x[i] + 2 * by;') }));
  expect([seen.frame, level()]).toEqual([1, 35]);
  await load(counter({ wgsl: each('out[i] = x[i] + nothing;') }));
  expect(seen.refusal).toMatchObject({ code: 'compile', file: 'k.wgsl', line: 4 });
  await load(counter({ wgsl: each('while (x[i] < 1000) { out[i]++; }'), loop_limit: 100 }));
  expect(seen.refusal).toMatchObject({ code: 'loop-limit', line: 4 });
  await send('step');
  expect(level()).toBe(55);
});

it('stops a loop that a later frame makes endless, and plays again after a reset', async () => {
  const wgsl = each('out[i] = x[i] + by; while (x[i] > 30) { out[i]++; }');
  const { player, seen, send, level } = await playing(counter({ wgsl, loop_limit: 100 }));
  await player.command({ kind: 'play', playing: true });
  await vi.waitFor(() => expect(seen.fault).toMatchObject({ code: 'loop-limit', line: 4 }), 60_000);
  expect(seen.frame).toBe(3);
  await send('reset');
  expect([seen.fault, level()]).toEqual([null, 15]);
});

it('plays a counted loop without its guard, until a param makes it too long', async () => {
  const wgsl = each('out[i] = x[i]; for (var j = 0u; j < by; j++) { out[i]++; }');
  const used = vi.spyOn(GPUComputePassEncoder.prototype, 'setPipeline');
  onTestFinished(() => used.mockRestore());
  const { seen, send, level } = await playing(counter({ wgsl, loop_limit: 100, dynamic: ['by'] }));
  await send('params', { params: { by: 100 } });
  expect([seen.fault ?? null, level()]).toEqual([null, 105]);
  const pipelines = () => new Set(used.mock.calls.flat()).size;
  const before = pipelines();
  await send('params', { params: { by: 101 } });
  await vi.waitFor(() => expect(seen.fault).toMatchObject({ code: 'loop-limit', line: 4 }), 60_000);
  expect(pipelines()).toBe(before + 1);
});

/** A first step counts the workgroups of the second, each of which has four threads. */
const indirect = (counts, work = ADD) =>
  counter({
    files: { 'plan.wgsl': main(`groups[0] = ${counts}; groups[1] = ${counts}; groups[2] = 1;`, 1), 'work.wgsl': work },
    variants: [
      {
        variant: 'k',
        scratch: [{ name: 'groups', shape: [3], dtype: 'U32' }],
        steps: [
          { entry_point: 'plan.wgsl', workgroups: [1] },
          { entry_point: 'work.wgsl', indirect: 'groups' },
        ],
      },
    ],
  });

it.each([
  ['', ADD],
  [' that loops', each('var sum = x[i]; for (var k = 0u; k < by; k++) { sum++; } out[i] = sum;')],
])('plays an indirect launch%s, with the counts of each frame', async (_, work) => {
  // From the second step on, the threads no longer reach the last element, which keeps what its buffer held.
  const { seen, send, level, pixel } = await playing(indirect('select(2u, 1u, x[0] >= 20)', work));
  await send('step');
  expect([seen.refusal, level()]).toEqual([null, 25]);
  await send('step');
  expect([seen.fault, pixel(1, 0)[0], level()]).toEqual([null, 31, 15]);
});

it.each([60000, 70000])('stops at an indirect launch that grows to %i workgroups a side', async (count) => {
  const files = indirect(`select(2u, ${count}u, x[0] >= 10)`);
  const { seen, send } = await playing(files);
  await send('step');
  await vi.waitFor(() => expect(seen.fault).toMatchObject({ code: 'launch-limit' }), 60_000);
  expect(files.get('contract.fkc.md').split('\n')[seen.fault.line - 1]).toContain('indirect');
});

it('says that its device is lost, opens no other for an edit, and plays the edit after a reset', async () => {
  const { player, seen, send, load, level } = await playing(counter());
  await send('step');
  player.device.gpu.destroy();
  await vi.waitFor(() => expect(seen.fault).toMatchObject({ code: 'device-lost' }), 60_000);
  await load(counter({ wgsl: each('out[i] = x[i] + 2 * by;') }));
  expect([seen.fault.code, seen.refusal, level()]).toEqual(['device-lost', null, 25]);
  await send('reset');
  await send('step');
  expect([seen.fault, seen.frame, level()]).toEqual([null, 1, 45]);
});

it('draws words of RGBA in colour', async () => {
  const { pixel } = await playing(counter({ input: { range: undefined }, wgsl: each('out[i] = 0xff030200 + i;') }));
  expect(pixel(1, 0)).toEqual([1, 2, 3]);
});

it('takes a param at once and compiles nothing, also once the case has it', async () => {
  const { send, load, level } = await playing(counter());
  const compiles = vi.spyOn(GPUDevice.prototype, 'createComputePipelineAsync');
  onTestFinished(() => compiles.mockRestore());
  await send('params', { params: { by: 100 } });
  expect(level()).toBe(105);
  await send('params', { params: {} });
  await load(counter({ cases: [{ dims: { h: 2, w: 3 }, params: { by: 50 }, inputs: { x: { iota: 0 } } }] }));
  expect([level(), compiles.mock.calls.length]).toEqual([55, 0]);
});

it('makes no buffer for a new value, and still zeroes its scratch', async () => {
  const variants = [{ variant: 'k', entry_point: 'k.wgsl', scratch: [{ name: 'a', shape: ['h', 'w'] }] }];
  const { send, level } = await playing(counter({ variants, wgsl: each('a[i] += by; out[i] = x[i] + a[i];') }));
  const made = vi.spyOn(GPUDevice.prototype, 'createBuffer');
  onTestFinished(() => made.mockRestore());
  await send('params', { params: { by: 100 } });
  expect([level(), made.mock.calls.length]).toEqual([105, 0]);
});

it('ends a frame only once the device has, also with no timestamps', async () => {
  const on = engineOn({ gpu: gpuWith({ without: ['timestamp-query'] }) });
  onTestFinished(() => on.dispose());
  const device = await on.context.devices.current();
  const slow = each('var h = x[i]; for (var j = 0u; j < 200000; j++) { h = h * h + j; } out[i] = h;');
  const { frames } = await loadFrames(problemOf(counter({ wgsl: slow }), {}, on.context), device);
  const ended = [];
  const frame = frames.run({}, false).then(() => new Promise(setImmediate));
  await Promise.all([
    frame.then(() => ended.push('frame')),
    device.gpu.queue.onSubmittedWorkDone().then(() => ended.push('work')),
  ]);
  expect(ended).toEqual(['work', 'frame']);
});

it('plays a kernel that needs its param as a constant', async () => {
  const { seen, level } = await playing(counter({ wgsl: `const BY = by;\n${each('out[i] = x[i] + BY;')}` }));
  expect([seen.refusal, level()]).toEqual([null, 15]);
});

it.each([
  ['frame', 5 + 1 + 2],
  ['pointer_down', 5 + 1 + 1],
])('has a param follow %s', async (by, want) => {
  const { seen, send, level } = await playing(counter({ play: { bind: { by } } }));
  await send('pointer', { pointer: { x: 0, y: 0, down: true } });
  await send('step');
  await send('step');
  expect([seen.loaded.sliders, level()]).toEqual([[], want]);
});

it('keeps the pointer of a paused frame through an edit', async () => {
  const play = { bind: { by: 'pointer_down' } };
  const { send, load, level } = await playing(counter({ play }));
  await send('pointer', { pointer: { x: 0, y: 0, down: true } });
  await send('step');
  await send('pointer', { pointer: { x: 0, y: 0, down: false } });
  await load(counter({ play, wgsl: each('out[i] = x[i] + 7 * by;') }));
  expect(level()).toBe(12);
});

it('runs no frame while a run times its variants', async () => {
  const { player, seen } = await playing(counter());
  const frames = [];
  await player.command({ kind: 'play', playing: true });
  const onProgress = ({ label }) => label === 'Timing' && frames.push([seen.yielding, player.animator.shown.frame]);
  await engine.run(counter(), { onProgress });
  expect(frames.length).toBeGreaterThan(1);
  expect(frames).toEqual(frames.map(() => [true, frames[0][1]]));
  await vi.waitFor(() => expect(seen.frame).toBeGreaterThan(frames[0][1]), 60_000);
});

it("counts a frame's executions against an untrusted project", async () => {
  const large = (steps_per_frame) => counter({ variant: { threads: [2 ** 11, 2 ** 11] }, play: { steps_per_frame } });
  expect(untrustedReason(large(1))).toBeUndefined();
  const { seen, load } = await playing(counter());
  await load(large(256), false);
  expect(seen.refusal.message).toMatch(/operations.*Press Run/);
});

it.each([
  ['life', 'naive'],
  ['n-body', 'fours'],
  ['fluid', 'naive'],
])('debugs a frame of %s from its own state', async (name, variant) => {
  const files = exampleProject(name);
  const { player, send, pixel, seen } = await playing(files, { case: 'small', variant });
  await send('step');
  await send('step');
  const { subject, written, cell } = await player.snapshot(3.5 / 13, 4.5 / 10);
  const report = await engine.debug(files, { selection: subject, generated: written, aim: { kind: 'cell', cell } });
  expect([seen.refusal, written.name, report.diagnostics, report.cell.wrong]).toEqual([null, 'frame 2', [], false]);
  if (cell) expect(Math.abs(255 * report.cell.got - pixel(3, 4)[0])).toBeLessThan(1);
  else {
    // The star is drawn where the debugger finds that it went.
    const next = await engine.debug(files, {
      selection: subject,
      generated: written,
      aim: { kind: 'cell', cell: 'next.pos[0, 1]' },
    });
    expect(pixel(Math.floor(240 * (1 + report.cell.got)), Math.floor(240 * (1 - next.cell.got)))[0]).toBeGreaterThan(
      200,
    );
  }
});

it.each([
  [{ play: { feed: { x: 'out' } } }, 'x: out', 'The output comes first: write `out: x`.'],
  [{ play: { feed: { otu: 'x' } } }, 'otu', 'Did you mean `out`?'],
  [{ play: { show: 'picture' } }, 'show', 'No output or input is called `picture`.'],
  [{ play: { show: ['x', 'out'] } }, 'show', 'one name, not a list'],
  [{ play: { show: { point: 'x' } } }, 'point', 'Did you mean `points`?'],
  [{ play: { bind: { by: 'frames' } } }, 'frames', 'Did you mean `frame`?'],
  [{ play: { bind: { by: 'time' } } }, 'time', 'must be `f32`'],
  [{ play: { bind: { h: 'frame' } } }, 'h: frame', 'No param is called `h`.'],
  [{ play: { steps_per_frame: 0 } }, 'steps_per_frame', 'at least 1'],
])('places the mistake in %j, and leaves the kernel running', (options, text, message) => {
  const files = counter(options);
  const { kernels, diagnostics } = resolveProject(files);
  expect(diagnostics).toMatchObject([{ severity: 'error', message: expect.stringContaining(message) }]);
  expect(files.get('contract.fkc.md').split('\n')[diagnostics[0].line - 1]).toContain(text);
  expect(kernels[0].variants[0].diagnostics).toEqual([]);
});

const UNPLAYABLE = [
  [{ output: { shape: ['w', 'h'] } }, 'out: x', 'they need one dtype and shape'],
  [{ output: { shape: ['h * w'] }, play: { feed: {}, show: 'out' } }, 'show', 'an image is'],
  [{ output: { shape: ['h * w'] }, play: { feed: {}, show: { points: 'out' } } }, 'points', 'points are one or more'],
  [{ play: { show: 'out.pos' } }, 'show', 'is not an array of numbers'],
];

it.each(UNPLAYABLE)('has a run and the editor report %j at its line', async (options, text, message) => {
  const files = counter(options);
  const { diagnostics, results } = await engine.run(files, { timing: false });
  expect(diagnostics).toMatchObject([{ severity: 'error', message: expect.stringContaining(message) }]);
  expect(files.get('contract.fkc.md').split('\n')[diagnostics[0].line - 1]).toContain(text);
  expect([results[0].verdict, overviewOf(files).outline.diagnostics]).toEqual(['pass', diagnostics]);
});

it('has a check report it too', async () => {
  const { diagnostics } = await engine.check(counter(UNPLAYABLE[3][0]), { quick: true, timing: false });
  expect(diagnostics).toContainEqual(expect.objectContaining({ message: expect.stringContaining('`out.pos` is not') }));
});

it('lets a case be too small to draw, and warns of one that cannot be fed', () => {
  const cases = (...all) => all.map(([h, w]) => ({ dims: { h, w }, params: { by: 1 } }));
  const found = (options) => overviewOf(counter(options)).outline.diagnostics.map(({ severity }) => severity);
  expect(found({ cases: cases([1, 1], [2, 3]) })).toEqual([]);
  expect(found({ cases: cases([2, 2], [2, 3]), output: { shape: ['w', 'h'] } })).toEqual(['warning']);
});

it.each([
  ...UNPLAYABLE,
  [
    { play: { bind: { by: 'frame' } }, variant: { threads: ['by'] } },
    'by: frame',
    'a launch or a repeat depends on it',
  ],
])('says at its line why %j does not play', async (options, text, message) => {
  const files = counter(options);
  const { seen } = await playing(files);
  expect([seen.loaded, seen.refusal.message]).toEqual([null, expect.stringContaining(message)]);
  expect(files.get('contract.fkc.md').split('\n')[seen.refusal.line - 1]).toContain(text);
});
