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
  contiguous: key(flag, 'Dense and row-major.'),
  strided: key(flag, 'Any strides that are not negative.'),
  broadcast_stride0: key(flag, 'An axis with a stride of 0.'),
  start_offset: key(flag, 'A view that starts inside its buffer.'),
  reverse_strides: key(flag, 'Negative strides.'),
  broadcast_axes: key(z.array(z.int()), 'The axes of stride 0, where `broadcast_stride0` is `required`.'),
  awkward_layout_strategy: key(word(words.STRATEGIES), 'Who deals with this input when it is not dense.'),
});

const QUANT = z.object({
  family: key(word(words.QUANT_FAMILIES), 'The scheme of quantization.'),
  ggml_dtype: key(word(words.GGML_DTYPES), 'The block format, for `GGML_BLOCK`.'),
  granularity: key(word(words.GRANULARITIES), 'What shares one scale.'),
  role: key(word(['activation', 'weight']), 'What the tensor is to the model.'),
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
  gather: key(GATHER, 'For a paged cache.'),
  quant: key(QUANT, 'For a quantized tensor.'),
});

export const INPUT = z.object({
  name: name('What rules, and in Assay the WGSL and the reference, call it.'),
  optional: key(z.boolean(), 'The kernel also runs without it. For the last input only.'),
  dtypes: key(z.array(word(words.FKC_DTYPES)).max(LIMITS.names), 'Its dtypes. Each one gives a record.'),
  dtype_class: key(word(words.DTYPE_CLASSES.keys()), 'A family of dtypes, in place of `dtypes`.'),
  layout: key(LAYOUT, 'How it may lie in memory.'),
  rank: text('A number of axes, `any`, or a range such as `2..=4`. Not checked.'),
  shape_constraint: text('Conditions on its shape, between semicolons. Not checked.'),
  fdx: key(FDX, 'Quantization, paging and run-time extents.'),
  device: key(z.unknown(), 'A note on placement.'),
  substrate: key(z.unknown(), 'A note on placement.'),
  notes: key(z.unknown(), 'For people.'),
});

export const OUTPUT = z.object({
  name: name('What it is called.'),
  dtype_rule: text('`passthrough(input)` or `fixed(DTYPE)`.'),
  shape_rule: text('Its shape from the inputs: `same_as(x)`, `broadcast(a, b)` or `matmul(a, b)`.'),
  shape: key(z.unknown(), 'Its extents.'),
  layout_guarantee: text('`contiguous`, `preallocated` or `same_as(input)`.'),
  aliasing: text('`none`; `in_place(x)` to overwrite an input; `accumulate(out)` to add into zeros.'),
  notes: key(z.unknown(), 'For people.'),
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
  max_ulp: key(bound, 'An element passes within this many representable values of the right one.'),
  max_relative: key(bound, 'An element passes within this share of the right value.'),
  max_absolute: key(bound, 'An element passes within this distance of the right value.'),
  bit_stable_on_same_hardware: key(z.boolean(), 'The same inputs give the same bits on one device.'),
  audited: key(z.boolean(), 'Someone has checked these claims.'),
  notes: text('For people.'),
});

const CAPS = z.object({
  awkward_layout_strategy: key(word(words.STRATEGIES), 'Who deals with an input that is not dense.'),
  fast_paths: key(z.unknown(), 'A list of `{ when, class, note }`: where the kernel is cheaper.'),
  in_place: key(z.boolean(), 'The kernel can overwrite an input.'),
  alignment_bytes: key(z.number(), 'The alignment that its buffers need.'),
  access_granularity_bits: key(z.number(), 'The least that it reads or writes at once.'),
  notes: key(z.unknown(), 'For people.'),
});

export const OP_PARAMS = z.object({
  variant: name("The name of Fuel's type for these parameters."),
  fields: key(z.unknown(), 'Each parameter, by name.'),
});

export function accept<Input extends z.ZodType, Params extends z.ZodType>(
  input: Input,
  params: Params,
): z.ZodOptional<z.ZodObject<{ inputs: z.ZodOptional<z.ZodArray<Input>>; op_params: z.ZodOptional<Params> }>> {
  const inputs = key(z.array(input).max(LIMITS.names), 'The tensors that it reads, in order.');
  return key(z.object({ inputs, op_params: key(params, 'Its scalar parameters.') }), 'What the kernel takes.');
}

export function returns<Output extends z.ZodType>(
  output: Output,
): z.ZodOptional<z.ZodObject<Record<'outputs' | 'bundle', z.ZodOptional<z.ZodArray<Output>>>>> {
  const list = z.array(output).max(LIMITS.names);
  const outputs = key(list, 'The tensors that it writes, in order.');
  return key(z.object({ outputs, bundle: key(list, 'Several named outputs of one call.') }), 'What the kernel gives.');
}

export const SECTION = z.object({
  kernel: name("The kernel's name."),
  blurb: text('What it does, in one line.'),
  op_kind: name('The primitive op that it implements.'),
  fused_op: name('The fused op that it implements, in place of `op_kind`.'),
  registrable: key(z.boolean(), '`false` makes the section a description, with no records.'),
  backend: key(word(words.BACKENDS), "Where it runs. Default: the front matter's, or else `WebGpu`."),
  kernel_source: name("Whose code it is. Default: the front matter's."),
  entry_point: name("The kernel's symbol."),
  variant: name('A tag that its records carry unchanged.'),
  kernel_revision_hash: text('`auto`, or up to 16 hex digits.'),
  accept: accept(INPUT, OP_PARAMS),
  return: returns(OUTPUT),
  caps: key(CAPS, 'Notes on what it can do. They affect no record.'),
  cost: key(COST, 'The work that one call does.'),
  precision: key(PRECISION, 'How close its results are to the right ones.'),
  determinism: key(word(words.DETERMINISMS), 'Whether its results repeat bit for bit.'),
  notes: key(z.unknown(), 'For people.'),
});

const PROVIDER = z.object({
  name: name('Who provides these kernels.'),
  backend: key(word(words.BACKENDS), 'The backend of sections that name none.'),
  kernel_source: name('The source of sections that name none.'),
  link_registry: text('The table in which Fuel looks up entry points.'),
  revision_base: text('Mixed into every revision, such as a commit.'),
});

export const FRONT_MATTER = z.object({
  fkc_version: key(z.int().min(0), 'The version of the format: 1.'),
  provider: key(PROVIDER, 'Defaults for the sections of this file.'),
});

export type WrittenSection = z.output<typeof SECTION>;
export type WrittenInput = z.output<typeof INPUT>;
export type WrittenOutput = z.output<typeof OUTPUT>;
export type Provider = z.output<typeof PROVIDER>;
