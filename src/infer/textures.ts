// What a texture's declaration says of its operand.
import { fail } from '../base/outcome.ts';
import { TEXTURE_FORMATS, type TextureFormat } from '../tensor/texture.ts';
import type { Semantics } from '../wgsl/sema/semantics.ts';
import type { Variable } from '../wgsl/syntax/ast.ts';

export interface Texture {
  format: TextureFormat;
  /** Its declaration does not give its format. */
  sampled: boolean;
  /** Outermost first. */
  axes: ('layers' | 'depth' | 'height' | 'width')[];
}

const AXES: Partial<Record<GPUTextureViewDimension, Texture['axes']>> = {
  '1d': ['width'],
  '2d': ['height', 'width'],
  '2d-array': ['layers', 'height', 'width'],
  '3d': ['depth', 'height', 'width'],
};

/** The format of a sampled texture is the host's choice. These are the usual ones, by the type of a texel. */
const SAMPLED: Record<string, TextureFormat> = { f32: 'rgba8unorm', u32: 'rgba32uint', i32: 'rgba32sint' };

/** Undefined for a variable that is no texture. */
export function textureOf(variable: Variable, semantics: Semantics): Texture | undefined {
  const type = semantics.type(variable);
  if (type.kind !== 'texture') return undefined;
  const { name, span } = variable;
  const sampled = type.family === 'sampled';
  const axes = AXES[type.dimension];
  if (!axes || (!sampled && type.family !== 'storage'))
    fail(
      'binding',
      `\`${name}\` is a \`${type.name}\`. Assay binds sampled and storage textures that are 1-D, 2-D, 2-D arrays or 3-D.`,
      span,
    );
  const format = sampled ? SAMPLED[type.texel]! : type.format!;
  if (!Object.hasOwn(TEXTURE_FORMATS, format))
    fail('binding', `\`${name}\` has the format \`${format}\`, which Assay does not bind.`, span);
  return { format: format as TextureFormat, sampled, axes };
}
