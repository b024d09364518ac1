// What generics and layouts cost: at run time, beside the same kernels in plain WGSL, and at lowering.
import { unwrap } from '../../src/base/outcome.ts';
import { Engine } from '../../src/engine/engine.ts';
import { lowerProject } from '../../src/engine/lower.ts';
import { Pool } from '../../src/gpu/bound-plan.ts';
import { Device } from '../../src/gpu/device.ts';
import { openGpu } from '../../src/node/dawn.ts';
import { callReference } from '../../src/node/reference.ts';
import { benchmarkFor } from '../../src/timing/benchmark.ts';
import { median } from '../../src/timing/statistics.ts';
import { startingContents } from '../../src/verify/poison.ts';
import { problemsOf } from '../../src/verify/select.ts';
import { TestData } from '../../src/verify/test-data.ts';
import { example } from '../app.ts';
import { printRatio, printSamples } from './report.ts';
import { inTurns, timeOnce } from './turns.ts';

const ROUNDS = 101;
const upTo = (count: number, line: (i: number) => string): string =>
  Array.from({ length: count }, (_, i) => line(i)).join('\n');
const MAIN = '@compute @workgroup_size(8, 8)\nfn main(@builtin(global_invocation_id) id: vec3u)';

function project(
  inputs: string,
  output: string,
  dims: string,
  threads: string,
  files: Record<string, string>,
): Map<string, string> {
  const variants = ['extended', 'plain'].map((name) => `{ variant: ${name}, entry_point: ${name}.wgsl, ${threads} }`);
  const contract = `kernel: k\naccept: { inputs: [${inputs}] }\nreturn: { outputs: [${output}] }
reference: reference.js\ncases: [{ dims: { ${dims} } }]\nvariants: [${variants.join(', ')}]`;
  return new Map([['contract.fkc.md', `\`\`\`fkc\n${contract}\n\`\`\``], ...Object.entries(files)]);
}

/** The matmul example's register tile, and the same with a variable for each sum and no function. */
function registerTile(tile: number, trimmed = false): Map<string, string> {
  // `to_edge` clamps both ends of every axis. Somebody who knows the loops can leave most of that out.
  const near = (at: string, extent: string): string =>
    !trimmed ? `clamp(${at}, 0, ${extent} - 1)` : at === 'p' ? at : `min(${at}, ${extent} - 1)`;
  const cells = (line: (i: number, j: number) => string): string => upTo(tile, (i) => upTo(tile, (j) => line(i, j)));
  const plain = `${MAIN} {
    let row = i32(id.y) * TM;
    let col = i32(id.x) * TN;
    if (row >= m || col >= n) { return; }
    ${cells((i, j) => `var s${i}_${j} = 0.0;`)}
    for (var p = 0; p < k; p++) {
      ${upTo(tile, (j) => `let b${j} = b[${near('p', 'k')} * n + ${near(`col + ${j}`, 'n')}];`)}
      ${upTo(tile, (i) => `let a${i} = a[${near(`row + ${i}`, 'm')} * k + ${near('p', 'k')}];\n${upTo(tile, (j) => `s${i}_${j} += a${i} * b${j};`)}`)}
    }
    ${cells((i, j) => `if (row + ${i} < m && col + ${j} < n) { c[(row + ${i}) * n + col + ${j}] = s${i}_${j}; }`)}
  }`;
  const files = example('matmul');
  return project(
    '{ name: a, dtypes: [F32], shape: [m, k], clamp: to_edge }, { name: b, dtypes: [F32], shape: [k, n], clamp: to_edge }',
    '{ name: c, shape: [m, n] }',
    'm: 256, k: 256, n: 256',
    `threads: [n / TN, m / TM], tune: { TM: [${tile}], TN: [${tile}] }`,
    { 'extended.wgsl': files['register.wgsl']!, 'plain.wgsl': plain, 'reference.js': files['reference.js']! },
  );
}

function stencil(): Map<string, string> {
  const kernel = (load: string, store: string): string => `${MAIN} {
    let i = i32(id.y);
    let j = i32(id.x);
    var sum = 0.0;
    for (var di = -1; di <= 1; di++) { for (var dj = -1; dj <= 1; dj++) { sum += ${load}; } }
    ${store}
  }`;
  const reference = `export default function ({ x, out, rows, cols }) {
    const near = (at, extent) => Math.min(Math.max(at, 0), extent - 1);
    for (let i = 0; i < rows; i++) for (let j = 0; j < cols; j++) for (let t = 0; t < 9; t++) {
      out[i * cols + j] += x[near(i + Math.floor(t / 3) - 1, rows) * cols + near(j + (t % 3) - 1, cols)];
    }
  }`;
  return project(
    '{ name: x, dtypes: [F32], shape: [rows, cols], clamp: to_edge }',
    '{ name: out, shape: [rows, cols] }',
    'rows: 300, cols: 300',
    'threads: [cols, rows]',
    {
      'extended.wgsl': kernel('x_load(i + di, j + dj)', 'out_store(i, j, sum);'),
      'plain.wgsl': kernel(
        'x[clamp(i + di, 0, rows - 1) * cols + clamp(j + dj, 0, cols - 1)]',
        'if (i < rows && j < cols) { out[i * cols + j] = sum; }',
      ),
      'reference.js': reference,
    },
  );
}

async function race(gpu: GPU, title: string, files: Map<string, string>, same = true): Promise<void> {
  const engine = new Engine({ gpu, callReference });
  const { results } = await engine.run(files, { live: true }).finally(() => engine.dispose());
  if (results.length !== 2 || results.some(({ verdict }) => verdict !== 'pass')) throw new Error(`${title} is wrong.`);
  const device = (await Device.open(gpu))!;
  const pool = new Pool(device);
  const problem = problemsOf(files, {})[0]!;
  const inputs = new TestData(files, unwrap(problem.workload), callReference).inputs();
  const entrants: Record<string, () => Promise<number>> = {};
  for (const variant of problem.variants) {
    const { plan } = unwrap(problem.plan(variant));
    const benchmark = await benchmarkFor(pool, { plan, contents: startingContents(plan, inputs, 0) });
    entrants[variant.name] = async () => (await timeOnce(device, benchmark)) / 1e6;
  }
  const samples = await inTurns(ROUNDS, entrants);
  const { name, software } = device.details;
  printSamples(`${title}, on ${name}${software ? ', a software adapter' : ''}`, samples);
  printRatio(
    'Time over plain WGSL, paired',
    median(samples.extended!.map((ms, i) => ms / samples.plain![i]!)),
    same ? { most: 1.05 } : undefined,
  );
  pool.destroy();
  device.gpu.destroy();
}

/** `count` specializations of a struct and of a function each. */
function lowerMany(count: number): number {
  const wgsl = `struct Cell<K> { value: f32 }
    fn make<K>(v: f32) -> Cell<K> { return Cell<K>(v * K); }
    ${MAIN} { var sum = 0.0; @unroll for (var i = 0; i < ${count}; i++) { sum += make<i>(x[0]).value; } out[0] = sum; }`;
  const files = project(
    '{ name: x, dtypes: [F32], shape: [len] }',
    '{ name: out, shape: [] }',
    'len: 1',
    'threads: [1]',
    { 'extended.wgsl': wgsl },
  );
  const started = performance.now();
  const { modules } = lowerProject(files, { variant: 'extended' });
  const ms = performance.now() - started;
  if (new Set(modules[0]!.requests.map(({ type }) => type)).size !== count)
    throw new Error('Specializations are missing.');
  return ms;
}

export async function lowering(): Promise<void> {
  const samples = await inTurns(31, { '100': () => lowerMany(100), '1,000': () => lowerMany(1000) });
  printSamples('Lowering this many specializations', samples);
  printRatio('Time of 1,000 over 100', median(samples['1,000']!) / median(samples['100']!), { most: 12 });
  const gpu = (await openGpu())!;
  await race(gpu, 'The generic 4×4 register tile, 256×256×256', registerTile(4));
  await race(gpu, 'The generic 8×8 register tile, 256×256×256', registerTile(8));
  await race(gpu, 'The 8×8 tile, beside one without the clamps that it does not need', registerTile(8, true), false);
  await race(gpu, 'A 3×3 stencil through accessors, 300×300', stencil());
}
