import { describe, expect, test } from 'vitest';
import { engine, engineOn, main, project } from '../engine/testing.ts';
import { cellTraceOf } from './document.ts';
import { stepPath } from './steps.ts';
import { debugged, followed, momentOf, ramp, range } from './testing.ts';
import { stepText } from './values.ts';

const simulator = engineOn({ gpu: null, simulation: 'always' });

const storeAim = ({ dispatch, thread, write }) => ({
  kind: 'threads',
  threads: [{ dispatch, thread, moment: { kind: 'write', index: write } }],
});

/** Check's first finding with this code on the written case, and where it leads. */
async function ofFinding(options, code) {
  const stop = new AbortController();
  let finding;
  const onResult = ({ findings }) => ((finding = findings.find((one) => one.code === code)), stop.abort());
  await engine.check(project(options), { signal: stop.signal, onResult }).catch(() => {});
  expect(finding).toBeDefined();
  return { finding, ...(await debugged(options, { kind: 'finding', finding })) };
}

describe('a cell', () => {
  test('leads to the very store that left it, among those of its thread', async () => {
    const wgsl = main('for (var k = 1.0; k < 4; k += 1) { out[id.x] = k * x[id.x]; }\nif (id.x == 0) { out[0] = 9; }');
    const { cell, threads } = await debugged({ wgsl, ...ramp(8) }, 'out[5]');
    expect(cell).toMatchObject({ got: 15, want: 10, wrong: true, store: { thread: 5, write: 2 } });
    expect(stepText(momentOf(threads[0]))).toBe('out[5] = 15');
  });

  test('is by default the worst', async () => {
    const wgsl = main('out[id.x] = 2 * x[id.x] + f32(id.x == 6);');
    expect((await debugged({ wgsl, ...ramp(8) }, null)).cell.name).toBe('out[6]');
  });

  test.each([
    ['out[8]', 'has 8 elements, and the last is `out[7]`'],
    ['out[1, 2]', 'takes 1 index'],
    ['ouz[1]', 'There is no output `ouz`'],
    ['out[-1]', 'is not the name of a cell'],
  ])('%s is refused', async (name, mistake) => expect((await debugged(ramp(8), name)).mistake).toContain(mistake));

  test('that nobody writes has no thread', async () => {
    const report = await debugged({ wgsl: main('if (id.x < 3) { out[id.x] = 2 * x[id.x]; }'), len: 4 }, 'out[3]');
    expect(report).toMatchObject({ threads: [], diagnostics: [{ code: 'unwritten' }] });
  });

  test('of a case past the budget is found from a few workgroups', async () => {
    const wgsl = main('var s = 0.0;\nfor (var k = 0; k < 2000; k++) { s = max(s, x[id.x]); }\nout[id.x] = 2 * s;', 64);
    const { cell, notes } = await debugged({ wgsl, ...ramp(2 ** 17) }, 'out[100001]', {}, simulator);
    expect(cell).toMatchObject({ got: 200_002, alone: true, store: { thread: 100_001 } });
    expect(notes[0]).toContain('only this workgroup ran');
  });

  test('has JSON values where they are not finite', async () => {
    const wgsl = main('let big = exp(x[id.x] * 100);\nout[id.x] = big - big;');
    const { got, steps } = cellTraceOf(await debugged({ wgsl, ...ramp(4) }, 'out[3]'));
    expect([got, ...steps.map(({ name, value }) => [name, value])]).toEqual([
      'NaN',
      ['big', 'Infinity'],
      ['out[id.x]', 'NaN'],
    ]);
  });
});

describe('a read leads to its store', () => {
  const reduction = {
    ...ramp(16),
    wgsl: `var<workgroup> part: array<f32, 8>;\n${main(
      `part[lane] = x[id.x];
      workgroupBarrier();
      for (var s = 4u; s > 0; s /= 2) {
        if (lane < s) { part[lane] += part[lane + s]; }
        workgroupBarrier();
      }
      out[id.x] = part[0];`,
      8,
    )}`,
  };

  test('across barriers, back to an input', async () => {
    const path = [];
    for (let aim = 'out[13]'; aim;) {
      const [thread] = (await debugged(reduction, aim)).threads;
      const { cell, value, stores, note } = momentOf(thread).touches.find(({ mode }) => mode === 'read');
      path.push([thread.thread, cell, value, note]);
      aim = stores[0] && storeAim(stores[0]);
    }
    expect(path).toEqual([
      [13, 'part[0]', 92, null],
      [8, 'part[1]', 48, null],
      [9, 'part[3]', 26, null],
      [11, 'part[7]', 15, null],
      [15, 'x[15]', 15, 'an input'],
    ]);
  });

  test('and workgroup memory is kept after each phase', async () => {
    const { snapshots } = await followed(reduction, 9);
    expect(snapshots.map(({ memory }) => [...new Float32Array(memory.buffer, 0, 4)])).toEqual([
      [8, 9, 10, 11],
      [20, 22, 24, 26],
      [44, 48, 24, 26],
      [92, 48, 24, 26],
      [92, 48, 24, 26],
    ]);
  });

  test('across steps', async () => {
    const steps = [{ entry_point: 'first.wgsl' }, { entry_point: 'k.wgsl' }];
    const options = {
      ...ramp(8),
      variants: [{ variant: 'k', scratch: [{ name: 'held', shape: ['len'] }], steps }],
      wgsl: main('out[id.x] = held[id.x];'),
      files: { 'first.wgsl': main('held[7 - id.x] = 2 * x[7 - id.x];') },
    };
    const [store] = momentOf((await debugged(options, 'out[1]')).threads[0]).touches[0].stores;
    expect(store).toMatchObject({ dispatch: 0, thread: 6, span: { file: 'first.wgsl', line: 3 } });
    expect(stepText(momentOf((await debugged(options, storeAim(store))).threads[0]))).toBe('held[1] = 2');
  });
});

test('a step is compared with the same iteration in other threads, and leads to it', async () => {
  const options = { ...ramp(8), wgsl: main('for (var k = 0u; k < lane; k++) {\nlet v = 10 * id.x + k; }') };
  const step = (await followed(options, 7)).steps.filter(({ site }) => site.name === 'v')[1];
  expect([[...step.peers.reached], [...step.peers.scalars]]).toEqual([
    [0, 0, 1, 1],
    [0, 0, 61, 71],
  ]);
  expect(momentOf(await followed(options, 6, { kind: 'path', path: stepPath(step) })).value).toBe(61);
});

describe('a finding', () => {
  test('of a race leads to both accesses, in the iteration that has it', async () => {
    const body = `for (var k = 0u; k < 3; k++) {
      w[lane] = f32(k);
      if (k < 2) { workgroupBarrier(); }
      out[id.x] = w[(lane + 1) % 4];
      workgroupBarrier(); }`;
    const { threads } = await ofFinding({ wgsl: `var<workgroup> w: array<f32, 4>;\n${main(body)}`, len: 4 }, 'race');
    const steps = threads.map(momentOf);
    expect(steps.map(({ site, frame, touches }) => [site.span.line, frame.iteration, touches[0].cell])).toEqual([
      [5, 2, 'w[1]'],
      [7, 2, 'w[1]'],
    ]);
  });

  test('of an index out of bounds leads to that access', async () => {
    const wgsl = main('var s = 0.0;\nfor (var k = 0u; k < 3; k++) { s += x[id.x + k]; }\nout[id.x] = s;');
    const { threads } = await ofFinding({ wgsl, len: 4 }, 'out-of-bounds');
    const { frame, touches } = momentOf(threads[0]);
    expect([threads[0].thread, frame.iteration]).toEqual([2, 2]);
    expect(touches[0].note).toBe('out of bounds: the index is 4, and the length is 4');
  });

  test('of an undefined value leads to the call', async () => {
    const wgsl = main('let square = pow(1 - x[id.x], 2.0);\nout[id.x] = square;');
    const { threads } = await ofFinding(
      { wgsl, ...ramp(4), js: 'out.set(x.map((v) => (1 - v) ** 2))' },
      'undefined-value',
    );
    expect([threads[0].thread, momentOf(threads[0]).site.name, momentOf(threads[0]).faults.length]).toEqual([
      2,
      'square',
      1,
    ]);
  });

  test('of an order leads to two atomics, under a schedule that spoils the output', async () => {
    const body = `if (lane == 0) { atomicStore(&w, 2); }\nout[id.x] = f32(atomicLoad(&w)) * x[id.x];`;
    const options = { wgsl: `var<workgroup> w: atomic<u32>;\n${main(body)}`, ...ramp(4) };
    const { threads, cell, conditions } = await ofFinding(options, 'order-dependent');
    expect([cell.wrong, conditions.schedule.order]).toEqual([true, 'reversed']);
    expect(threads.map((thread) => momentOf(thread).site.span.line).sort()).toEqual([4, 5]);
  });

  test('of a spurious failure leads to a compare-exchange that fails', async () => {
    const body =
      'let tried = atomicCompareExchangeWeak(&w[lane], 0, 1);\nout[id.x] = select(0, 2 * x[id.x], tried.exchanged);';
    const cases = [{ dims: { len: 4 }, inputs: { x: { iota: 1 } } }];
    const wgsl = `var<workgroup> w: array<atomic<u32>, 4>;\n${main(body)}`;
    const { threads } = await ofFinding({ wgsl, cases }, 'order-dependent');
    expect(momentOf(threads[0]).value).toEqual({ old_value: 0, exchanged: false });
  });

  test('of a subgroup size leads to a wrong cell at such a size', async () => {
    const options = { wgsl: `enable subgroups;\n${main('out[id.x] = subgroupAdd(0.5) * x[id.x];', 16)}`, ...ramp(16) };
    const { cell, threads } = await ofFinding(options, 'subgroup-size');
    expect([cell.wrong, threads.length]).toEqual([true, 1]);
  });

  test('of a mismatch has a cause that can be followed', async () => {
    const options = { wgsl: main('let big = exp(x[id.x] * 40);\nout[id.x] = 2 * x[id.x] * (big / big);'), ...ramp(4) };
    const { results } = await engine.run(project(options), { timing: false });
    const { cause } = results[0].findings[0];
    const step = momentOf(await followed(options, cause.thread.thread, { kind: 'cause', at: cause }));
    expect([step.site.name, step.value, step.faults.length]).toEqual(['big', Infinity, 1]);
  });
});

test('a thread of a later dispatch repeats what it did under a shuffled schedule', async () => {
  const wgsl = `var<workgroup> next: atomic<u32>;\n${main('out[id.x] = f32(atomicAdd(&next, 1));', 16)}`;
  const options = { wgsl, len: 64, variants: [{ variant: 'k', steps: [{ entry_point: 'k.wgsl', repeat: 3 }] }] };
  for (const seed of range(4)) {
    const conditions = { schedule: { order: 'shuffled', interleaved: true, seed } };
    const { cell, threads } = await debugged(options, `out[${13 * seed}]`, { conditions });
    expect([threads[0].dispatch, momentOf(threads[0]).value]).toEqual([2, cell.got]);
  }
});

test('a loop that never ends leads to the last step of the thread that is stopped', async () => {
  const wgsl = main('var k = 0u;\nwhile (k != lane) { k += 2; }\nout[id.x] = 0;');
  const [{ thread, steps, stopped }] = (await debugged({ wgsl, len: 4, loop_limit: 100 }, null)).threads;
  expect([thread, stopped[0].code, steps.findLast(({ site }) => site.name === 'k').value]).toEqual([
    1,
    'loop-limit',
    200,
  ]);
});

test('a long thread keeps the steps around its moment, and its last values from before them', async () => {
  const wgsl = main(
    'let first = x[id.x];\nvar s = 0u;\nfor (var k = 0u; k < 6000; k++) { s += 1; }\nout[id.x] = first;',
  );
  const { steps, earlier, count, found } = (await debugged({ wgsl, ...ramp(4) }, 'out[2]')).threads[0];
  expect([found, steps.length < count]).toEqual([count - 1, true]);
  expect(steps.map(({ index }) => index)).toEqual(range(steps.length, (i) => count - steps.length + i));
  expect(earlier.find(({ site }) => site.name === 'first').value).toBe(2);
});
