// The module as its user meets it: in a folder of its own, through tsc, on a device that has only what it asks for.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { ROOT } from '../cli/paths.ts';
import { gpu } from '../engine/testing.ts';
import { decode, DTYPES, encode } from '../tensor/dtype.ts';
import { gather, scatter } from '../tensor/strided.ts';
import { each, exported, KINDS, RUNNABLE } from './testing.ts';

const HOSTILE = '../a"`${b}*/</script><!--\u2028throw 1;\n@ts-nocheck \\';
const NAMED = {
  kernel: HOSTILE,
  accept: { inputs: ['constructor', 'größe'].map((name) => ({ name, dtypes: ['F32'], shape: ['len'] })) },
  output: { name: 'class' },
  cases: [{ name: HOSTILE, dims: { len: 10 } }],
  variants: [{ variant: HOSTILE, entry_point: 'k.wgsl', bind: { p: 'constructor', q: 'größe', r: 'class' } }],
  wgsl: `// ${HOSTILE.split('\u2028')[0]}\n${each('r[i] = p[i] - q[i];')}`,
  js: 'it.class.set(it.constructor.map((v, i) => v - it.größe[i]))',
};
const ALL = { ...Object.fromEntries(RUNNABLE.map((name) => [name, KINDS[name]])), 'hostile names': [NAMED] };

const USER = `import { create, operands, type Bound } from './m0.js';
export async function use(device: GPUDevice, x: GPUBuffer): Promise<Bound> {
  const kernel = await create(device);
  // @ts-expect-error: out is missing
  kernel.bind({ x });
  return kernel.bind({ x, out: device.createBuffer({ size: operands.out.bytes, usage: operands.out.usage }) });
}`;
const STRICT = [
  'strict',
  'noUncheckedIndexedAccess',
  'exactOptionalPropertyTypes',
  'noUnusedLocals',
  'noUnusedParameters',
  'erasableSyntaxOnly',
  'verbatimModuleSyntax',
  'skipLibCheck',
];

const folder = mkdtempSync(join(tmpdir(), 'assay-'));
const made = new Map();
const devices = [];
let compiler;

beforeAll(async () => {
  for (const [name, args] of Object.entries(ALL)) {
    const one = { ...(await exported(...args)), path: join(folder, `m${made.size}`) };
    writeFileSync(`${one.path}.ts`, one.text('module'));
    made.set(name, one);
  }
  const compilerOptions = {
    ...Object.fromEntries(STRICT.map((flag) => [flag, true])),
    target: 'es2020',
    module: 'es2020',
    moduleResolution: 'bundler',
    lib: ['es2020', 'dom'],
    types: ['@webgpu/types'],
  };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  writeFileSync(join(folder, 'user.ts'), USER);
  cpSync(join(ROOT, 'node_modules/@webgpu/types'), join(folder, 'node_modules/@webgpu/types'), { recursive: true });
  compiler = spawnSync(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc')], {
    cwd: folder,
    encoding: 'utf8',
  });
}, 300_000);

afterAll(() => {
  for (const device of devices) device.destroy();
  rmSync(folder, { recursive: true });
});

async function open(name, asked = undefined) {
  const module = await import(pathToFileURL(`${made.get(name).path}.js`).href);
  const { requiredFeatures, requiredLimits } = module;
  const device = await (await gpu.requestAdapter()).requestDevice(asked ?? { requiredFeatures, requiredLimits });
  devices.push(device);
  const buffers = (more = 0) =>
    Object.fromEntries(
      Object.entries(module.operands).map(([name, { bytes, usage }]) => [
        name,
        device.createBuffer({ size: bytes, usage: usage | more }),
      ]),
    );
  return { ...module, device, buffers };
}

async function read(device, buffer) {
  const staging = device.createBuffer({ size: buffer.size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, 0, staging, 0, buffer.size);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(GPUMapMode.READ);
  return new Uint8Array(staging.getMappedRange()).slice();
}

it('passes tsc under strict, with only @webgpu/types', () => {
  expect([compiler.stdout, compiler.status]).toEqual(['', 0]);
});

it.each(Object.keys(ALL))('gives the right answer again and again, on new data: %s', async (name) => {
  const { create, operands, device, buffers } = await open(name);
  device.pushErrorScope('validation');
  const kernel = await create(device);
  // With no usage but what it says that it needs.
  const bare = device.createCommandEncoder();
  kernel.bind(buffers()).encode(bare);
  bare.finish();

  const given = buffers(GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST);
  const bound = kernel.bind(given);
  const [{ js = 'out.set(x.map((v) => 2 * v))', len = 10 }] = ALL[name];
  const [result, operand] = Object.entries(operands).find(([, { role }]) => role === 'output' || role === 'in-place');
  for (const round of [1, 2, 3]) {
    const want = new Float64Array(len);
    const data = { len, out: want, class: want };
    Object.entries(operands).forEach(([name, one], k) => {
      const values = Float64Array.from({ length: len }, (_, i) => 1 + ((i * i + 5 * k + 3 * round) % 17));
      if (one.role !== 'output') data[name] = values;
      const stored = scatter(one.dtype, one, encode(one.dtype, values));
      device.queue.writeBuffer(
        given[name],
        0,
        Uint8Array.from({ length: Math.ceil(stored.length / 4) * 4 }, (_, i) => stored[i] ?? 0),
      );
    });
    new Function('it', `const { x, out, len } = it; ${js}`)(data);
    const encoder = device.createCommandEncoder();
    bound.encode(encoder);
    device.queue.submit([encoder.finish()]);
    const dense = gather(operand.dtype, operand, await read(device, given[result]));
    const got = decode(operand.dtype, dense.subarray(0, len * DTYPES[operand.dtype].bytes));
    expect([...got]).toEqual([...want].map((value) => expect.closeTo(value, 4)));
  }
  bound.destroy();
  expect(await device.popErrorScope()).toBeNull();
});

it('says what is wrong with a buffer', async () => {
  const { create, device, buffers } = await open('accumulate');
  const { bind } = await create(device);
  const { x, out } = buffers();
  const storage = (size) => device.createBuffer({ size, usage: GPUBufferUsage.STORAGE });
  expect(() => bind({ x })).toThrow('"out" needs a GPUBuffer');
  expect(() => bind({ x: storage(36), out })).toThrow('"x" needs 40 bytes, and its buffer has 36');
  const uniform = device.createBuffer({ size: 40, usage: GPUBufferUsage.UNIFORM });
  expect(() => bind({ x, out: uniform })).toThrow('"out" needs the usage STORAGE');
  expect(() => bind({ x: out, out })).toThrow('cannot share a buffer with "x"');
  const bound = bind({ x: storage(400), out });
  bound.destroy();
  expect(() => bound.encode(device.createCommandEncoder())).toThrow('destroyed');
});

it.runIf('subgroups' in ALL)('names a feature or a limit that the device lacks', async () => {
  const { create, device } = await open('subgroups', {});
  await expect(create(device)).rejects.toThrow('needs the feature "subgroups"');
  const small = { features: new Set(['subgroups']), limits: { maxStorageBuffersPerShaderStage: 1 } };
  await expect(create(small)).rejects.toThrow('needs maxStorageBuffersPerShaderStage of 2, and has 1');
});

it('writes a long repeat once', () => {
  const text = made.get('scratch, and a long repeat that counts').text('module');
  expect(text).toContain('repeat: 300');
  expect(text.length).toBeLessThan(1.3 * made.get('plain').text('module').length);
});

it('gives WGSL files that compile as they are, under names that are only names', async () => {
  const { device } = await open('plain');
  const files = ['hostile names', 'calls'].flatMap((name) => made.get(name).files);
  for (const { name } of files) expect(name).toMatch(/^\w[\w-]*(\.\d+)?\.(wgsl|ts|html)$/);
  for (const { text } of files.filter(({ kind }) => kind === 'wgsl'))
    expect((await device.createShaderModule({ code: text }).getCompilationInfo()).messages).toHaveLength(0);
  expect(made.get('hostile names').text('module')).not.toMatch(/<\/script|\u2028/);
});
