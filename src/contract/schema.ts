// FKC's keys: their types, and a description of each for people. Every key is optional and every word a string here,
// because FKC has an error code of its own for each that is missing or unknown. `examples` holds the known words.
import { z } from 'zod';
import { LIMITS } from './limits.ts';
import * as words from './vocabulary.ts';

export function key<Schema extends z.ZodType>(schema: Schema, description: string): z.ZodOptional<Schema> {
  return schema.optional().describe(description);
}

export function text(description: string): z.ZodOptional<z.ZodString> {
  return key(z.string(), description);
}

export function name(description: string): z.ZodOptional<z.ZodString> {
  return key(z.string().max(LIMITS.nameLength), description);
}

export function word(known: Iterable<string>): z.ZodString {
  return z.string().meta({ examples: [...known] });
}

const flag = word(words.FLAG_VALUES);
const bound = z.number().min(0);

export const LAYOUT = z.object({
  contiguous: key(flag, 'Whether the input may be dense and row-major.'),
  strided: key(flag, 'Whether the input may have other strides that are not negative.'),
  broadcast_stride0: key(flag, 'Whether an axis may have a stride of 0.'),
  start_offset: key(flag, 'Whether the input may start inside its buffer.'),
  reverse_strides: key(flag, 'Whether strides may be negative.'),
  broadcast_axes: key(z.array(z.int()), 'The axes of stride 0, where `broadcast_stride0` is `required`.'),
  awkward_layout_strategy: key(
    word(words.STRATEGIES),
    'Whether the caller or the kernel handles this input when it is not dense.',
  ),
});

const QUANT = z.object({
  family: key(word(words.QUANT_FAMILIES), 'The scheme of quantization.'),
  ggml_dtype: key(word(words.GGML_DTYPES), 'The block format, for `GGML_BLOCK`.'),
  granularity: key(word(words.GRANULARITIES), 'What shares one scale.'),
  role: key(word(['activation', 'weight']), 'The role of the tensor in the model.'),
  block_shape: key(z.unknown(), 'The extents of a block, for `AFFINE_BLOCK`.'),
  scale_operand: text('The input that holds the scales.'),
});

const GATHER = z.object({
  kind: key(word(words.GATHER_KINDS), 'How the tensor is gathered.'),
  block_table: text('The input that maps positions to blocks.'),
  context_lens: text('The input that holds the live length of each sequence.'),
});

const FDX = z.object({
  requires_ext: key(z.boolean(), 'The tensor cannot be understood without this description.'),
  sub_byte: text('The packed dtype that the bytes hold.'),
  symbolic_extent: key(word(words.SYMBOLIC_EXTENTS), 'Whether an extent may be known only at run time.'),
  extent_kind: key(word(words.EXTENT_KINDS), 'The form of such an extent.'),
  gather: key(GATHER, 'Describes a paged cache.'),
  quant: key(QUANT, 'Describes a quantized tensor.'),
});

export const INPUT = z.object({
  name: name('The name of the input in rules, WGSL and the reference.'),
  optional: key(z.boolean(), 'Whether the kernel also runs without this input. Only the last input may be optional.'),
  dtypes: key(
    z.array(word(words.FKC_DTYPES)).max(LIMITS.names),
    'The dtypes that the input may have. `F32`, `F16`, `BF16`, `I32`, `U32`, `I8` and `U8` run on WebGPU.',
  ),
  dtype_class: key(word(words.DTYPE_CLASSES.keys()), 'A family of dtypes, in place of `dtypes`.'),
  layout: key(LAYOUT, 'The layouts that the input may have in memory.'),
  rank: text('A number of axes, `any`, or a range such as `2..=4`. Assay does not check it.'),
  shape_constraint: text('Conditions on the shape, separated by semicolons. Assay does not check them.'),
  fdx: key(FDX, 'Quantization, paging and run-time extents.'),
  device: key(z.unknown(), 'A note on placement.'),
  substrate: key(z.unknown(), 'A note on placement.'),
  notes: key(z.unknown(), 'A note for readers.'),
});

export const OUTPUT = z.object({
  name: name('The name of the output in rules, WGSL and the reference.'),
  dtype_rule: text("The output's dtype, as `passthrough(input)` or `fixed(DTYPE)`. Default: the first input's."),
  shape_rule: text('A rule in place of `shape`: `same_as(x)`, `broadcast(a, b)` or `matmul(a, b)`, of inputs.'),
  shape: key(z.unknown(), "The output's extents."),
  layout_guarantee: text("The output's layout: `contiguous`, `preallocated` or `same_as(input)`."),
  aliasing: text(
    '`in_place(x)` overwrites the input `x`, and `accumulate(out)` starts `out` at zero. Default: `none`.',
  ),
  notes: key(z.unknown(), 'A note for readers.'),
});

const MEMORY = z.object({
  device_bytes: text('An expression for the memory taken on the device.'),
  host_bytes: text('An expression for the memory taken on the host.'),
  disk_bytes: text('An expression for the space taken on disk.'),
});

const COST = z.object({
  provenance: key(word(words.PROVENANCES), 'Where these figures come from.'),
  class: key(word(words.COST_CLASSES), 'The kind of work.'),
  flops: text('An expression for the arithmetic done. It gives GFLOP/s.'),
  bytes_moved: text('An expression for the bytes read and written. It gives GB/s.'),
  overhead_ns: text('An expression for the fixed cost of a launch.'),
  memory: key(MEMORY, 'The memory taken.'),
  cost_fn: text("The name of one of Fuel's native cost functions."),
});

const PRECISION = z.object({
  max_ulp: key(bound, 'An element passes within this many representable values of the expected value.'),
  max_relative: key(bound, 'An element passes within this fraction of the expected value.'),
  max_absolute: key(bound, 'An element passes within this distance of the expected value.'),
  bit_stable_on_same_hardware: key(z.boolean(), 'The same inputs give the same bits on one device.'),
  audited: key(z.boolean(), 'Someone has checked these claims.'),
  notes: text('A note for readers.'),
});

const CAPS = z.object({
  awkward_layout_strategy: key(
    word(words.STRATEGIES),
    'Whether the caller or the kernel handles an input that is not dense.',
  ),
  fast_paths: key(z.unknown(), 'A list of `{ when, class, note }`: where the kernel is cheaper.'),
  in_place: key(z.boolean(), 'The kernel can overwrite an input.'),
  alignment_bytes: key(z.number(), 'The alignment that the buffers need.'),
  access_granularity_bits: key(z.number(), 'The least that the kernel reads or writes at once.'),
  notes: key(z.unknown(), 'A note for readers.'),
});

export const OP_PARAMS = z.object({
  variant: name("The name of Fuel's type for these parameters."),
  fields: key(z.unknown(), 'Each parameter, by name.'),
});

export function accept<Input extends z.ZodType, Params extends z.ZodType>(
  input: Input,
  params: Params,
): z.ZodOptional<z.ZodObject<{ inputs: z.ZodOptional<z.ZodArray<Input>>; op_params: z.ZodOptional<Params> }>> {
  const inputs = key(z.array(input).max(LIMITS.names), 'The tensors that the kernel reads, in order.');
  return key(
    z.object({ inputs, op_params: key(params, 'The scalar parameters of the kernel.') }),
    'What the kernel takes.',
  );
}

export function returns<Output extends z.ZodType>(
  output: Output,
): z.ZodOptional<z.ZodObject<Record<'outputs' | 'bundle', z.ZodOptional<z.ZodArray<Output>>>>> {
  const list = z.array(output).max(LIMITS.names);
  const outputs = key(list, 'The tensors that the kernel writes, in order.');
  return key(
    z.object({ outputs, bundle: key(list, 'Further named outputs of one call, with the keys of `outputs`.') }),
    'What the kernel returns.',
  );
}

export const SECTION = z.object({
  kernel: name("The kernel's name. Required."),
  blurb: text('What the kernel does, in one line.'),
  op_kind: name('The primitive op that the kernel implements.'),
  fused_op: name('The fused op that the kernel implements, in place of `op_kind`.'),
  registrable: key(z.boolean(), '`false` makes the section a description, which has no records and does not run.'),
  backend: key(word(words.BACKENDS), "Where the kernel runs. Default: the front matter's, or else `WebGpu`."),
  kernel_source: name("The source of the kernel's code. Default: the front matter's."),
  entry_point: name("The kernel's symbol."),
  variant: name('A tag that its records carry unchanged.'),
  kernel_revision_hash: text('The revision: `auto`, or up to 16 hex digits.'),
  accept: accept(INPUT, OP_PARAMS),
  return: returns(OUTPUT),
  caps: key(CAPS, 'Notes on what the kernel can do. They affect no record.'),
  cost: key(COST, 'The work that one call does.'),
  precision: key(PRECISION, 'How close the outputs are to the expected values.'),
  determinism: key(word(words.DETERMINISMS), 'Whether the outputs repeat bit for bit.'),
  notes: key(z.unknown(), 'A note for readers.'),
});

const PROVIDER = z.object({
  name: name('Who provides these kernels.'),
  backend: key(word(words.BACKENDS), 'The backend of sections that name none.'),
  kernel_source: name('The source of sections that name none.'),
  link_registry: text('The table in which Fuel looks up entry points.'),
  revision_base: text('Text that is mixed into every revision, such as a commit.'),
});

export const FRONT_MATTER = z.object({
  fkc_version: key(z.int().min(0), 'The version of the format: 1.'),
  provider: key(PROVIDER, 'Defaults for the sections of this file.'),
});

export type WrittenSection = z.output<typeof SECTION>;
export type WrittenInput = z.output<typeof INPUT>;
export type WrittenOutput = z.output<typeof OUTPUT>;
export type Provider = z.output<typeof PROVIDER>;
