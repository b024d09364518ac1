// The CPU time of an exported module's `bind` and `encode`, beside host code that is written for the one kernel.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { transformWithOxc } from 'vite';
import { ROOT } from '../../src/cli/paths.ts';
import { openGpu } from '../../src/node/dawn.ts';
import type { Bound, Kernel } from '../../src/runtime/kernel.ts';
import { median } from '../../src/timing/statistics.ts';
import { printRatio, printSamples } from './report.ts';
import { inTurns } from './turns.ts';

const ROUNDS = 101;
const CALLS = 200;
const COLS = 256;

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

const WGSL = `struct Sizes { rows: u32, gain: f32 }
@group(0) @binding(0) var<storage, read> src: array<f32>;
@group(0) @binding(1) var<storage, read_write> dst: array<f32>;
@group(0) @binding(2) var<uniform> sizes: Sizes;
@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < sizes.rows * cols) { dst[id.x] = sizes.gain * src[id.x]; }
}`;

/** The one step, through `passes - 1` buffers in between. */
function contractOf(passes: number): string {
  const names = ['x', ...Array.from({ length: passes - 1 }, (_, i) => `between${i}`), 'out'];
  const steps = names.slice(1).map((dst, i) => `{ entry_point: scale.wgsl, bind: { src: ${names[i]}, dst: ${dst} } }`);
  const scratch = names.slice(1, -1).map((name) => `{ name: ${name}, shape: [rows, cols] }`);
  return `\`\`\`fkc
kernel: scale
accept:
  inputs: [{ name: x, dtypes: [F32], shape: [rows, cols] }]
  op_params: { fields: { gain: { kind: f32 } } }
return: { outputs: [{ name: out, shape: [rows, cols] }] }
where: [rows <= 4096]
dynamic: [rows, gain]
reference: reference.js
cases: [{ name: small, dims: { rows: 8, cols: ${COLS} }, params: { gain: 2 } }]
variants: [{ variant: plain, scratch: [${scratch}], steps: [${steps}] }]
\`\`\``;
}

type Buffers = Record<'x' | 'out', GPUBufferBinding>;
type Bind = (buffers: Buffers, values: { rows: number; gain: number }) => Bound;

/** It checks nothing. It does zero the scratch buffers, as a contract promises. */
async function byHand(device: GPUDevice, code: string, passes: number): Promise<Bind> {
  const { UNIFORM, STORAGE, COPY_DST } = GPUBufferUsage;
  const module = device.createShaderModule({ code });
  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute: { module } });
  const layout = pipeline.getBindGroupLayout(0);
  return ({ x, out }, { rows, gain }) => {
    const words = new ArrayBuffer(16);
    new Uint32Array(words)[0] = rows;
    new Float32Array(words)[1] = gain;
    const uniform = device.createBuffer({ size: 16, usage: UNIFORM | COPY_DST });
    device.queue.writeBuffer(uniform, 0, words);
    const owned = [uniform];
    const groups: GPUBindGroup[] = [];
    for (let pass = 1, src = x; pass <= passes; pass++) {
      if (pass < passes) owned.push(device.createBuffer({ size: 4 * rows * COLS, usage: STORAGE | COPY_DST }));
      const dst = pass < passes ? { buffer: owned[pass]! } : out;
      const entries = [
        { binding: 0, resource: src },
        { binding: 1, resource: dst },
        { binding: 2, resource: { buffer: uniform } },
      ];
      groups.push(device.createBindGroup({ layout, entries }));
      src = dst;
    }
    return {
      encode(encoder: GPUCommandEncoder) {
        for (let i = 1; i < passes; i++) encoder.clearBuffer(owned[i]!);
        const pass = encoder.beginComputePass();
        pass.setPipeline(pipeline);
        for (const group of groups) {
          pass.setBindGroup(0, group);
          pass.dispatchWorkgroups(Math.ceil((rows * COLS) / 64));
        }
        pass.end();
      },
      destroy() {
        for (const buffer of owned) buffer.destroy();
      },
    };
  };
}

async function exported(device: GPUDevice, passes: number): Promise<{ kernel: Kernel<'x' | 'out'>; wgsl: string }> {
  const folder = mkdtempSync(join(tmpdir(), 'assay-host-'));
  try {
    const reference = `export default ({ x, out, gain }) => out.set(x.map((v) => v * gain ** ${passes}));`;
    const files = { 'contract.fkc.md': contractOf(passes), 'scale.wgsl': WGSL, 'reference.js': reference };
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    execFileSync(process.execPath, [join(ROOT, 'scripts/assay.mjs'), 'export', folder, '--mode', 'disabled']);
    const module = join(folder, 'module.mjs');
    const text = readFileSync(join(folder, '.assay/export/scale-small.ts'), 'utf8');
    writeFileSync(module, (await transformWithOxc(text, 'module.ts')).code);
    const { create } = await import(pathToFileURL(module).href);
    return { kernel: await create(device), wgsl: `const cols = ${COLS};\n${WGSL}` };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

async function race(device: GPUDevice, passes: number): Promise<void> {
  const { kernel, wgsl } = await exported(device, passes);
  const binds: Record<string, Bind> = { module: kernel.bind, 'by hand': await byHand(device, wgsl, passes) };
  const range = (): GPUBufferBinding => {
    const buffer = device.createBuffer({ size: 2 ** 16, usage: GPUBufferUsage.STORAGE });
    return { buffer, offset: 256, size: 2 ** 15 };
  };
  const buffers = { x: range(), out: range() };
  const spent: Record<string, Record<string, number[]>> = { bind: {}, encode: {} };
  const entrant = (name: string) => async (): Promise<number> => {
    const encoder = device.createCommandEncoder();
    const started = cpuMs();
    const all = Array.from({ length: CALLS }, (_, i) => binds[name]!(buffers, { rows: 1 + (i % 32), gain: 2 }));
    const between = cpuMs();
    for (const bound of all) bound.encode(encoder);
    const ended = cpuMs();
    (spent.bind![name] ??= []).push(between - started);
    (spent.encode![name] ??= []).push(ended - between);
    encoder.finish();
    device.queue.submit([]);
    await device.queue.onSubmittedWorkDone();
    for (const bound of all) bound.destroy();
    return (ended - started) / CALLS;
  };
  device.pushErrorScope('validation');
  const samples = await inTurns(ROUNDS, { module: entrant('module'), 'by hand': entrant('by hand') });
  const invalid = await device.popErrorScope();
  if (invalid) throw new Error(invalid.message);
  const paired = (of: Record<string, number[]>): number => median(of.module!.map((ms, i) => ms / of['by hand']![i]!));
  printSamples(
    `One \`bind\` at a new size and one \`encode\`, of ${passes} dispatch${passes > 1 ? 'es' : ''}`,
    samples,
  );
  for (const [part, of] of Object.entries(spent)) printRatio(`\`${part}\` over hand-written, paired`, paired(of));
  printRatio('Both over hand-written, paired', paired(samples), { most: 1.2 });
}

export async function hostCode(): Promise<void> {
  const adapter = await (await openGpu())!.requestAdapter();
  const device = await adapter!.requestDevice();
  for (const passes of [1, 4]) await race(device, passes);
  device.destroy();
}
