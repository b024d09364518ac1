// The rules for an input's `fdx`: quantization, paged gathers and run-time extents.
import type { Field } from '../field.ts';
import type { WrittenInput } from '../schema.ts';
import * as words from '../vocabulary.ts';

type Fdx = NonNullable<WrittenInput['fdx']>;
type Quant = NonNullable<Fdx['quant']>;

/** `inputs` are the names of all the section's inputs. */
export function checkFdx({ dtypes = [], fdx }: WrittenInput, input: Field, inputs: string[]): void {
  // Fuel asks nothing of an input without `fdx`, even a sub-byte one.
  if (!fdx) return;
  const at = input.at('fdx');
  const packed = dtypes.findIndex((dtype) => words.SUB_BYTE_DTYPES.includes(dtype));
  if (packed >= 0 && !fdx.quant && fdx.sub_byte === undefined) {
    const message = `\`${dtypes[packed]}\` is smaller than a byte, so it needs \`fdx.quant\` or \`fdx.sub_byte\`.`;
    input.at('dtypes', packed).error('QuantIncoherent', message);
  }
  if (fdx.quant) checkQuant(fdx.quant, at.at('quant'), inputs);

  at.at('symbolic_extent').oneOf(words.SYMBOLIC_EXTENTS, 'UnknownAdmissibilityEnum');
  at.at('extent_kind').oneOf(words.EXTENT_KINDS, 'UnknownAdmissibilityEnum');
  at.at('gather', 'kind').oneOf(words.GATHER_KINDS, 'UnknownAdmissibilityEnum');
  const symbolic = fdx.symbolic_extent === 'required';
  if ((fdx.extent_kind === 'range' || fdx.extent_kind === 'affine') && !symbolic)
    at.at('extent_kind').error(
      'UnknownAdmissibilityEnum',
      `\`${fdx.extent_kind}\` needs \`symbolic_extent: required\`.`,
    );

  if (fdx.gather?.kind !== 'paged_blocks') return;
  if (!fdx.requires_ext || !symbolic) {
    const message = '`paged_blocks` needs `requires_ext: true` and `symbolic_extent: required`.';
    at.at('gather', 'kind').error('GatherIncoherent', message);
  }
  at.at('gather', 'block_table').oneOf(inputs, 'GatherIncoherent');
  at.at('gather', 'context_lens').oneOf(inputs, 'GatherIncoherent');
}

function checkQuant(quant: Quant, at: Field, inputs: string[]): void {
  at.at('family').oneOf(words.QUANT_FAMILIES, 'FdxTokenNotInTable');
  at.at('granularity').oneOf(words.GRANULARITIES, 'FdxTokenNotInTable');
  at.at('ggml_dtype').oneOf(words.GGML_DTYPES, 'QuantIncoherent');
  const fault = incoherence(quant);
  if (fault) at.at('family').error('QuantIncoherent', `\`${quant.family}\` ${fault}.`);

  const scale = at.at('scale_operand');
  if (scale.node && quant.family === 'GGML_BLOCK')
    scale.error(
      'ScaleDoubleDeclared',
      '`GGML_BLOCK` keeps its scales inside its blocks, so it takes no `scale_operand`.',
    );
  else scale.oneOf(inputs, 'ScaleDoubleDeclared');
}

function incoherence({ family, ggml_dtype, granularity, block_shape, scale_operand }: Quant): string | undefined {
  const perBlock = granularity === 'PerBlock';
  switch (family) {
    case 'GGML_BLOCK':
      if (ggml_dtype === undefined) return 'needs a `ggml_dtype`';
      return granularity === undefined ? undefined : 'takes no `granularity`';
    case 'AFFINE_INT':
    case 'AFFINE_FLOAT':
      return granularity === undefined || perBlock ? 'needs a `granularity` other than `PerBlock`' : undefined;
    case 'MX':
      return perBlock ? undefined : 'needs `granularity: PerBlock`';
    case 'AFFINE_BLOCK':
      if (perBlock) return 'cannot be `PerBlock`';
      return (block_shape ?? scale_operand) === undefined ? 'needs a `block_shape` or a `scale_operand`' : undefined;
    default:
      return undefined;
  }
}
