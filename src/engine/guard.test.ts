import { describe, expect, it } from 'vitest';
import { engine, engineOnCountedClock, limits, main, outcome } from './testing.ts';

const WRITE = 'if (id.x < len) { out[id.x] = 2 * x[id.x]; }';
/** The line marked `// here`. */
const marked = (wgsl) => wgsl.split('\n').findIndex((line) => line.includes('// here')) + 1;

// In each, `END` is a bound that a counter reaches, or one that it never does.
const KERNELS = {
  'a plain loop': main(`for (var i = 0u; i != END; i += 2) {} // here\n${WRITE}`),
  'an inner loop': main(`for (var j = 0; j < 3; j++) {\nfor (var i = 0u; i != END; i += 2) {} // here\n}${WRITE}`),
  'an outer loop': main(`for (var i = 0u; i != END; i += 2) { // here\nfor (var j = 0; j < 3; j++) {} }${WRITE}`),
  'a loop that only continues': main(
    `var i = 0u;\nloop { // here\ncontinue; continuing { i += 2; break if i == END; } }${WRITE}`,
  ),
  'a loop inside `continuing`': main(
    `loop { continuing {\nfor (var i = 0u; i != END; i += 2) { workgroupBarrier(); } // here\nbreak if true; } }${WRITE}`,
  ),
  'a loop that only `return` leaves': `fn f() -> u32 { var i = 0u;\nloop { if (i == END) { return i; } i += 2; } // here\n}${main(`_ = f();${WRITE}`)}`,
  'a loop around a barrier': main(
    `for (var i = 0u; i != END; i += 2) { // here\nif (lane == 0) { for (var j = 0; j < 2; j++) {} } workgroupBarrier(); }${WRITE}`,
  ),
  'a loop whose result bounds a barrier': main(
    `var i = 0u;\nwhile (i != END) { i += 2; } // here\nfor (var j = 0u; j < min(i, 2); j++) { workgroupBarrier(); }${WRITE}`,
  ),
  'a function called both where it must be uniform and where it is not': `fn f(to: u32) -> u32 { var i = 0u;\nwhile (i != to) { i += 2; } // here\nreturn i; }
    ${main(`if (lane == 1) { _ = f(2); } if (f(END) > 0) { workgroupBarrier(); }${WRITE}`)}`,
  'a value that is uniform only where the loop ends': main(`var v = lane; var i = 0u;
    loop { // here\nworkgroupBarrier(); v = 1; i += 2; if (i == END) { break; } }\nif (v == 1) { workgroupBarrier(); }${WRITE}`),
  'a loop around a subgroup call': `enable subgroups;\n${main(`for (var i = 0u; i != END; i += 2) { _ = subgroupAdd(i); } // here\n${WRITE}`)}`,
  "names that would hide the guard's": `fn atomicSub(a: u32) -> u32 { return a; } var<private> guard_stopped: bool;
    ${main(`for (var i = 0u; i != END; i += atomicSub(2)) { guard_stopped = false; } // here\n${WRITE}`)}`,
  'a local that hides the return type': `struct S { v: u32 } fn f() -> S { var made: S; let S = 2u;\nfor (var i = 0u; i != END; i += S) { workgroupBarrier(); } // here\nreturn made; }
    ${main(`_ = f();${WRITE}`)}`,
  'all of workgroup memory in use': `var<workgroup> w: array<vec4f, ${limits.maxComputeWorkgroupStorageSize / 16}>;
    ${main(`w[lane].x = x[min(id.x, len - 1)];\nfor (var i = 0u; i != END; i += 2) { workgroupBarrier(); } // here
      if (id.x < len) { out[id.x] = 2 * w[lane].x; }`)}`,
};

describe.each(Object.entries(KERNELS))('%s', (_, wgsl) => {
  it('passes where it ends', async () => {
    expect((await outcome({ wgsl: wgsl.replace('END', '6'), loop_limit: 1000 })).said).toBe('pass');
  });

  it('is stopped, at its line, where it does not', async () => {
    const { said } = await outcome({ wgsl: wgsl.replace('END', '7'), loop_limit: 1000 });
    expect(said).toContain(`error\nloop-limit k.wgsl:${marked(wgsl)} A thread was stopped after 1,000 iterations`);
  });
});

it('guards a kernel that takes every storage binding', async () => {
  const names = Array.from({ length: limits.maxStorageBuffersPerShaderStage - 1 }, (_, i) => (i ? `x${i}` : 'x'));
  const accept = { inputs: names.map((name) => ({ name, dtypes: ['F32'], shape: ['len'] })) };
  const wgsl = main(
    `for (var i = 0u; i != END; i += 2) { ${names.map((name) => `_ = ${name}[0];`).join('')} }${WRITE}`,
  );
  expect((await outcome({ wgsl: wgsl.replace('END', '6'), accept })).said).toBe('pass');
  expect((await outcome({ wgsl: wgsl.replace('END', '7'), accept, len: 1e5 })).said).toContain('loop-limit k.wgsl:3');
});

it('stops a million endless threads, and nested endless loops, at the default limit', async () => {
  const endless = 'for (var i = 0u; i != 7; i += 2)';
  for (const body of [`${endless} { ${endless} { ${endless} {} } }`, `${endless} { workgroupBarrier(); }`]) {
    expect((await outcome({ wgsl: main(body + WRITE, 16), len: 1e6 })).said).toContain(
      'stopped after 500,000 iterations',
    );
  }
  expect((await outcome({})).said).toBe('pass');
});

it('does not stand in for a forgotten barrier, without which the loop never ends', async () => {
  const body = (barrier) => `ends[lane] = 4; workgroupBarrier();
    for (var tile = 1u; tile <= 3; tile++) {
      let end = ends[63 - lane];
      for (var j = tile * 4 - 2; j != end; j += 2) {}
      workgroupBarrier();
      ends[lane] = (tile + 1) * 4;
      ${barrier}
    }${WRITE}`;
  const said = async (barrier) =>
    (await outcome({ wgsl: `var<workgroup> ends: array<u32, 64>;\n${main(body(barrier), 64)}` })).said;
  expect(await said('workgroupBarrier();')).toBe('pass');
  // A GPU may run all 64 threads in step, so that the race does no harm.
  const { software } = await engine.adapter();
  expect(await said('')).toMatch(software ? /^error\nloop-limit k.wgsl:7/ : /^(pass|error)/);
});

it('stops short loops with barriers that nest through many functions', async () => {
  const level = (i) => `fn f${i}() { for (var i = 0; i < 50; i++) { workgroupBarrier(); f${i + 1}(); } }\n`;
  const wgsl = `${[0, 1, 2, 3, 4, 5, 6, 7].map(level).join('')}fn f8() {}${main(`f0();${WRITE}`)}`;
  expect((await outcome({ wgsl, loop_limit: 1000 })).said).toContain('stopped after 1,000 iterations');
});

it.each([0, 1, 63, 64, 65, 128, 200])(
  'keeps the meaning of loops of %i rounds around a barrier',
  async (iterations) => {
    const wgsl = `var<private> calls: u32; fn next(i: u32) -> u32 { calls++; return i; }
    ${main(
      `var sum = 0u;
      for (var i = 0u; next(i) < ${iterations}; i++) { workgroupBarrier(); if (i % 2 == 1) { continue; } sum += i; }
      var j = 0u;
      while (true) { workgroupBarrier(); if (j == ${iterations}) { break; } j++; }
      out[0] = sum; out[1] = calls; out[2] = j;`,
      1,
    )}`;
    const evens = Math.ceil(iterations / 2);
    const js = `out.set([${evens * (evens - 1)}, ${iterations + 1}, ${iterations}])`;
    expect((await outcome({ wgsl, js, dtype: 'U32', len: 3 })).said).toBe('pass');
  },
);

it('lets exactly `loop_limit` rounds through', async () => {
  const iterations = (count) =>
    outcome({ wgsl: main(`for (var i = 0; i < ${count}; i++) {}${WRITE}`), loop_limit: 600_000 });
  expect([(await iterations(600_000)).verdict, (await iterations(600_001)).verdict]).toEqual(['pass', 'error']);
});

it('never times a kernel on data that the guard has not seen', async () => {
  // Run on its own output, this would never end.
  const wgsl = main(
    'if (id.x < len) { var steps = 0u; for (var v = x[id.x]; v != 4; v += 2) { steps++; } x[id.x] = steps; }',
  );
  const cases = [{ dims: { len: 10 }, inputs: { x: { constant: 2 } } }];
  const options = { wgsl, cases, dtype: 'U32', output: { aliasing: 'in_place(x)' }, js: 'out.fill(1)' };
  const result = await outcome(options, engineOnCountedClock());
  expect(result).toMatchObject({ said: 'pass', medianNs: expect.any(Number) });
  expect(result.timing.batch).toBeGreaterThan(1);
});
