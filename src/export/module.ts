// Programs as a TypeScript module that imports nothing.
import type { Operand, Program } from '../runtime/choose.ts';
import { RUNTIME_SOURCE } from './embedded/texts.ts';
import { comment, literal } from './text.ts';

export interface Needs {
  requiredFeatures: GPUFeatureName[];
  /** Each lets `create` pick a faster Program. */
  optionalFeatures: GPUFeatureName[];
  requiredLimits: Record<string, number>;
}

/** The first Program is the exported case's, and `operands` are at its values. `header` is a comment. */
export function moduleText(
  programs: Program[],
  operands: Record<string, Operand>,
  needs: Needs,
  header: string,
): string {
  const { values, fixed } = programs[0]!;
  const free = Object.entries(values).filter(
    ([name]) => !Object.hasOwn(fixed, name) || programs.some((one) => one.values[name] !== values[name]),
  );
  const names = Object.keys(operands);
  const isPlain = (name: string): boolean => /^[a-z]\w*$/i.test(name);
  const given = names.every(isPlain) ? `{ ${names.join(', ')} }` : 'buffers';
  const at = free.length > 0 && free.every(([name]) => isPlain(name)) ? `, ${literal(Object.fromEntries(free))}` : '';
  const asked = needs.optionalFeatures.length > 0 ? 'requiredFeatures: features' : 'requiredFeatures';
  const usage = comment([
    '',
    ...(needs.optionalFeatures.length > 0
      ? ['  const features = [...requiredFeatures, ...optionalFeatures.filter((name) => adapter.features.has(name))];']
      : []),
    `  const device = await adapter.requestDevice({ ${asked}, requiredLimits });`,
    '  const kernel = await create(device);',
    `  const bound = kernel.bind(${given}${at});`,
    '  bound.encode(encoder); // or an open compute pass, as often as you like',
    '  bound.destroy();',
  ]);
  const union = (words: string[]): string => words.map((word) => literal(word)).join(' | ') || 'never';
  const textured = names.filter((name) => operands[name]!.texture);
  return `${header}${usage}
export type { Bound, Kernel, Operand };
export type OperandName = ${union(names)};
/** Dims and params. Those that are left out are the exported case's. */
export type KernelValues = { readonly [name in ${union(Object.keys(values))}]?: number | boolean };

/** The buffers that \`bind\` takes for the exported case. \`device.createBuffer({ size: bytes, usage })\` makes one that fits. */
export const operands: Record<OperandName, Operand> = ${literal(operands)};

export const requiredFeatures: GPUFeatureName[] = ${literal(needs.requiredFeatures)};

/** On a device that has these, \`create\` picks a faster variant. */
export const optionalFeatures: GPUFeatureName[] = ${literal(needs.optionalFeatures)};

export const requiredLimits: Record<string, number> = ${literal(needs.requiredLimits)};

/** The least size of each buffer. Throws on values that the kernel cannot serve. */
export function bytes(values?: KernelValues): Record<OperandName, number> {
  return bytesFor(PROGRAMS, values);
}

/** For each texture, what \`device.createTexture\` takes to make one that fits. Throws as \`bytes\` does. */
export function textures(values?: KernelValues): Record<${union(textured)}, TextureDescriptor> {
  return texturesFor(PROGRAMS, values) as Record<OperandName, TextureDescriptor>;
}

/** Compiles all the shaders that it will ever need. Rejects if the device lacks a feature or a limit. */
export function create(device: GPUDevice): Promise<Kernel<OperandName, KernelValues>> {
  return createKernel(device, PROGRAMS);
}

const PROGRAMS: Program<OperandName>[] = ${literal(programs)};

${RUNTIME_SOURCE}`;
}
