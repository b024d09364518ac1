import { describe, expect, test } from 'vitest';
import { captureAsync, unwrap } from '../base/outcome.ts';
import { main, project } from '../engine/testing.ts';
import { problemsOf } from '../verify/select.ts';
import { compileUnit, textOf } from './compile/compile.ts';
import { dependencesOf, simulate } from './simulate.ts';

const COUNTER = '@group(0) @binding(1) var<storage, read_write> out: array<atomic<u32>>;';

function planned(wgsl, { withMarks = true, ...options } = {}) {
  const [problem] = problemsOf(project({ wgsl, dtype: 'U32', len: 8, ...options }), {});
  return unwrap(problem.plan(problem.variants[0], { withMarks })).plan;
}

/** What `out` holds afterwards. Every buffer starts as zeros. */
async function outputOf(plan, options = {}) {
  const zeros = plan.buffers.map(() => null);
  const after = await simulate(plan, zeros, { budget: { left: 2 ** 28 }, ...options });
  return [...new Uint32Array(after[plan.buffers.findIndex(({ tensor }) => tensor?.output)].buffer)];
}

async function failureOf(plan, options) {
  const { diagnostics } = await captureAsync(() => outputOf(plan, options));
  return `${diagnostics[0].code} ${diagnostics[0].line}: ${diagnostics[0].message}`;
}

describe('schedules', () => {
  const tickets = planned(`${COUNTER}
    ${main('if (id.x > 0) { atomicStore(&out[id.x], atomicAdd(&out[0], 1u)); }')}`);

  test('forwards and reversed order both threads and workgroups', async () => {
    expect(await outputOf(tickets)).toEqual([7, 0, 1, 2, 3, 4, 5, 6]);
    expect(await outputOf(tickets, { schedule: { order: 'reversed' } })).toEqual([7, 6, 5, 4, 3, 2, 1, 0]);
  });

  test('a shuffle runs every thread once, in an order that follows from its seed alone', async () => {
    const seen = new Set();
    for (let seed = 0; seed < 20; seed++) {
      const schedule = { order: 'shuffled', interleaved: seed % 2 === 0, seed };
      const got = await outputOf(tickets, { schedule });
      expect(got.toSorted()).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
      expect(await outputOf(tickets, { schedule, listeners: [{ step() {}, access() {} }] })).toEqual(got);
      seen.add(got.join());
    }
    expect(seen.size).toBeGreaterThan(15);
  });

  test('interleaved threads lose an update that is made of two atomics', async () => {
    const plan = planned(`${COUNTER} ${main('atomicStore(&out[0], atomicLoad(&out[0]) + 1);')}`);
    expect((await outputOf(plan))[0]).toBe(8);
    expect((await outputOf(plan, { schedule: { order: 'forwards', interleaved: true } }))[0]).toBe(1);
  });

  test('a retry loop survives spurious failures, in work that grows with the threads', async () => {
    const retry = `loop {
      let old = atomicLoad(&out[0]);
      if (atomicCompareExchangeWeak(&out[0], old, old + 1).exchanged) { break; }
    }`;
    const spentOn = async (len) => {
      const budget = { left: 2 ** 28 };
      const schedule = { order: 'forwards', interleaved: true, spurious: true };
      expect((await outputOf(planned(COUNTER + main(retry, 64), { len }), { schedule, budget }))[0]).toBe(len);
      return 2 ** 28 - budget.left;
    };
    expect((await spentOn(8192)) / (await spentOn(1024))).toBeLessThan(10);
  });

  describe('a wait for the workgroup before', () => {
    const chain = `${COUNTER}
      ${main('if (id.x > 0) {\nwhile (atomicLoad(&out[id.x - 1]) == 0) {}\n} atomicStore(&out[id.x], id.x + 1);', 1)}`;
    const schedule = { order: 'reversed' };

    test('lets that one in, and is told of', async () => {
      const waits = [];
      const listeners = [{ wait: ({ span }) => waits.push(span.line) }];
      expect(await outputOf(planned(chain), { schedule, listeners })).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
      expect(waits).toEqual([5]);
    });

    test('is no fault of the kernel where too many would have to run at once', async () => {
      const plan = planned(chain, { len: 100, loop_limit: 5000 });
      expect(await failureOf(plan, { schedule })).toMatch(/^not-simulated 5: This loop waits for other workgroups/);
    });
  });

  test.each([
    'for (var i = 0u; i < 5000; i++) { atomicMax(&out[0], 0u); }',
    'for (var i = 0u; i < 5000; i++) { if (x[i % 8] > atomicLoad(&out[0])) { atomicStore(&out[0], 1u); } }',
  ])('a long loop over one atomic is no wait: %s', async (body) => {
    const waits = [];
    await outputOf(planned(COUNTER + main(body)), { listeners: [{ wait: (site) => waits.push(site) }] });
    expect(waits).toEqual([]);
  });
});

describe('subgroups', () => {
  const sums = (body, subgroupSize) => {
    const head =
      'enable subgroups; diagnostic(off, subgroup_uniformity); fn count() -> u32 { return subgroupAdd(1u); }';
    return outputOf(planned(head + main(body, 8)), { subgroupSize });
  };

  test('have the size that is asked for, and the last may be short', async () => {
    expect(await sums('out[lane] = subgroupAdd(lane);', 4)).toEqual([6, 6, 6, 6, 22, 22, 22, 22]);
    expect(await sums('out[lane] = subgroupExclusiveAdd(2u);', 128)).toEqual([0, 2, 4, 6, 8, 10, 12, 14]);
  });

  test('part at a branch or a loop, and meet again after it', async () => {
    const branch = 'var n = 0u; if (lane < 3) { n = count(); } else { n = count(); } out[lane] = 10 * n + count();';
    expect(await sums(branch, 8)).toEqual([38, 38, 38, 58, 58, 58, 58, 58]);
    const loop = `var n = 0u;
      for (var i = 0u; i < 2; i++) { if ((lane < 3) == (i == 0)) { continue; } n = count(); }
      out[lane] = 10 * n + count();`;
    expect(await sums(loop, 8)).toEqual([38, 38, 38, 58, 58, 58, 58, 58]);
  });

  test('count as a dependence where only their size is read', () => {
    const plan = planned(`enable subgroups;
      @compute @workgroup_size(4) fn main(@builtin(subgroup_size) size: u32) { out[0] = size; }`);
    expect(dependencesOf(plan)).toEqual({ atomics: false, compareExchange: false, subgroups: true });
  });
});

describe('stopping', () => {
  const endless = main('for (var i = 0; i < 9; i++) {}\nwhile (x[0] == 0) {}\nout[id.x] = 1;');

  test.each([true, false])('a thread past `loop_limit` is placed at its loop (marked: %s)', async (withMarks) => {
    const failure = await failureOf(planned(endless, { loop_limit: 1000, withMarks }));
    expect(failure).toMatch(/^loop-limit 4: A thread was stopped after 1,000 iterations/);
  });

  test('the budget ends one long thread', async () => {
    const budget = { left: 10_000 };
    expect(await failureOf(planned(endless), { budget })).toMatch(/^not-simulated .* budget of 10,000 operations/);
    expect(budget.left).toBeGreaterThan(-100);
  });

  test('a timer gets its turn, and can stop it', async () => {
    const plan = planned(endless, { loop_limit: 1_000_000_000 });
    const options = { signal: AbortSignal.timeout(20), budget: { left: Infinity } };
    await expect(outputOf(plan, options)).rejects.toMatchObject({ name: 'TimeoutError' });
  });

  test('two simulations of one Plan can take turns', async () => {
    const plan = planned(`${COUNTER}
      ${main('for (var i = 0; i < 400000; i++) { atomicAdd(&out[id.x], 1u); }')}`);
    const counted = Array(8).fill(400_000);
    expect(await Promise.all([outputOf(plan), outputOf(plan)])).toEqual([counted, counted]);
  });
});

test('an access out of bounds reads what the listener says, and writes nothing', async () => {
  const plan = planned(
    main('var own = array(1u, 2u); let p = &own[lane];\n*p += 5; out[id.x + 4] = *p + x[id.x + 7];'),
  );
  const seen = [];
  const outside = ({ text, mode }, { index, length, site }, thread) => {
    if (thread.index === 2 || thread.index === 4) seen.push(`${mode} ${text}: ${site.text} at ${index} of ${length}`);
    return 100;
  };
  expect(await outputOf(plan, { listeners: [{ outside }] })).toEqual([0, 0, 0, 0, 6, 107, 200, 200]);
  expect(seen).toEqual([
    'update *p: own[lane] at 2 of 2',
    'read *p: own[lane] at 2 of 2',
    'read x[id.x + 7]: x[id.x + 7] at 9 of 8',
    'read x[id.x + 7]: x[id.x + 7] at 11 of 8',
    'write out[id.x + 4]: out[id.x + 4] at 8 of 8',
  ]);
});

test("steps have the user's names, through generics and unrolling", async () => {
  const plan = planned(`fn twice<T>(v: T) -> T { return v + v; }
    ${main('var sum = vec2u();\n@unroll for (var i = 0u; i < 2; i++) { sum.y += twice<u32>(i); }\nout[id.x] = sum.y;')}`);
  const steps = [];
  const step = ({ kind, name }, value) => steps.push(`${kind} ${name} ${JSON.stringify(value)}`);
  await outputOf(plan, { listeners: [{ step, watches: ({ index }) => index === 5 }] });
  const call = (i) => ['call twice null', `parameter v ${i}`, `return return ${2 * i}`, `result twice ${2 * i}`];
  expect(steps).toEqual([
    'parameter id [5,0,0]',
    'parameter lane 1',
    'var sum [0,0]',
    ...call(0),
    'assignment sum.y 0',
    ...call(1),
    'assignment sum.y 2',
    'assignment out[id.x] 2',
  ]);
});

test.each(['plain', 'listened', 'traced'])("the %s build holds none of the user's names or text", async (build) => {
  const plan = planned(`/* globalThis.USER */
    struct USER_S { USER_m: u32, constructor: array<u32, 2> }
    const USER_k = array(1u, 2u);
    var<private> USER_p: USER_S;
    var<workgroup> USER_w: atomic<u32>;
    fn M(T: ptr<private, USER_S>, USER_i: u32) -> u32 { return T.constructor[USER_i] + T.USER_m + USER_k[USER_i]; }
    fn eval(USER_v: u32) -> u32 { debug_print(USER_v); return USER_v + atomicLoad(&USER_w); }
    ${main('let USER_l = eval(M(&USER_p, lane % 2)); out[id.x] = USER_l;')}`);
  expect(textOf(compileUnit(plan.shaders[0], build).unit)).not.toMatch(/USER|eval|constructor|\bout\b|['"`](?!use|;)/);
  expect(await outputOf(plan)).toEqual([1, 2, 1, 2, 1, 2, 1, 2]);
});
