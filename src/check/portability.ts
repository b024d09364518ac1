// What would stop a Plan on a device that has WebGPU's default limits and no optional feature or extension.
import { formatNumber } from '../base/count.ts';
import { warning, type Diagnostic, type Span } from '../base/diagnostic.ts';
import { featuresIn, needsOf, type ShaderLimit } from '../gpu/limits.ts';
import type { Plan } from '../plan/plan.ts';
import { textureNeedsOf, type TextureLimit } from '../plan/textures.ts';

/** From the table of limits in the WebGPU specification. */
const DEFAULTS: Record<
  ShaderLimit | TextureLimit | 'maxBindGroups' | 'maxStorageBufferBindingSize' | 'maxComputeWorkgroupsPerDimension',
  number
> = {
  maxComputeInvocationsPerWorkgroup: 256,
  maxComputeWorkgroupSizeX: 256,
  maxComputeWorkgroupSizeY: 256,
  maxComputeWorkgroupSizeZ: 64,
  maxComputeWorkgroupStorageSize: 16_384,
  maxStorageBuffersPerShaderStage: 8,
  maxUniformBuffersPerShaderStage: 12,
  maxSampledTexturesPerShaderStage: 16,
  maxStorageTexturesPerShaderStage: 4,
  maxSamplersPerShaderStage: 16,
  maxTextureDimension1D: 8192,
  maxTextureDimension2D: 8192,
  maxTextureDimension3D: 2048,
  maxTextureArrayLayers: 256,
  maxBindGroups: 4,
  maxStorageBufferBindingSize: 2 ** 27,
  maxComputeWorkgroupsPerDimension: 65_535,
};

const NAN_TEST =
  'A compiler may assume that no value is NaN, and fold this test away. Test the bits: an f32 `v` is NaN if ' +
  '`(bitcast<u32>(v) & 0x7fffffffu) > 0x7f800000u`.';

/** By the limit or feature that each is about. `subject` names the case. */
export function portabilityOf(plan: Plan, subject: string): Map<string, Diagnostic> {
  const found = new Map<string, Diagnostic>();
  const limit = (needed: number, name: keyof typeof DEFAULTS, what: string, at: Span): void => {
    if (needed <= DEFAULTS[name]) return;
    const usual = `WebGPU's default is ${formatNumber(DEFAULTS[name])}, so a program must ask for a higher \`${name}\`.`;
    found.set(
      name,
      warning('portability', `On \`${subject}\` this needs ${formatNumber(needed)} ${what}. ${usual}`, at),
    );
  };
  for (const shader of plan.shaders.filter((_, i) => plan.origins[i]!.label !== null)) {
    const { span, bindings, extensions, nanTests } = shader;
    for (const need of needsOf(shader)) limit(...need, span);
    limit(Math.max(0, ...bindings.map(({ group }) => group + 1)), 'maxBindGroups', 'bind groups', span);
    for (const { feature: name, span } of featuresIn(shader))
      found.set(
        name,
        warning('portability', `This needs the optional feature \`${name}\`, which not every device has.`, span),
      );
    for (const { name, what, span } of extensions)
      found.set(
        name,
        warning('portability', `${what} needs the WGSL extension \`${name}\`, which not every browser has.`, span),
      );
    for (const at of nanTests) found.set(`NaN ${at.file}:${at.line}`, warning('portability', NAN_TEST, at));
  }
  for (const { needed, limit: name, what, span } of textureNeedsOf(plan)) limit(needed, name, what, span);
  for (const { bytes, span, tensor } of plan.buffers)
    if (!tensor?.texture) limit(bytes, 'maxStorageBufferBindingSize', 'bytes in one binding', span);
  for (const { workgroups, span } of plan.dispatches)
    limit(Math.max(...workgroups), 'maxComputeWorkgroupsPerDimension', 'workgroups along one axis', span);
  return found;
}
