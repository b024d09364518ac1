// Texture and sampler types as they are written, and calls of the texture functions.
import { textureOverload, textureSignature, type TextureParameter } from '../sema/textures.ts';
import type { TextureType, Type } from '../sema/types.ts';
import type { Call, Name } from '../syntax/ast.ts';
import { CONSTANT, named, quoted, reject, type Context, type Operand } from './context.ts';
import { checkFault, checkStage, isUnknown, typesOf } from './operands.ts';

const STORAGE_FORMAT =
  /^((r|rg|rgba)(8[us](norm|int)|16([us](norm|int)|float)|32([us]int|float))|bgra8unorm|rgb10a2u(norm|int)|rg11b10ufloat)$/;
const FRAGMENT_ONLY = /^textureSample(Bias|Compare)?$/;

/** `sampled` gives the type in its angle brackets. */
export function checkHandleType(node: Name, type: Type, sampled: () => Type): void {
  const { name, template } = node;
  const family = type.kind === 'texture' ? type.family : 'sampler';
  if (type.kind === 'texture' && family === 'storage') {
    if (template.length !== 2 || !/^(read|write|read_write)$/.test(type.access!))
      reject(`\`${name}\` takes a format and an access mode, as in \`${name}<rgba8unorm, write>\`.`, node);
    if (!STORAGE_FORMAT.test(type.format!))
      reject(`${quoted(template[0]!)} is not a format of a storage texture, as \`rgba8unorm\` is.`, template[0]!);
  } else if (family === 'sampled' || family === 'multisampled') {
    const inner = template.length === 1 ? sampled() : undefined;
    if (inner?.kind !== 'scalar' || !inner.scalar.endsWith('32'))
      reject(`\`${name}\` takes \`f32\`, \`i32\` or \`u32\` in angle brackets.`, node);
  } else if (template.length > 0) reject(`\`${name}\` takes nothing in angle brackets.`, node);
}

function parameterText({ name, scalars, size, optional }: TextureParameter): string {
  if (scalars.length === 0) return name.replace(/^t$/, 'texture').replace(/^s/, 'sampler');
  const types = scalars.map((scalar) => (size > 1 ? `vec${size}<${scalar}>` : scalar));
  return `${name}${optional ? '?' : ''}: ${types.join(' | ')}`;
}

function rejectArguments(call: Call, args: Operand[]): never {
  const { name } = call.callee;
  const texture = args.map(({ type }) => type).find((type): type is TextureType => type.kind === 'texture');
  if (!texture) reject(`\`${name}\` needs a texture, and is called with ${typesOf(args)}.`, call);
  const signature = textureSignature(name, texture);
  if (!signature) reject(`\`${name}\` cannot be used on a ${named(texture)}.`, call);
  const form = `${name}(${signature.params.map(parameterText).join(', ')})`;
  reject(`\`${name}\` cannot be called with ${typesOf(args)}. Write \`${form}\`.`, call);
}

const CONSTANTS: Record<string, [least: number, most: number]> = { offset: [-8, 7], component: [0, 3] };

export function checkTextureCall(context: Context, call: Call, args: Operand[]): void {
  const { name } = call.callee;
  if (FRAGMENT_ONLY.test(name) && context.isUsed) {
    const instead = name.endsWith('Compare') ? 'textureSampleCompareLevel' : 'textureSampleLevel';
    reject(`\`${name}\` is only for fragment shaders. Use \`${instead}\`.`, call);
  }
  if (args.some(isUnknown)) return;
  const types = args.map(({ type }) => type);
  const { params, takes } = textureOverload(name, types) ?? rejectArguments(call, args);
  call.args.forEach((arg, i) => {
    const meaning = context.semantics.as(arg, takes[i]);
    checkFault(context, meaning, arg);
    const bounds = CONSTANTS[params[i]!.name];
    if (!bounds) return;
    const what = `The ${params[i]!.name} of \`${name}\``;
    checkStage(args[i]!, CONSTANT, what, arg);
    if ([meaning.value].flat().some((part) => typeof part === 'bigint' && (part < bounds[0] || part > bounds[1])))
      reject(`${what} must be from ${bounds[0]} to ${bounds[1]}.`, arg);
  });
}
