// A Program as a TypeScript module that imports nothing.
import type { Program } from './embedded/runner.ts';
import { RUNNER_SOURCE } from './embedded/texts.ts';
import { comment, literal, Verbatim } from './text.ts';

/** `header` is a comment. */
export function moduleText(program: Program, header: string): string {
  const { features, limits, operands } = program;
  const names = Object.keys(operands);
  const given = names.every((name) => /^[a-z]\w*$/i.test(name)) ? `{ ${names.join(', ')} }` : 'buffers';
  const usage = comment([
    '',
    '  const device = await adapter.requestDevice({ requiredFeatures, requiredLimits });',
    '  const kernel = await create(device);',
    `  const bound = kernel.bind(${given});`,
    '  bound.encode(encoder); // as often as you like',
    '  bound.destroy();',
  ]);
  const [featuresName, limitsName, operandsName] = ['requiredFeatures', 'requiredLimits', 'operands'].map(
    (name) => new Verbatim(name),
  );
  const linked = { ...program, features: featuresName, limits: limitsName, operands: operandsName };
  return `${header}${usage}
export type { Bound, Kernel, Operand };
export type OperandName = ${names.map((name) => literal(name)).join(' | ')};

/** The buffers that \`bind\` takes. \`device.createBuffer({ size: bytes, usage })\` makes one that fits. */
export const operands: Record<OperandName, Operand> = ${literal(operands)};

export const requiredFeatures: GPUFeatureName[] = ${literal(features)};

export const requiredLimits: Record<string, number> = ${literal(limits)};

/** Compiles the shaders. Rejects if the device lacks a feature or a limit. */
export function create(device: GPUDevice): Promise<Kernel<OperandName>> {
  return createKernel(device, PROGRAM);
}

const PROGRAM: Program<OperandName> = ${literal(linked)};

${RUNNER_SOURCE}`;
}
