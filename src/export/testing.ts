import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { transformWithOxc } from 'vite';
import { expect, onTestFinished, vi } from 'vitest';
import { stringify } from 'yaml';
import { DOUBLE, engine, gpu, main, project } from '../engine/testing.ts';

export const each = (body) => main(`let i = id.x; if (i < len) { ${body} }`);

/** What an export of such a project gives, untuned unless `options` says otherwise. */
export async function exported(parts, options = {}) {
  const { made, diagnostics } = await engine.export(project(parts), {
    policy: { mode: 'disabled' },
    ...options,
  });
  if (!made) throw new Error(JSON.stringify(diagnostics));
  return { ...made, text: (kind) => made.files.find((file) => file.kind === kind).text };
}

/**
 * An export's module as its user has it: outside the project, on a device with only what it requires and `features`.
 * `call` runs it with the inputs in one buffer and the outputs in another, and expects no compile and no stray write.
 */
export async function loaded({ files }, features = []) {
  const folder = mkdtempSync(join(tmpdir(), 'assay-'));
  const { code } = await transformWithOxc(files.find(({ kind }) => kind === 'module').text, 'module.ts');
  writeFileSync(join(folder, 'module.mjs'), code);
  const module = await import(pathToFileURL(join(folder, 'module.mjs')).href);
  const { requiredFeatures, requiredLimits, operands } = module;
  const adapter = await gpu.requestAdapter();
  const device = await adapter.requestDevice({ requiredFeatures: [...requiredFeatures, ...features], requiredLimits });
  const kernel = await module.create(device);
  const compiles = ['createShaderModule', 'createComputePipeline', 'createComputePipelineAsync'].map((name) => {
    device[name] = vi.fn();
    return device[name];
  });
  onTestFinished(() => {
    device.destroy();
    rmSync(folder, { recursive: true });
  });

  async function call(inputs, values, inOpenPass = false) {
    const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
    const sizes = module.bytes(values);
    const ranges = {};
    const [, written] = [false, true].map((writable) => {
      const names = Object.keys(operands).filter((name) => operands[name].writable === writable);
      const size = names.reduce((sum, name) => sum + 256 * Math.ceil(sizes[name] / 256 + 1), 256);
      const usage = names.reduce((all, name) => all | operands[name].usage, STORAGE | COPY_SRC | COPY_DST);
      const buffer = device.createBuffer({ size, usage });
      const bytes = new Uint8Array(size).fill(0xfb);
      let offset = 256;
      for (const name of names) {
        ranges[name] = { buffer, offset, size: sizes[name] };
        const given = inputs[name];
        if (given) bytes.fill(0, offset, offset + sizes[name]);
        if (given) bytes.set(new Uint8Array(given.buffer, given.byteOffset, given.byteLength), offset);
        offset += 256 * Math.ceil(sizes[name] / 256 + 1);
      }
      device.queue.writeBuffer(buffer, 0, bytes);
      return buffer;
    });
    const bound = kernel.bind(ranges, values);
    device.pushErrorScope('validation');
    const encoder = device.createCommandEncoder();
    const pass = inOpenPass && encoder.beginComputePass();
    bound.encode(pass || encoder);
    if (pass) pass.end();
    const staging = device.createBuffer({ size: written.size, usage: MAP_READ | COPY_DST });
    encoder.copyBufferToBuffer(written, 0, staging, 0, written.size);
    device.queue.submit([encoder.finish()]);
    expect(await device.popErrorScope()).toBeNull();
    await staging.mapAsync(GPUMapMode.READ);
    bound.destroy();
    const after = new Uint8Array(staging.getMappedRange().slice(0));
    const outputs = {};
    for (const [name, { buffer, offset, size }] of Object.entries(ranges)) {
      if (buffer !== written) continue;
      const Elements = { F32: Float32Array, U32: Uint32Array, I32: Int32Array }[operands[name].dtype];
      outputs[name] = new Elements(after.slice(offset, offset + size).buffer);
      after.fill(0xfb, offset, offset + size);
    }
    expect(after.findIndex((byte) => byte !== 0xfb)).toBe(-1);
    for (const compile of compiles) expect(compile).not.toHaveBeenCalled();
    return outputs;
  }
  return { ...module, device, kernel, call };
}

const scratch = ['a', 'b'].map((name) => ({ name, shape: ['len'] }));
const stepped = (steps, files, rest) => ({
  dtype: 'U32',
  variants: [{ variant: 'v', scratch, steps }],
  files,
  ...rest,
});
const NEXT = { 'next.wgsl': each('dst[i] = src[(i + 1) % len] + 1;'), 'copy.wgsl': each('dst[i] = src[i];') };
const next = (repeat, src, dst) => ({ entry_point: 'next.wgsl', repeat, swap: [src, dst], bind: { src, dst } });
const copy = (src, dst) => ({ entry_point: 'copy.wgsl', bind: { src, dst } });
const shifted = (by) => `out.set(x.map((_, i) => x[(i + ${by}) % len] + ${by}))`;
const IN_PLACE = { aliasing: 'in_place(x)' };
const IN = '@group(0) @binding(0) var<storage>';
const OUT = '@group(2) @binding(3) var<storage, read_write>';
const laid = (layout) => ({
  accept: { inputs: [{ name: 'x', dtypes: ['F32'], shape: ['len'], layout }] },
  cases: [{ dims: { len: 10 }, inputs: { x: { strides: [-3], offset: 30 } } }],
});
const STRIDED = Object.fromEntries(
  ['contiguous', 'strided', 'start_offset', 'reverse_strides'].map((flag) => [flag, 'accepted']),
);
const optional = {
  accept: { inputs: ['x', 'by'].map((name) => ({ name, dtypes: ['F32'], shape: ['len'], optional: name === 'by' })) },
  wgsl: each('out[i] = x[i] + f32(has_by) / by[i];'),
  cases: [{ dims: { len: 10 }, inputs: { by: { uniform: [1, 2] } } }],
  js: 'out.set(x.map((v, i) => v + (it.by ? 1 / it.by[i] : 0)))',
};
const PART = {
  kernel: 'part',
  accept: { inputs: [{ name: 'v', dtypes: ['U32'], shape: ['len'] }] },
  return: { outputs: [{ name: 'r', shape: ['len'], aliasing: 'accumulate(r)' }] },
  cases: [{ dims: { len: 3 } }],
  scratch: [{ name: 's', shape: ['len'] }],
  entry_point: 'part.wgsl',
};

/** Each kind of Plan, as the arguments of `exported`. Every `js` holds for any positive data. */
export const KINDS = {
  plain: [{}],
  empty: [{ len: 0 }],
  'uniforms and overrides': [
    {
      wgsl: `struct U { len: u32, gain: f32 } @group(1) @binding(0) var<uniform> u: U; override less: i32;
        ${main('if (id.x < u.len) { out[id.x] = u.gain * x[id.x] + f32(less); }')}`,
      params: [
        ['gain', 'f32', 2.5],
        ['less', 'i32', -3],
      ],
      js: 'out.set(x.map((v) => 2.5 * v - 3))',
    },
  ],
  'struct heads, one of them written': [
    {
      dtype: 'U32',
      wgsl: `struct P { len: u32, v: array<u32> } struct Q { pad: atomic<u32>, v: array<u32> } ${IN} p: P; ${OUT} q: Q;
        ${main('let i = atomicAdd(&q.pad, 1); if (i < p.len) { q.v[i] = 2 * p.v[i]; }')}`,
    },
  ],
  accumulate: [{ wgsl: each('out[i] += 2 * x[i];'), output: { aliasing: 'accumulate(out)' } }],
  'in place': [{ wgsl: each('out[i] *= 2;'), output: IN_PLACE }],
  'in place, with padding that it dirties': [
    {
      wgsl: `${OUT} x: array<vec4f>; ${main('let sum = dot(x[2], vec4(1.0)); for (var i = 0; i < 3; i++) { x[i] += sum; }', 1)}`,
      variant: { threads: [1] },
      output: IN_PLACE,
      js: 'out.set(x.map((v) => v + x[8] + x[9]))',
    },
  ],
  'scratch, and a long repeat that counts': [
    stepped(
      [{ entry_point: 'bump.wgsl', repeat: 300 }, copy('a', 'out')],
      { ...NEXT, 'bump.wgsl': each('a[i] += x[i] + iteration;') },
      { js: 'out.set(x.map((v) => 300 * v + 44850))' },
    ),
  ],
  'a swap that moves the output': [stepped([copy('x', 'out'), next(7, 'out', 'a')], NEXT, { js: shifted(7) })],
  'a swap in place': [stepped([next(3, 'x', 'a')], NEXT, { js: shifted(3), output: IN_PLACE })],
  "a swap that leaves the output in the input's buffer": [
    stepped([{ ...copy('x', 'out'), repeat: 1, swap: ['x', 'out'] }], NEXT, { js: 'out.set(x)' }),
  ],
  calls: [
    stepped(
      [
        { kernel: 'part', bind: { v: 'x', r: 'out' } },
        { kernel: 'part', repeat: 3, swap: ['out', 'a'], bind: { v: 'out', r: 'a' } },
      ],
      {
        'part.fkc.md': `\`\`\`fkc\n${stringify(PART, { aliasDuplicateObjects: false })}\`\`\`\n`,
        'part.wgsl': each('s[i] += 1; r[i] += v[i] + s[i];'),
      },
      { js: 'out.set(x.map((v) => v + 4))' },
    ),
    { selection: { kernel: 'k' } },
  ],
  'an optional input': [optional],
  'an absent input': [optional, { selection: { dtypes: ['F32', 'F32'] } }],
  'a dense copy': [laid()],
  'a dense copy, in place': [{ ...laid(), wgsl: each('out[i] *= 2;'), output: IN_PLACE }],
  'strided, in place': [{ ...laid(STRIDED), wgsl: each('out_store(i, 2 * x_load(i));'), output: IN_PLACE }],
  subgroups: [
    { wgsl: `enable subgroups; ${main('let two = subgroupMax(2.0); if (id.x < len) { out[id.x] = two * x[id.x]; }')}` },
  ],
  'I8, from a dense copy': [
    {
      cases: laid().cases,
      dtype: 'I8',
      js: 'out.set(x.map((v) => ~v))',
      wgsl: main('if (4 * id.x < len) { out[id.x] = ~x[id.x]; }'),
    },
  ],
  'BF16, an odd count': [
    {
      dtype: 'BF16',
      len: 7,
      js: 'out.set(x.map((v) => -v))',
      wgsl: main('if (2 * id.x < len) { out[id.x] = x[id.x] ^ 0x80008000u; }'),
    },
  ],
  'F16, an odd count': [{ dtype: 'F16', len: 7, wgsl: DOUBLE }],
  'F16 behind a head of two bytes': [
    {
      ...{ dtype: 'F16', len: 7, params: [['gain', 'f32', 2]], output: { aliasing: 'accumulate(out)' } },
      wgsl: `enable f16; struct S { gain: f16, v: array<f16> } ${IN} p: S; ${OUT} q: S;
        ${each('q.v[i] += (p.gain + q.gain) / 2 * p.v[i];')}`,
    },
  ],
};

const { features } = await engine.adapter();

/** Those that this adapter can run. */
export const RUNNABLE = Object.keys(KINDS).filter(
  (name) =>
    (!name.startsWith('F16') || features.includes('shader-f16')) && (name !== 'subgroups' || features.includes(name)),
);
