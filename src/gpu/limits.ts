// What an adapter cannot run, said before anything is allocated or dispatched.
import { formatNumber } from '../base/count.ts';
import { warning, type Diagnostic, type Span } from '../base/diagnostic.ts';
import { fail, failWith } from '../base/outcome.ts';
import { threadsOf, workOf, type Dispatch, type Plan } from '../plan/plan.ts';
import { textureNeedsOf } from '../plan/textures.ts';
import { DTYPES } from '../tensor/dtype.ts';
import { elementCount } from '../tensor/shape.ts';
import { layoutOf } from '../wgsl/bindings.ts';
import type { Shader } from '../wgsl/lower.ts';
import { textureFeaturesOf } from '../wgsl/texture-bindings.ts';
import type { Device } from './device.ts';

/** All buffers of a Plan together may take this many times the adapter's largest. WebGPU does not tell its memory. */
const MOST_BUFFERS = 4;
/** In one dispatch. The guard counts them in an i32. */
const MAX_THREADS = 2 ** 30;
/** Units of `workOf` that an adapter is taken to do in a second, to refuse a launch that could not be stopped. */
export const WORK_A_SECOND = { software: 2 ** 31, hardware: 2 ** 39 };
const rateOf = ({ details }: Device): number => WORK_A_SECOND[details.software ? 'software' : 'hardware'];

/** The most that one submit may aim at. Windows resets a GPU that is held for 2 s, and nothing resets a software adapter. */
export const submitSecondsOf = ({ details }: Device): number => (details.software ? Infinity : 1.5);

/** As many of a Plan's dispatches in a row as surely fit in one submit, by their work outside loops. */
export function dispatchesInASubmit(plan: Plan, device: Device): number {
  const room = rateOf(device) * submitSecondsOf(device);
  if (totalWorkOf(plan) <= room) return plan.dispatches.length;
  const most = plan.dispatches.reduce((work, dispatch) => Math.max(work, workOf(plan, dispatch)), 0);
  return Math.max(1, Math.floor(room / most));
}

/** For a kernel that has not run, by its buffers: about a matrix product's, on a slow adapter of each kind. */
const NS_A_BYTE = { software: 100, hardware: 2 };

/** The time of an execution, to tell the cases that are worth a wait for the queue from those that should share one. */
export function guessNsOf({ buffers }: Plan, software: boolean): number {
  return buffers.reduce((sum, { bytes }) => sum + bytes, 0) * NS_A_BYTE[software ? 'software' : 'hardware'];
}

/** Extensions whose feature has the same name, in dashes. Any other word but `f16` is the compiler's to reject. */
const EXTENSIONS =
  /^(subgroups|subgroup_size_control|clip_distances|dual_source_blending|primitive_index|chromium_experimental_\w+)$/;
const featureOf = (word: string): string[] =>
  word === 'f16' ? ['shader-f16'] : EXTENSIONS.test(word) ? [word.replaceAll('_', '-')] : [];

/** The optional features that a shader needs, each with the place that needs it. */
export function featuresIn({ enables, bindings, span }: Shader): { feature: string; span: Span }[] {
  const ofTextures = bindings.flatMap((binding) =>
    binding.kind === 'storage' && binding.texture
      ? textureFeaturesOf(binding.texture).map((feature) => ({ feature, span: binding.span }))
      : [],
  );
  return [...enables.flatMap(featureOf).map((feature) => ({ feature, span })), ...ofTextures];
}

export type ShaderLimit =
  | `maxComputeWorkgroup${'SizeX' | 'SizeY' | 'SizeZ' | 'StorageSize'}`
  | `max${'Storage' | 'Uniform'}BuffersPerShaderStage`
  | `max${'SampledTextures' | 'StorageTextures' | 'Samplers'}PerShaderStage`
  | 'maxComputeInvocationsPerWorkgroup';

const countBindings = (shader: Shader, kind: 'storage' | 'uniform'): number =>
  shader.bindings.filter((binding) => layoutOf(binding).buffer?.type!.endsWith(kind)).length;
const countHandles = (shader: Shader, kind: 'texture' | 'storageTexture' | 'sampler'): number =>
  shader.bindings.filter((binding) => layoutOf(binding)[kind]).length;

type Features = Pick<ReadonlySet<string>, 'has'>;

/** The first feature or language extension that a Plan needs, and that is not among these. */
export function missingFeature(
  { shaders }: Plan,
  features: Features,
  languageFeatures: Features,
): { feature: string; span: Span } | undefined {
  for (const shader of shaders) {
    const missing = featuresIn(shader).find(({ feature }) => !features.has(feature));
    if (missing) return missing;
    const extension = shader.extensions.find(({ name, tolerated }) => !tolerated && !languageFeatures.has(name));
    if (extension) return { feature: extension.name, span: extension.span };
  }
  return undefined;
}

/** Why a device cannot run a Plan at any size, if it cannot. */
export function lackOf(plan: Plan, { gpu, languageFeatures, subgroupSizes }: Device): Diagnostic | undefined {
  const missing = missingFeature(plan, gpu.features, languageFeatures);
  if (missing) return warning('missing-feature', `This adapter does not have \`${missing.feature}\`.`, missing.span);
  const other = subgroupSizes.find((size) => plan.subgroupSizes?.includes(size) === false);
  if (other === undefined) return undefined;
  const message = `This adapter may use subgroups of ${other} threads, and \`subgroup_sizes\` allows only ${plan.subgroupSizes!.join(', ')}.`;
  return warning('missing-feature', message, plan.span);
}

/** How much a shader takes of each limit, and of what. */
export function needsOf(shader: Shader): [needed: number, limit: ShaderLimit, what: string][] {
  const size = shader.workgroupSize ?? [1, 1, 1];
  return [
    [size[0]! * size[1]! * size[2]!, 'maxComputeInvocationsPerWorkgroup', 'threads in a workgroup'],
    [size[0]!, 'maxComputeWorkgroupSizeX', 'threads along x in a workgroup'],
    [size[1]!, 'maxComputeWorkgroupSizeY', 'threads along y in a workgroup'],
    [size[2]!, 'maxComputeWorkgroupSizeZ', 'threads along z in a workgroup'],
    [shader.workgroupBytes, 'maxComputeWorkgroupStorageSize', 'bytes of workgroup memory'],
    [countBindings(shader, 'storage'), 'maxStorageBuffersPerShaderStage', 'storage buffers'],
    [countBindings(shader, 'uniform'), 'maxUniformBuffersPerShaderStage', 'uniform buffers'],
    [countHandles(shader, 'texture'), 'maxSampledTexturesPerShaderStage', 'sampled textures'],
    [countHandles(shader, 'storageTexture'), 'maxStorageTexturesPerShaderStage', 'storage textures'],
    [countHandles(shader, 'sampler'), 'maxSamplersPerShaderStage', 'samplers'],
  ];
}

type SizeLimits = Record<ShaderLimit | 'maxComputeWorkgroupsPerDimension', number>;

/** Each limit of `owner` that a shader exceeds, with a sentence that says so. */
export function excessesOf(shader: Shader, limits: SizeLimits, owner: string): { limit: ShaderLimit; text: string }[] {
  return needsOf(shader).flatMap(([needed, limit, what]) => {
    if (needed <= limits[limit]) return [];
    return {
      limit,
      text: `This needs ${formatNumber(needed)} ${what}; ${owner} allows ${formatNumber(limits[limit])}.`,
    };
  });
}

/** Fails where a workgroup or a launch is past the limits of `owner`, such as "the adapter". */
export function checkSizes({ dispatches, shaders }: Plan, limits: SizeLimits, owner: string): void {
  const most = limits.maxComputeWorkgroupsPerDimension;
  for (const { shader, workgroups, indirect, span } of dispatches) {
    const [excess] = excessesOf(shaders[shader]!, limits, owner);
    if (excess) fail('launch-limit', excess.text, shaders[shader]!.span);
    const axis = workgroups.findIndex((count) => count > most);
    if (axis < 0 || !shaders[shader]!.workgroupSize) continue;
    const asked = `This launches ${formatNumber(workgroups[axis]!)} workgroups along ${'xyz'[axis]}`;
    const fix =
      indirect === undefined
        ? 'Use a larger `@workgroup_size`, give each thread more elements, or spread the launch over another axis.'
        : 'WebGPU would silently skip this indirect launch. Look at what its buffer holds by then.';
    fail('launch-limit', `${asked}; ${owner} allows ${formatNumber(most)}. ${fix}`, span);
  }
}

function checkLaunch(plan: Plan, dispatch: Dispatch, device: Device, allowed: number): void {
  const seconds = Math.min(allowed, submitSecondsOf(device));
  const threads = threadsOf(plan, dispatch);
  if (threads > MAX_THREADS || workOf(plan, dispatch) > rateOf(device) * seconds) {
    const why =
      threads > MAX_THREADS
        ? `Assay allows ${formatNumber(MAX_THREADS)}`
        : `that could hold this adapter for over ${seconds} s`;
    fail('launch-limit', `This launches ${formatNumber(threads)} threads: ${why}. Use a smaller case.`, dispatch.span);
  }
}

const totalWorkOf = (plan: Plan): number => plan.dispatches.reduce((sum, dispatch) => sum + workOf(plan, dispatch), 0);

function checkWork({ dispatches, span }: Plan, work: number, device: Device, seconds: number): void {
  if (work <= rateOf(device) * seconds) return;
  const all = `Together, these ${formatNumber(dispatches.length)} launches could hold this adapter for over ${seconds} s.`;
  fail('launch-limit', `${all} Use a smaller case, or repeat less.`, span);
}

function checkBuffers({ buffers }: Plan, limits: GPUSupportedLimits): void {
  const most = Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize);
  const all = MOST_BUFFERS * limits.maxBufferSize;
  let total = 0;
  for (const { bytes, tensor, span } of buffers) {
    if (!tensor) continue;
    const name = `\`${tensor.name}\``;
    if (bytes > most && !tensor.texture) {
      fail(
        'launch-limit',
        `${name} takes ${formatNumber(bytes)} bytes; the adapter's limit is ${formatNumber(most)}.`,
        span,
      );
    }
    // Elements that share an address are apart in the test data.
    total += Math.max(bytes, elementCount(tensor.shape) * DTYPES[tensor.dtype].bytes);
    if (total > all) {
      const limit = `${formatNumber(all)} bytes, which is ${MOST_BUFFERS} of the adapter's largest buffers`;
      fail('launch-limit', `With ${name}, this case takes over ${limit}.`, span);
    }
  }
}

function checkTextures(plan: Plan, limits: GPUSupportedLimits): void {
  for (const { needed, limit, what, span } of textureNeedsOf(plan)) {
    if (needed > limits[limit])
      fail(
        'launch-limit',
        `This needs ${formatNumber(needed)} ${what}; the adapter allows ${formatNumber(limits[limit])}.`,
        span,
      );
  }
}

/** `seconds` is how long one execution may hold the adapter. */
export function checkLimits(plan: Plan, device: Device, seconds: number): void {
  const lack = lackOf(plan, device);
  if (lack) failWith([lack]);
  checkBuffers(plan, device.gpu.limits);
  checkTextures(plan, device.gpu.limits);
  checkSizes(plan, device.gpu.limits, 'the adapter');
  for (const dispatch of plan.dispatches)
    if (plan.shaders[dispatch.shader]!.workgroupSize) checkLaunch(plan, dispatch, device, seconds);
  checkWork(plan, totalWorkOf(plan), device, seconds);
}

/** Gives a function that holds each indirect dispatch of one execution to the same limits, once its counts are known. */
export function launchChecker(plan: Plan, device: Device, seconds: number): (dispatch: Dispatch) => void {
  let work: number | undefined;
  return (dispatch) => {
    checkSizes({ ...plan, dispatches: [dispatch] }, device.gpu.limits, 'the adapter');
    checkLaunch(plan, dispatch, device, seconds);
    work = (work ?? totalWorkOf(plan)) + workOf(plan, dispatch);
    checkWork(plan, work, device, seconds);
  };
}
