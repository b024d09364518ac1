import { afterAll, onTestFinished, vi } from 'vitest';
import { stringify } from 'yaml';
import { exampleProjects } from '../../scripts/examples.ts';
import { openGpu } from '../node/dawn.ts';
import { sleepBetweenPolls } from '../node/polling.ts';
import { callReference } from '../node/reference.ts';
import { Engine } from './engine.ts';

sleepBetweenPolls();
export const gpu = (await openGpu())!;
export const { limits } = (await gpu.requestAdapter())!;

export function engineOn(host = {}) {
  return new Engine({ gpu, callReference, ...host });
}

export const engine = engineOn();
afterAll(() => engine.dispose());

/** For problems that a test executes itself, on the engine's device. */
export const { context } = engine;

/** A GPU whose devices pass through `change`, and whose adapters lack the features in `without`. */
export function gpuWith({ change = (device) => device, without = [] }) {
  return {
    wgslLanguageFeatures: gpu.wgslLanguageFeatures,
    async requestAdapter() {
      const adapter = await gpu.requestAdapter();
      const features = new Set([...adapter.features].filter((name) => !without.includes(name)));
      const requestDevice = async (wanted) => change(await adapter.requestDevice(wanted));
      return { info: adapter.info, limits: adapter.limits, features, requestDevice };
    },
  };
}

/** An engine without timestamps, whose wall clock moves 5 ms for each dispatch and not otherwise, however busy the machine. */
export function engineOnCountedClock() {
  let ms = 0;
  let encodedMs = 0;
  const { dispatchWorkgroups } = GPUComputePassEncoder.prototype;
  const { submit } = GPUQueue.prototype;
  vi.spyOn(performance, 'now').mockImplementation(() => ms);
  vi.spyOn(GPUComputePassEncoder.prototype, 'dispatchWorkgroups').mockImplementation(function (...counts) {
    encodedMs += 5;
    return dispatchWorkgroups.apply(this, counts);
  });
  vi.spyOn(GPUQueue.prototype, 'submit').mockImplementation(function (buffers) {
    ms = encodedMs;
    return submit.call(this, buffers);
  });
  const counted = engineOn({ gpu: gpuWith({ without: ['timestamp-query'] }) });
  onTestFinished(() => (vi.restoreAllMocks(), counted.dispose()));
  return counted;
}

export const main = (body, size = 4) =>
  `@compute @workgroup_size(${size})\nfn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {\n${body}\n}\n`;

export const DOUBLE = main('if (id.x < len) { out[id.x] = 2 * x[id.x]; }');

/**
 * A project whose kernel doubles `x` into `out`, but for what is given here. `wgsl` is one text, or a text for each
 * variant; `variant` holds keys for all of them, and other keys go to the section.
 */
export function project({ wgsl = DOUBLE, dtype = 'F32', len = 10, js = 'out.set(x.map((v) => 2 * v))', ...rest } = {}) {
  const { variant = {}, output = {}, params, files = {}, ...section } = rest;
  const texts = Object.entries(typeof wgsl === 'string' ? { k: wgsl } : wgsl);
  const contract = {
    kernel: 'k',
    accept: {
      inputs: [{ name: 'x', dtypes: [dtype], shape: ['len'] }],
      ...(params && { op_params: { fields: Object.fromEntries(params.map(([name, kind]) => [name, { kind }])) } }),
    },
    return: { outputs: [{ name: 'out', shape: ['len'], ...output }] },
    reference: 'reference.js',
    cases: [{ dims: { len }, params: params && Object.fromEntries(params.map(([name, , value]) => [name, value])) }],
    variants: texts.map(([name]) => ({ variant: name, entry_point: `${name}.wgsl`, ...variant })),
    ...section,
  };
  return new Map([
    ['contract.fkc.md', `\`\`\`fkc\n${stringify(contract, { aliasDuplicateObjects: false })}\`\`\`\n`],
    ['reference.js', `export default function (it) { const { x, out, len } = it; ${js}; }`],
    ...texts.map(([name, text]) => [`${name}.wgsl`, text]),
    ...Object.entries(files),
  ]);
}

/** The first result of such a project. `said` is its verdict and findings on one line each, to read in a failure. */
export async function outcome(options, on = engine) {
  const { results, diagnostics } = await on.run(project(options), { live: true });
  if (results.length === 0) throw new Error(JSON.stringify(diagnostics));
  const [result] = results;
  const findings = result.findings.map(({ code, file, line, message }) => `${code} ${file}:${line} ${message}`);
  return { ...result, said: [result.verdict, ...findings].join('\n') };
}

export const examples = exampleProjects();
