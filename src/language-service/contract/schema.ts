// What the schemas say of a place in a block.
import { z } from 'zod';
import { counted } from '../../base/count.ts';
import { listed } from '../../base/suggest.ts';
import { TEXTURE_FORMATS, type TextureFormat } from '../../tensor/texture.ts';
import type { SymbolInfo } from '../types.ts';
import { lineage, type YamlNode } from './tree.ts';

export type Schema = z.core.$ZodType;

const WORD_HELP = new Map(
  Object.entries({
    F32: 'A 32-bit float.',
    F16: 'A 16-bit float. It runs where the adapter has `shader-f16`.',
    BF16: 'The upper half of a 32-bit float. Two lie in each `u32`, low end first.',
    I8: 'A signed 8-bit integer. Four lie in each `u32`, low end first.',
    U8: 'An unsigned 8-bit integer. Four lie in each `u32`, low end first.',
    I32: 'A signed 32-bit integer.',
    U32: 'An unsigned 32-bit integer.',
    required: 'Every input must be like this.',
    accepted: 'An input may be like this.',
    rejected: 'An input must not be like this.',
    requires_contiguous: 'The caller makes a dense copy first.',
    handles_strided: 'The kernel reads the input as it lies.',
    contiguize_internally: 'The kernel makes its own copy, and counts that in its cost.',
    declared: "The author's own figures.",
    judge_measured: 'Figures that were measured.',
    bitwise: 'The same bits on any hardware.',
    same_hardware_bitwise: 'The same bits each time on one device.',
    nondeterministic: 'The bits may differ from run to run.',
    'constant(0)': 'A read outside gives this value.',
    to_edge: 'A read outside goes to the nearest element.',
    repeat: 'A read outside wraps round.',
    mirror: 'A read outside is reflected, without repeating the edge.',
    undefined: 'A read outside is not checked.',
    nearest: 'A sample is the nearest texel.',
    linear: 'A sample mixes the texels around it.',
    clamp: 'A sample outside goes to the nearest edge.',
    any: 'The rows may come in any order.',
    time: 'The seconds that it has played.',
    frame: 'The number of the frame, from 0.',
    pointer_x: "From 0 at the picture's left to 1 at its right.",
    pointer_y: "From 0 at the picture's top to 1 at its bottom.",
    pointer_down: '1 while the pointer is pressed on the picture, and otherwise 0.',
    WebGpu: 'The section runs here.',
  }),
);

function unwrap(schema: Schema): Schema {
  return schema instanceof z.ZodOptional ? unwrap(schema.unwrap()) : schema;
}

export function isMapping(schema: Schema | undefined): boolean {
  return schema instanceof z.ZodObject || schema instanceof z.ZodMap;
}

export function itemSchemaOf(schema: Schema | undefined): Schema | undefined {
  return schema instanceof z.ZodArray ? schema.element : undefined;
}

const isKeyed = ({ flow, children }: YamlNode): boolean => flow === '{' || children.some(({ key }) => key);

/** Of a value that may be a list or a mapping, as one of `bind` may. */
function optionOf(schema: Schema, mapping: boolean): Schema {
  return (schema instanceof z.ZodUnion && schema.options.find((one: Schema) => isMapping(one) === mapping)) || schema;
}

/** The schema of what `node` holds, where `top` is the block's. */
export function schemaAt(top: Schema, node: YamlNode): Schema | undefined {
  return lineage(node).reduce<Schema | undefined>((schema, one) => {
    const { key } = one;
    if (!key) return itemSchemaOf(schema);
    if (schema instanceof z.ZodMap) return optionOf(schema.valueType, isKeyed(one));
    return schema instanceof z.ZodObject && Object.hasOwn(schema.shape, key.text)
      ? optionOf(unwrap(schema.shape[key.text]), isKeyed(one))
      : undefined;
  }, top);
}

function knownWords(schema: Schema): string[] {
  const one = itemSchemaOf(schema) ?? schema;
  return one instanceof z.ZodBoolean
    ? ['true', 'false']
    : ((z.globalRegistry.get(one)?.examples as string[] | undefined) ?? []);
}

function helpFor(name: string, among: string[]): string[] | undefined {
  if (name === 'mirror' && among.includes('clamp')) return ['A sample outside is reflected, and the edge is repeated.'];
  if (Object.hasOwn(TEXTURE_FORMATS, name)) {
    const { channels, channel } = TEXTURE_FORMATS[name as TextureFormat];
    const range = channel.codec ? `, from ${channel.least} to ${channel.most}` : '';
    return [`${counted(channels, 'channel')} of ${8 * channel.bytes} bits. A shader sees ${channel.dtype}${range}.`];
  }
  return WORD_HELP.has(name) ? [WORD_HELP.get(name)!] : undefined;
}

export function schemaWords(schema: Schema): SymbolInfo[] {
  const words = knownWords(schema);
  return words.map((name) => ({
    name,
    kind: 'word',
    help: helpFor(name, words),
  }));
}

/** A key with its colon, and the brackets of a value that is usually written on the same line. */
export function keyInsert(name: string, value: Schema, inFlow: boolean): SymbolInfo['insert'] {
  const element = itemSchemaOf(value);
  if (element && (inFlow || !isMapping(element))) return [`${name}: [`, ']'];
  if (inFlow && isMapping(value)) return [`${name}: { `, ' }'];
  if (element) return [`${name}:\n  - `, ''];
  return [isMapping(value) ? `${name}:\n  ` : `${name}: `, ''];
}

export function schemaKeys(schema: Schema, inFlow: boolean): SymbolInfo[] {
  if (!(schema instanceof z.ZodObject)) return [];
  return Object.entries<Schema>(schema.shape).map(([name, optional]): SymbolInfo => {
    const { description = '' } = z.globalRegistry.get(optional) ?? {};
    const value = unwrap(optional);
    const words = knownWords(value);
    const help = words.length > 0 ? [description, `Values: ${listed(words)}.`] : [description];
    return { name, kind: 'key', detail: description.replaceAll('`', ''), help, insert: keyInsert(name, value, inFlow) };
  });
}
