// What a pipeline must bind for a lowered entry point.
import type { Span } from '../base/diagnostic.ts';
import { fail } from '../base/outcome.ts';
import type { Words } from '../runtime/program.ts';
import type { Sampling } from '../runtime/textures.ts';
import { describeMatches, type Environment, type ProvidedBuffer } from './environment.ts';
import { hasFixedSize, takesValues } from './passes/filled.ts';
import { uniformWords } from './passes/values.ts';
import { accessesOf } from './sema/effects.ts';
import { isWritable, slotOf, spaceOf, variablesIn, type Slot } from './sema/resources.ts';
import type { Semantics } from './sema/semantics.ts';
import { isHandle, openMemberOf, roundUp, sizeOf, strideOf, type StructMember, type Type } from './sema/types.ts';
import type { Declaration, Module, Variable } from './syntax/ast.ts';
import {
  handleBindingsOf,
  textureLayoutOf,
  textureTypeText,
  usualDimension,
  type TextureBinding,
} from './texture-bindings.ts';

/** WebGPU's default `maxUniformBufferBindingSize`. It bounds the head of a storage struct too. */
const MAX_FILLED_BYTES = 65536;

export type Binding = Slot & { name: string; span: Span; head: Head } & (
    UniformBinding | StorageBinding | SamplerBinding
  );

export type SamplerBinding = { kind: 'sampler' } & Sampling;

/** It holds only the contract's values. */
interface UniformBinding {
  kind: 'uniform';
  /** The WGSL declares it as read-only storage. */
  inStorage?: true;
}

/** What the contract's values fill: a uniform, or the members of a struct that come before the operand's elements. */
interface Head {
  members: StructMember[];
  size: number;
}

export interface StorageBinding {
  kind: 'storage';
  /** An index into the environment's buffers. */
  buffer: number;
  writable: boolean;
  /** The code may read it. */
  read: boolean;
  /** A statement that stores to it. */
  store: Span | null;
  /** The elements are rounded up to a multiple of these bytes. */
  stride: number;
  leastBytes: number;
  /** The bytes of the operand's own members that come before its runtime array. */
  lead?: number;
  /** The type of what follows the head. */
  elements: Type;
  /** It is a texture, whose `elements` are its texels as the simulator holds them. */
  texture?: TextureBinding;
}

export function layoutOf(binding: Binding): Omit<GPUBindGroupLayoutEntry, 'binding' | 'visibility'> {
  if (binding.kind === 'sampler')
    return { sampler: { type: binding.filter === 'linear' ? 'filtering' : 'non-filtering' } };
  if (binding.kind === 'storage' && binding.texture) return textureLayoutOf(binding.texture);
  return { buffer: { type: bufferTypeOf(binding) } };
}

function bufferTypeOf(binding: UniformBinding | StorageBinding): GPUBufferBindingType {
  if (binding.kind === 'uniform') return binding.inStorage ? 'read-only-storage' : 'uniform';
  return binding.writable ? 'storage' : 'read-only-storage';
}

/** The words of a binding's head. They are no part of the shader, which may serve many environments. */
export function wordsOf({ head }: Binding, environment: Environment): Words {
  return uniformWords(head.members, head.size, environment);
}

/** Fails on what the environment cannot fill, even if the shader is never launched. */
function headOf(variable: Variable, type: Type, size: number, environment: Environment): Head {
  if (size > MAX_FILLED_BYTES)
    fail('binding', `\`${variable.name}\` is over ${MAX_FILLED_BYTES} bytes.`, variable.span);
  const members = [{ name: variable.name, span: variable.span, type, offset: 0 }];
  uniformWords(members, size, environment);
  return { members, size };
}

/** A step may read structs as words or as another struct, but one of the same name is meant to be the same. */
function checkElement({ name, span }: Variable, type: Type, struct: NonNullable<ProvidedBuffer['struct']>): void {
  if (type.kind !== 'array' || type.element.kind !== 'struct' || type.element.name !== struct.name) return;
  if (strideOf(type) === struct.bytes) return;
  const sizes = `${strideOf(type)} bytes here, and ${struct.bytes} in the first step that declares it`;
  fail('binding', `\`${struct.name}\`, the element of \`${name}\`, takes ${sizes}. Declare it once.`, span);
}

function shapeOf(
  variable: Variable,
  type: Type,
  { struct }: ProvidedBuffer,
  environment: Environment,
): Pick<StorageBinding, 'stride' | 'leastBytes' | 'elements' | 'lead'> & { head: Head } {
  if (struct) checkElement(variable, type, struct);
  const last = openMemberOf(type);
  if (type.kind === 'struct' && last) {
    const tail = { stride: strideOf(last.type), leastBytes: sizeOf(type), elements: last.type };
    if (struct?.isOpen) return { ...tail, head: { members: [], size: 0 }, lead: last.offset };
    return {
      ...tail,
      head: headOf(variable, { ...type, members: type.members.slice(0, -1) }, last.offset, environment),
    };
  }
  const stride = type.kind === 'array' ? strideOf(type) : 4;
  return { head: { members: [], size: 0 }, stride: Math.max(1, stride), leastBytes: sizeOf(type), elements: type };
}

/** Only what the entry point uses is bound, so an unused variable takes up none of the adapter's limits. */
export function bindingsOf(
  module: Module,
  used: Set<Declaration>,
  semantics: Semantics,
  buffers: ReadonlyMap<string, number>,
  environment: Environment,
): Binding[] {
  const odd = variablesIn(used, 'handle', 'immediate').find((one) => !isHandle(semantics.type(one)));
  if (odd) {
    const all = 'a storage or uniform buffer, a texture or a sampler';
    fail('binding', `\`${odd.name}\` is not ${all}, which is all that Assay binds.`, odd.span);
  }
  const handles = handleBindingsOf(module, used, semantics, buffers, environment);
  const { read, stores } = accessesOf(used, module);
  return variablesIn(used, 'storage', 'uniform', 'handle').map((variable): Binding => {
    const { name, span } = variable;
    const type = semantics.type(variable);
    const slot = slotOf(variable, semantics);
    if (!slot) fail('compile', `\`${name}\` needs a constant \`@group\` and \`@binding\`.`, span);
    if (handles.has(variable))
      return { ...slot, name, span, head: { members: [], size: 0 }, ...handles.get(variable)! };
    if (environment.samplers?.has(name))
      fail(
        'binding',
        `\`${name}\` is no sampler, so it takes no \`filter\` or \`address\`.`,
        environment.samplers.get(name)!.span,
      );
    const buffer = buffers.get(name);
    const inStorage = spaceOf(variable) === 'storage';
    if (!inStorage || (buffer === undefined && takesValues(variable, type, environment, true))) {
      if (inStorage && !hasFixedSize(type))
        fail('binding', `\`${name}\` has no fixed size, so values cannot fill it. Bind it to an operand.`, span);
      const head = headOf(variable, type, roundUp(sizeOf(type), 16), environment);
      return { ...slot, name, span, kind: 'uniform', head, ...(inStorage && { inStorage }) };
    }
    if (buffer === undefined) {
      fail('binding', `No operand is left for \`${name}\`: ${describeMatches(buffers, environment)}.`, span);
    }
    const { texture, names } = environment.buffers[buffer]!;
    if (texture) {
      const fix = `Declare a \`${textureTypeText(texture.format, usualDimension(texture.axes), isWritable(variable) ? 'write' : 'sampled')}\``;
      fail('binding', `\`${name}\` is a buffer, but the contract makes \`${names[0]}\` a texture. ${fix}.`, span);
    }
    const access = { writable: isWritable(variable), read: read.has(variable), store: stores.get(variable) ?? null };
    return {
      ...slot,
      name,
      span,
      kind: 'storage',
      buffer,
      ...access,
      ...shapeOf(variable, type, environment.buffers[buffer]!, environment),
    };
  });
}
