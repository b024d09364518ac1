// The simulator with the sanitizers that `check` gives it: against `wgsl_reflect`'s interpreter, and on more threads.
import { join } from 'node:path';
import { WgslExec, WgslParser } from 'wgsl_reflect/wgsl_reflect.module.js';
import { unwrap } from '../../src/base/outcome.ts';
import type { Project } from '../../src/base/project.ts';
import { ROOT } from '../../src/cli/paths.ts';
import { Engine } from '../../src/engine/engine.ts';
import { loadFolder } from '../../src/node/folder.ts';
import { callReference } from '../../src/node/reference.ts';
import { threadsOf, type Plan } from '../../src/plan/plan.ts';
import { workloadOf } from '../../src/plan/workload.ts';
import { median } from '../../src/timing/statistics.ts';
import { outputsOf, valuesOf } from '../../src/verify/outputs.ts';
import type { Problem } from '../../src/verify/problem.ts';
import { problemOf } from '../../src/verify/select.ts';
import { printRatio, printSamples } from './report.ts';
import { inTurns } from './turns.ts';

const ROUNDS = 7;
/** The larger cases are past the budget of one check. */
const PATIENCE = 16;

/** The first dim is the one that the threads are proportional to. */
const KERNELS = [
  { folder: 'examples/matmul', variant: 'naive', dims: { m: 128, k: 64, n: 128 }, barriers: false },
  { folder: 'examples/matmul', variant: 'tiled', dims: { m: 128, k: 64, n: 128 }, barriers: true },
  { folder: 'lessons/08-reduction', variant: undefined, dims: { rows: 4096 }, barriers: true },
];

/** A lesson with its solution in place. */
function load(folder: string): Project {
  const { project } = loadFolder(join(ROOT, 'public', folder));
  const solution = project.get('solution.wgsl');
  return solution ? new Map(project).set('kernel.wgsl', solution) : project;
}

const planOf = (problem: Problem): Plan => unwrap(problem.plan(problem.variants[0]!)).plan;

function threadsIn(problem: Problem): number {
  const plan = planOf(problem);
  return plan.dispatches.reduce((sum, dispatch) => sum + threadsOf(plan, dispatch), 0);
}

/** Times all that `check` does with the simulator on one case, which includes comparing the outputs. */
async function sanitizing(problem: Problem): Promise<() => Promise<number>> {
  const verified = await problem.verify(problem.variants[0]!);
  if (verified.verdict !== 'pass') throw new Error(`It does not pass. ${verified.findings[0]?.message}`);
  return async () => {
    const started = performance.now();
    const { findings, untested, bytes } = await problem.sanitize(verified.candidate, { verified, patience: PATIENCE });
    const ms = performance.now() - started;
    const [fault] = [...findings.map(({ message }) => message), ...Object.values(untested)];
    if (fault || !bytes) throw new Error(`The sanitizers did not find it clean. ${fault}`);
    return ms;
  };
}

/** The interpreter runs each thread to its end and ignores barriers, so it is held to the answer only without them. */
async function interpreting(problem: Problem, barriers: boolean): Promise<() => number> {
  const plan = planOf(problem);
  // It takes `@workgroup_size(64)` for 6 by 4.
  const trees = plan.shaders.map(({ wgsl, workgroupSize }) =>
    WgslParser.Parse(wgsl.replace(/@workgroup_size\([^)]*\)/, `@workgroup_size(${workgroupSize})`)),
  );
  const expected = await problem.testData.expected();
  return () => {
    const contents = problem.contentsOf(plan);
    const buffers = plan.buffers.map(({ bytes, head }, i) => {
      const buffer = new Uint8Array(bytes);
      buffer.set(head);
      buffer.set(contents[i] ?? [], head.length);
      return buffer;
    });
    const started = performance.now();
    for (const { shader, workgroups, bound } of plan.dispatches) {
      const { entryPoint, bindings } = plan.shaders[shader]!;
      const groups: Record<number, Record<number, ArrayBuffer>> = {};
      bindings.forEach(
        ({ group, binding }, i) => ((groups[group] ??= {})[binding] = buffers[bound[i]!.buffer]!.buffer),
      );
      new WgslExec(trees[shader]).dispatchWorkgroups(entryPoint, workgroups, groups);
    }
    const ms = performance.now() - started;
    const [output] = outputsOf(plan);
    const got = valuesOf(output!, buffers);
    const right = expected.get(output!.name)!.every((want, i) => Math.abs(got[i]! - want) < 1e-2);
    if (!right && !barriers) throw new Error('The interpreter gave a wrong answer.');
    return ms;
  };
}

export async function simulator(): Promise<void> {
  const engine = new Engine({ gpu: undefined, simulation: 'always', callReference });
  for (const { folder, variant, dims, barriers } of KERNELS) {
    const written = problemOf(load(folder), { variant }, engine.context)!;
    const scaled = (factor: number): Problem => {
      const sizes = new Map(Object.entries(dims).map(([name, size], i) => [name, i === 0 ? factor * size : size]));
      return written.on(workloadOf(written.kernel, { ...written.case, dims: sizes, inputs: new Map() }, written.key));
    };
    const [small, large] = [scaled(1), scaled(10)];
    const samples = await inTurns(ROUNDS, {
      wgsl_reflect: await interpreting(small, barriers),
      simulator: await sanitizing(small),
      'simulator, larger case': await sanitizing(large),
    });
    printSamples(`${[folder, variant].filter(Boolean).join(', ')}, on ${Object.values(dims).join('×')}`, samples);
    const [theirs, ours, more] = Object.values(samples).map(median) as [number, number, number];
    printRatio("the simulator's speed over the interpreter's", theirs / ours, { least: 30 });
    const threads = (threadsIn(large) / threadsIn(small)).toFixed(1);
    printRatio(`the time for ${threads} times the threads`, more / ours, { most: 12 });
  }
  await engine.dispose();
}
