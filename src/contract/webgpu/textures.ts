// The `texture` of an operand or of scratch, and a sampler in `bind`.
import { TEXTURE_FORMATS, type TextureFormat } from '../../tensor/texture.ts';
import type { Expr } from '../expr.ts';
import { outputsAndSlots } from '../fanout.ts';
import type { Field } from '../field.ts';
import type { WrittenInput, WrittenOutput } from '../schema.ts';
import type { WrittenSampler } from '../steps.ts';

type Textured<Operand> = Operand & { texture?: string };
type Results<Output> = { outputs?: Output[]; bundle?: Output[] };

export const FORMAT_NAMES = Object.keys(TEXTURE_FORMATS) as TextureFormat[];
export const FILTERS = ['nearest', 'linear'] as const;
export const ADDRESS_MODES = { clamp: 'clamp-to-edge', repeat: 'repeat', mirror: 'mirror-repeat' } as const;

const formatNamed = (text: string | undefined): TextureFormat | undefined =>
  FORMAT_NAMES.find((name) => name === text?.trim().toLowerCase());

/** The dtype that a shader sees in the format that is written. An unknown one is reported later. */
const dtypeOfTexture = (text: string): string => TEXTURE_FORMATS[formatNamed(text) ?? 'r32float'].channel.dtype;

/** A texture's dtype follows from its format, so the contract may leave it out. */
export function fillTextureDtypes(
  section: { accept?: { inputs?: Textured<WrittenInput>[] }; return?: Results<Textured<WrittenOutput>> },
  root: Field,
): void {
  for (const input of section.accept?.inputs ?? [])
    if (input.texture && !input.dtype_class) input.dtypes ??= [dtypeOfTexture(input.texture)];
  for (const [output] of outputsAndSlots(section.return, root))
    if (output.texture) output.dtype_rule ??= `fixed(${dtypeOfTexture(output.texture)})`;
}

/** `owner` is the operand, and `dtypes` are all that it takes. */
export function readTexture(owner: Field, shape: Expr[] | null, dtypes: string[]): { texture?: TextureFormat } {
  const at = owner.at('texture');
  if (at.text === undefined) return {};
  const texture = formatNamed(at.text);
  if (!texture)
    return at.unknown('binding', `\`${at.text}\` is not a texture format that runs.`, at.text, FORMAT_NAMES) ?? {};
  const { channels, channel } = TEXTURE_FORMATS[texture];
  const odd = dtypes.find((dtype) => dtype !== channel.dtype);
  if (odd)
    at.error('binding', `A shader sees \`${texture}\` as ${channel.dtype}, so that must be its dtype, and not ${odd}.`);
  const mistake = shape && textureShapeMistake(texture, shape.length, Number(shape.at(-1)?.text ?? channels));
  if (mistake) owner.at('shape').error('binding', mistake);
  if (owner.at('clamp').node)
    owner.error(
      'binding',
      "A texture has no `clamp`. Set its sampler's `address` in `bind`.",
      owner.at('clamp').keySpan,
    );
  return { texture };
}

/** Why a shape of this `rank`, which ends in `last`, is not that of such a texture. */
export function textureShapeMistake(format: TextureFormat, rank: number, last: number | undefined): string | undefined {
  const { channels } = TEXTURE_FORMATS[format];
  const axes = rank - Number(channels > 1);
  if (axes >= 1 && axes <= 3 && (channels === 1 || last === channels)) return undefined;
  const [row, image, volume] = ['w', 'h, w', 'd, h, w'].map(
    (some) => `\`[${some}${channels > 1 ? `, ${channels}` : ''}]\``,
  );
  return `The shape of a texture of \`${format}\` is ${row}, ${image} or ${volume}.`;
}

export function readSampler(at: Field): WrittenSampler {
  const [filter, address] = [at.at('filter'), at.at('address')];
  const modes = Object.entries(ADDRESS_MODES);
  // WebGPU's own names are as good as the short ones.
  const mode = modes.find((names) => names.includes(address.text as GPUAddressMode))?.[1];
  filter.oneOf(FILTERS, 'binding');
  if (!mode) address.oneOf(Object.keys(ADDRESS_MODES), 'binding');
  return { filter: FILTERS.find((one) => one === filter.text), address: mode, span: at.keySpan };
}
