// One case of a kernel under one dtype key: what all its variants have in common.
import { warning, type Span } from '../base/diagnostic.ts';
import type { Layout } from '../base/layout.ts';
import { capture, fail, failWith } from '../base/outcome.ts';
import { evaluate } from '../contract/expr.ts';
import type { Case, Kernel, Key, Operand, Output, Variant } from '../contract/kernel.ts';
import { textureShapeMistake } from '../contract/webgpu/textures.ts';
import { DTYPES, isDtype, type Dtype } from '../tensor/dtype.ts';
import { denseLayout, overlaps } from '../tensor/layout.ts';
import { elementCount, formatShape } from '../tensor/shape.ts';
import { operandOf, sameStruct, scalarsIn, type Struct } from '../tensor/struct.ts';
import { deviceShareOf, type TextureFormat } from '../tensor/texture.ts';
import { accepted, clampOf, lacking, placed } from './layouts.ts';
import { checkMembers, membersOf } from './members.ts';
import type { Config } from './plan.ts';
import { applyShapeRule, evaluateShape } from './shapes.ts';
import { operandStruct } from './structs.ts';

export interface Tensor {
  name: string;
  span: Span;
  dtype: Dtype;
  shape: number[];
  /** How the case lays it out, and its clamp. */
  layout: Layout;
  /** Where its elements are structs, which its shape and layout count. Its dtype then means nothing. */
  struct?: Struct;
  texture?: TextureFormat;
}

export interface Workload {
  kernel: Kernel;
  case: Case;
  key: Key;
  /** In the kernel's order, an absent input included. */
  inputs: Tensor[];
  outputs: Tensor[];
  /** Dims, params, `n` and `has_NAME`: what WGSL and the reference see. */
  values: Map<string, number>;
  /** Those, and the other names of contract expressions. */
  scope: Map<string, number>;
  /** On what `byMember` makes: the workload that has the structs. */
  whole?: Workload;
}

/** Stops a variant that is not at fault. */
export function skip(code: 'not-eligible' | 'missing-feature' | 'not-simulated', message: string, at: Span): never {
  return failWith([warning(code, message, at)]);
}

/** What a variant's expressions see. */
export function scopeWith({ scope }: Workload, config: Config): Map<string, number> {
  return new Map([...scope, ...Object.entries(config)]);
}

export function elementsOf({ inputs, outputs }: Workload): number {
  const count = ({ shape, struct }: Tensor): number => (struct ? scalarsIn(struct, shape) : elementCount(shape));
  return [...inputs, ...outputs].reduce((sum, tensor) => sum + count(tensor), 0);
}

/** Dense, and with four bytes for each scalar of a struct. */
export function operandBytesOf({ inputs, outputs }: Workload): number {
  const bytesOf = ({ shape, struct, dtype }: Tensor): number =>
    struct ? 4 * scalarsIn(struct, shape) : DTYPES[dtype].bytes * elementCount(shape);
  return [...inputs, ...outputs].reduce((sum, tensor) => sum + bytesOf(tensor), 0);
}

/** Gives expressions `x.dim[0]`, `x.stride[0]` and `x.offset`. */
export function describeIn(scope: Map<string, number>, name: string, { shape, strides, offset }: Layout): void {
  shape.forEach((extent, axis) =>
    scope.set(`${name}.dim[${axis}]`, extent).set(`${name}.stride[${axis}]`, strides[axis]!),
  );
  scope.set(`${name}.offset`, offset);
}

/** With other layouts for its inputs. An output in place of one, and of its shape, lies as that does. */
function relaid(
  workload: Workload,
  layoutOf: (input: Tensor, host: Tensor | undefined, index: number) => Layout,
): Workload {
  const hosts = workload.kernel.outputs.map(({ start }) => (start.kind === 'input' ? start.input : null));
  const inputs = workload.inputs.map((input, i) => {
    return { ...input, layout: layoutOf(input, workload.outputs[hosts.indexOf(input.name)], i) };
  });
  const outputs = workload.outputs.map((output, i) => {
    const host = inputs.find(({ name, shape }) => name === hosts[i] && String(shape) === String(output.shape));
    return host ? { ...output, layout: { ...host.layout, clamp: output.layout.clamp } } : output;
  });
  const scope = new Map(workload.scope);
  for (const { name, layout } of [...inputs, ...outputs]) describeIn(scope, name, layout);
  return { ...workload, inputs, outputs, scope };
}

/** The workload with the layouts that a variant gets: dense, where its flags do not accept the case's. */
export function receivedBy(variant: Variant, workload: Workload): Workload {
  return relaid(workload, ({ name, shape, layout }, output, index) => {
    if (name === workload.key.absent) return layout;
    const claim = variant.layouts.get(name) ?? workload.kernel.inputs[index]!.layout;
    // In place, each element of the output needs an address of its own, and strides fit only the input's shape.
    const unfit = output && (String(output.shape) !== String(shape) || overlaps(layout));
    const got = (unfit ? null : accepted(layout, claim)) ?? denseLayout(shape, layout.clamp);
    const lack = lacking(got, claim);
    if (lack) skip('not-eligible', `\`${variant.name}\` requires \`${name}\` to come with ${lack}.`, variant.span);
    return got;
  });
}

export function workloadOf(kernel: Kernel, testCase: Case, key: Key): Workload {
  const workload = shapedWorkload(kernel, testCase, key);
  checkWhere(workload, `The case \`${testCase.name}\``);
  return workload;
}

/** Each written case under each key, the smallest first, less those that are broken. */
export function writtenWorkloads(like: Workload): Workload[] {
  const { kernel } = like.whole ?? like;
  return kernel.cases
    .flatMap((one) => kernel.keys.map((key) => capture(() => workloadOf(kernel, one, key))))
    .flatMap((workload) => (workload.ok ? workload.value : []))
    .sort((a, b) => elementsOf(a) - elementsOf(b));
}

export function checkWhere({ kernel, scope }: Workload, subject: string): void {
  const unmet = kernel.where.find((condition) => !evaluate(condition, scope));
  if (unmet) skip('not-eligible', `${subject} does not meet \`${unmet.text}\`.`, unmet.span);
}

/** Whether or not it meets the section's `where`. */
export function shapedWorkload(kernel: Kernel, testCase: Case, key: Key): Workload {
  if (testCase.diagnostics.length > 0) failWith(testCase.diagnostics);
  const dtypeOf = ({ name, span }: Operand): Dtype => {
    const dtype = key.operands.get(name)!;
    if (isDtype(dtype)) return dtype;
    return skip('missing-feature', `${dtype} does not run. These do: ${Object.keys(DTYPES).join(', ')}.`, span);
  };
  const values = new Map(testCase.dims);
  for (const { name, kind } of kernel.params) {
    // The reference must see the number that the kernel sees.
    values.set(name, kind === 'f32' ? Math.fround(testCase.params.get(name)!) : testCase.params.get(name)!);
  }
  for (const { name, optional } of kernel.inputs) if (optional) values.set(`has_${name}`, Number(name !== key.absent));
  const setting = { kernel, key, values: new Map(values) };
  const structOf = ({ element }: Operand): Struct | undefined => element && operandStruct(element, setting);
  const first = kernel.outputs[0]!;
  const dtypeBytes = structOf(first)?.bytes ?? DTYPES[dtypeOf(first)].bytes * deviceShareOf(first.texture);
  const scope = new Map([...values, ['dtype_bytes', dtypeBytes]]);

  const tensors = new Map<string, Tensor>();
  const place = (operand: Operand, shape: number[]): Tensor => {
    const { name, span } = operand;
    describeIn(scope, name, denseLayout(shape));
    const struct = structOf(operand);
    const tensor = {
      name,
      span,
      dtype: dtypeOf(operand),
      shape,
      layout: denseLayout(shape),
      ...(struct && { struct }),
      ...(operand.texture && { texture: operand.texture }),
    };
    checkTexture(tensor);
    return tensors.set(name, tensor).get(name)!;
  };
  const inputs = kernel.inputs.map((input) => place(input, evaluateShape(input.shape, scope)));
  const outputs = kernel.outputs.map((output) => {
    const { shape, shapeRule, start } = output;
    const sources = shapeRule?.of.map((name) => tensors.get(name)!.shape) ?? [];
    const host = start.kind === 'input' ? tensors.get(start.input) : undefined;
    const tensor = place(output, shape ? evaluateShape(shape, scope) : applyShapeRule(shapeRule!, sources));
    if (host) checkInPlace(tensor, host);
    if (!scope.has('n')) for (const names of [values, scope]) names.set('n', elementCount(tensor.shape));
    return tensor;
  });

  checkRows(kernel.outputs, tensors);

  // A clamp or a stride may use any name, so those wait for all the shapes.
  for (const { name, clamp } of [...kernel.inputs, ...kernel.outputs]) {
    const tensor = tensors.get(name)!;
    tensor.layout.clamp = clampOf(clamp, tensor.dtype, scope);
  }
  const workload = { kernel, case: testCase, key, inputs, outputs, values, scope };
  checkMembers(workload);
  return relaid(workload, ({ name, layout, struct, texture }) => {
    const placement = name === key.absent ? undefined : testCase.placements.get(name);
    if (placement && struct?.lead)
      fail(
        'binding',
        `\`${struct.name}\` has members before its array, so it takes no strides or offset.`,
        placement.span,
      );
    if (placement && texture)
      fail('binding', `\`${name}\` is a texture, so it takes no strides or offset.`, placement.span);
    return placement ? placed(name, layout, placement, scope) : layout;
  });
}

export function checkTexture({ name, span, shape, texture }: Tensor): void {
  if (!texture) return;
  const mistake = textureShapeMistake(texture, shape.length, shape.at(-1));
  if (mistake) fail('binding', `${mistake} That of \`${name}\` is ${formatShape(shape)}.`, span);
  if (shape.includes(0))
    skip('not-eligible', `\`${name}\` is ${formatShape(shape)} here, and a texture cannot be empty.`, span);
}

/** The dtype, the struct's name, or the texture's format. */
export function elementText({ dtype, struct, texture }: Pick<Tensor, 'dtype' | 'struct' | 'texture'>): string {
  return struct?.name ?? (texture ? `texture ${texture}` : dtype);
}

export function sameElement(a: Tensor, b: Tensor): boolean {
  return a.dtype === b.dtype && a.texture === b.texture && sameStruct(a.struct, b.struct);
}

function checkInPlace(output: Tensor, input: Tensor): void {
  const sizeOf = ({ shape, texture }: Tensor): string => String(texture ? shape : elementCount(shape));
  if (sameElement(output, input) && sizeOf(output) === sizeOf(input)) return;
  const [ours, theirs] = [output, input].map((t) => `\`${t.name}\` (${elementText(t)}, ${formatShape(t.shape)})`);
  fail('binding', `${ours} cannot be in place of ${theirs}: they need one dtype and size.`, output.span);
}

function checkRows(outputs: Output[], tensors: Map<string, Tensor>): void {
  for (const { name, span, valid, unordered } of outputs) {
    const refuse = (message: string): never => fail('binding', message, span);
    const [rows] = tensors.get(name)!.shape;
    if (rows === undefined && (valid !== null || unordered))
      refuse(`\`${name}\` is a scalar, so it has no rows for \`valid\` or \`order\`.`);
    if (valid === null) continue;
    const holder = tensors.get(operandOf(valid))!;
    const count = membersOf(holder).find((one) => one.name === valid);
    if (!count || DTYPES[count.dtype].float || elementCount(count.shape) !== 1) {
      const found = membersOf(holder).map((one) => `\`${one.name}\` is ${one.dtype} [${formatShape(one.shape)}]`);
      refuse(`\`${valid}\` counts the rows of \`${name}\`, so it must be one integer, but ${found.join(', ')}.`);
    }
    const mate = tensors.get(outputs.find((other) => other.valid === valid)!.name)!;
    if (unordered && mate.shape[0] !== rows)
      refuse(`\`${mate.name}\` and \`${name}\` share one order, but have ${mate.shape[0]} and ${rows} rows.`);
  }
}
