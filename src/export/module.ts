// Programs as a TypeScript module that imports nothing.
import type { Operand, Program } from '../runtime/choose.ts';
import { RUNTIME_SOURCE } from './embedded/texts.ts';
import { comment, literal } from './text.ts';

/** The first Program is the exported case's, and `operands` are its. `header` is a comment. */
export function moduleText(programs: Program[], operands: Record<string, Operand>, header: string): string {
  const { features, limits, values } = programs[0]!;
  const names = Object.keys(operands);
  const isPlain = (name: string): boolean => /^[a-z]\w*$/i.test(name);
  const given = names.every(isPlain) ? `{ ${names.join(', ')} }` : 'buffers';
  const usage = comment([
    '',
    '  const device = await adapter.requestDevice({ requiredFeatures, requiredLimits });',
    '  const kernel = await create(device);',
    `  const bound = kernel.bind(${given});`,
    '  bound.encode(encoder); // or an open compute pass, as often as you like',
    '  bound.destroy();',
  ]);
  const union = (words: string[]): string => words.map((word) => literal(word)).join(' | ') || 'never';
  return `${header}${usage}
export type { Bound, Kernel, Operand };
export type OperandName = ${union(names)};
/** Dims and params. Those that are left out are the exported case's. */
export type KernelValues = { readonly [name in ${union(Object.keys(values))}]?: number | boolean };

/** The buffers that \`bind\` takes for the exported case. \`device.createBuffer({ size: bytes, usage })\` makes one that fits. */
export const operands: Record<OperandName, Operand> = ${literal(operands)};

export const requiredFeatures: GPUFeatureName[] = ${literal(features)};

export const requiredLimits: Record<string, number> = ${literal(limits)};

/** The least size of each buffer. Throws on values that the kernel cannot serve. */
export function bytes(values?: KernelValues): Record<OperandName, number> {
  return bytesFor(PROGRAMS, values);
}

/** Compiles all the shaders that it will ever need. Rejects if the device lacks a feature or a limit. */
export function create(device: GPUDevice): Promise<Kernel<OperandName, KernelValues>> {
  return createKernel(device, PROGRAMS);
}

const PROGRAMS: Program<OperandName>[] = ${literal(programs)};

${RUNTIME_SOURCE}`;
}
