// A Program that is planned on one case must, on any values that it accepts, do what planning on those values does.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { capture, unwrap } from '../base/outcome.ts';
import { resolveProject } from '../contract/resolve.ts';
import { examples, main, project } from '../engine/testing.ts';
import { compute } from '../runtime/formula.ts';
import { instantiate } from '../runtime/program.ts';
import { planVariant } from './planner.ts';
import { workloadOf } from './workload.ts';

function plannerOf(files, kernel, variant) {
  const [one] = kernel.cases;
  return (dims = one.dims, set = undefined) =>
    planVariant(files, workloadOf(kernel, { ...one, dims }, kernel.keys[0]), variant, set);
}

function plannerFor(options) {
  const files = project(options);
  const kernel = resolveProject(files).kernels.find(({ name }) => name === 'k');
  return plannerOf(files, kernel, kernel.variants[0]);
}

const callsOf = ({ plan, program }, values) =>
  instantiate(program.steps, values).calls.map(({ launch, workgroups, bind }) => {
    return [plan.shaders[launch.shader].wgsl, workgroups, bind.map((one) => one.bytes ?? one)];
  });

/** Gives how many of the tries the Program accepted. */
function expectInstances(plan, name) {
  const first = capture(plan);
  if (!first.ok) return 0;
  const {
    program,
    plan: { config },
  } = first.value;
  const free = [...first.value.program.values.keys()].filter((one) => !program.fixed.has(one));
  const size = fc.oneof(
    fc.integer({ min: 1, max: 300 }),
    fc.integer({ min: 1, max: 8 }).map((n) => 32 * n),
  );
  let accepted = 0;
  for (const sizes of fc.sample(fc.array(size, { minLength: free.length, maxLength: free.length }), {
    seed: 1,
    numRuns: 6,
  })) {
    const dims = new Map(first.value.dims);
    const values = new Map(program.values);
    free.forEach((dim, i) => dims.has(dim) && dims.set(dim, sizes[i]) && values.set(dim, sizes[i]));
    if (!program.conditions.every(([holds]) => compute(holds, values))) continue;
    expect(callsOf(first.value, values), `${name} at ${[...values]}`).toEqual(callsOf(plan(dims, config), values));
    accepted += Number(free.some((dim) => dims.has(dim)));
  }
  return accepted;
}

it('serves other sizes as planning would, for every example that has a dynamic dim', () => {
  let accepted = 0;
  for (const { name, project: files } of examples) {
    for (const kernel of resolveProject(files).kernels) {
      const { dims } = kernel.cases[0];
      for (const variant of kernel.variants) {
        const plan = plannerOf(files, kernel, { ...variant, dynamic: [...dims.keys()].slice(0, 1) });
        accepted += expectInstances((...args) => ({ ...plan(...args), dims }), `${name}/${variant.name}`);
      }
    }
  }
  expect(accepted).toBeGreaterThan(150);
});

const scratch = [{ name: 'a', shape: ['len'] }];
const NEXT = main('if (id.x < len) { dst[id.x] = src[id.x] + by; }');
const looped = (by, more = {}) => ({
  dtype: 'U32',
  files: { 'next.wgsl': NEXT },
  variants: [
    {
      variant: 'v',
      scratch,
      steps: [{ entry_point: 'next.wgsl', repeat: 'len', swap: ['a', 'out'], bind: { src: 'a', dst: 'out', by } }],
    },
  ],
  ...more,
});

it('keeps a repeat as a loop, whose count may be dynamic', () => {
  const { program, plan } = plannerFor(looped(1, { dynamic: ['len'] }))();
  expect(program.steps).toMatchObject([{ steps: [{ shader: 0 }, { swap: expect.anything() }] }]);
  expect([program.fixed.size, plan.dispatches.length]).toEqual([0, 10]);
  expect(instantiate(program.steps, new Map([['len', 3]])).calls).toHaveLength(3);
});

it('writes a repeat out where each iteration has a constant of its own, which fixes its count', () => {
  const { program, plan } = plannerFor(looped('iteration + 1', { dynamic: ['len'] }))();
  expect([program.steps.length, plan.shaders.length]).toEqual([10, 10]);
  expect(program.fixed.get('len')).toContain('`repeat: len`');
});

it('fixes a dim that is a constant in the WGSL, and says where', () => {
  expect(plannerFor({})().program.fixed).toEqual(new Map([['len', '`len` is a constant in `k.wgsl`']]));
  const accessor = plannerFor({ wgsl: main('out_store(id.x, x_load(id.x));') })();
  expect(accessor.program.fixed.get('len')).toMatch(/`(x|out)_layout` is a constant/);
});

it('frees a dim that reaches the WGSL only through a uniform, on the conditions of `where`', () => {
  const wgsl = `var<uniform> len: u32; ${main('if (id.x < len) { out[id.x] = x[id.x]; }')}`;
  const { program } = unwrap(capture(plannerFor({ wgsl, where: ['len % 2 == 0'] })));
  const broken = (len) => program.conditions.find(([holds]) => !compute(holds, new Map([['len', len]])))?.[1];
  expect(program.fixed.size).toBe(0);
  expect([broken(4), broken(5), broken(-2)]).toEqual([
    undefined,
    '`len % 2 == 0`',
    '`len` to be a whole number from 0',
  ]);
});
