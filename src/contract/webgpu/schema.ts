// The keys that Assay adds to FKC's for a section that runs.
import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { accept, INPUT, key, LAYOUT, name, OP_PARAMS, OUTPUT, returns, SECTION, text, word } from '../schema.ts';
import { FKC_DTYPES, PARAM_KINDS, RUNNING_DTYPES } from '../vocabulary.ts';
import { ADDRESS_MODES, FILTERS, FORMAT_NAMES } from './textures.ts';

function byName<Value extends z.ZodType>(value: Value): z.ZodMap<z.ZodString, Value> {
  return z.map(z.string().max(LIMITS.nameLength), value);
}

const expressions = z.array(z.string());
const pair = expressions.length(2);
const launch = expressions.min(1).max(3);
const conditions = expressions.max(LIMITS.names);

const MEMBER = z.object({
  range: key(pair, "The member's values, as `[lo, hi]` without `hi`. Default: the operand's `range`."),
  get members(): z.ZodOptional<z.ZodMap<z.ZodString, z.ZodType>> {
    return key(byName(MEMBER), 'The members of a nested struct.');
  },
});

const OPERAND = {
  texture: key(
    word(FORMAT_NAMES),
    'Makes it a texture of this format. Its shape ends in the number of channels, if there are several.',
  ),
  element: name('A struct of the WGSL, which its elements are, in place of a dtype.'),
  members: key(byName(MEMBER), 'The members of `element`, by name.'),
  shape: key(
    expressions.max(LIMITS.rank),
    'An expression for each axis, or `[]` for a scalar. The names in it are the dims.',
  ),
  range: key(
    pair,
    'The values that the kernel must handle, as `[lo, hi]` without `hi`. Default data is drawn from it.',
  ),
  clamp: key(
    word(['constant(0)', 'to_edge', 'repeat', 'mirror', 'undefined']),
    'What an accessor reads outside the tensor.',
  ),
};

const GENERATE = {
  generate: name(
    '`file.js::exportName`, which fills the input wherever a case gives no data. It also gets `random()`.',
  ),
};

const ROWS = {
  valid: name('A scalar integer output. Only that many rows count, and the rest may stay unwritten.'),
  order: key(word(['any']), '`any` lets the rows come in any order. Outputs with one `valid` share one order.'),
};

const PARAM = z.object({
  kind: key(word(PARAM_KINDS), 'The type of the parameter.'),
  range: key(pair, 'The values that the kernel must handle, as `[lo, hi]` without `hi`. Check varies it over them.'),
  constraint: text('A note for readers.'),
  note: text('A note for readers.'),
});

const GIVEN = z.object({
  values: key(z.unknown(), 'Every element, in row-major order. Lists may nest.'),
  file: text(
    'A `.npy` file, a PNG or JPEG image, or a tensor as `file.npz::name` or `file.safetensors::name`. Its shape may settle dims.',
  ),
});

const EXPECTED = z.object({
  ...GIVEN.shape,
  get members(): z.ZodOptional<z.ZodMap<z.ZodString, z.ZodType>> {
    return key(byName(EXPECTED), "For structs, each member's expected values.");
  },
});

const MEMBER_DATA = z.object({
  ...GIVEN.shape,
  uniform: key(pair, '`[lo, hi]`: seeded values from `lo` up to, and not including, `hi`.'),
  normal: key(pair, '`[mean, sd]`: seeded values from a normal distribution.'),
  constant: text('One value for every element.'),
  iota: text('Counts up by 1 from this value.'),
  get members(): z.ZodOptional<z.ZodMap<z.ZodString, z.ZodType>> {
    return key(byName(MEMBER_DATA), "For structs, each member's data, with these same keys.");
  },
});

const DATA = MEMBER_DATA.extend({
  strides: key(
    expressions.max(LIMITS.rank),
    'For each axis, the elements between neighbours. Default: dense and row-major.',
  ),
  offset: text('Where element 0 lies. Default: the least that keeps every element in the buffer.'),
});

export const CASE = z.object({
  name: name('The name of the case. Default: its dims.'),
  dims: key(
    byName(z.array(z.int().min(0)).min(1)).max(LIMITS.names),
    'A whole number for each dim. A list gives a case for each item.',
  ),
  params: key(byName(z.unknown()), 'A value for each of `op_params.fields`.'),
  inputs: key(
    byName(DATA),
    "Each input's data. Default: uniform in its `range`, else [-1, 1), [0, 100) for I32 and U32, or all of I8 and U8.",
  ),
  outputs: key(byName(EXPECTED), "The expected values of each output, which take the reference's place."),
  reference: name("The variant that gives this case's expected outputs, in place of the section's reference."),
  seed: key(z.int(), 'The seed of the random data. Default: 1.'),
  explicit: key(z.boolean(), 'Whether the case is skipped unless it is chosen by name. Default: `false`.'),
});

const SAMPLER = z.object({
  filter: key(word(FILTERS), "A sampler's filter. Default: `linear` where the format filters on every device."),
  address: key(word(Object.keys(ADDRESS_MODES)), 'What a sampler reads outside the texture. Default: `clamp`.'),
});

const ENTRY = {
  entry_point: name(
    'The shader: `file.wgsl` or `file.wesl`, or `file.wgsl::fn` where the file has several `@compute` functions.',
  ),
  threads: key(
    launch,
    'Threads along x, y and z, rounded up. Default: one for each element or texel of the first output.',
  ),
  workgroups: key(launch, 'Workgroups along x, y and z, rounded up, in place of `threads`.'),
  indirect: name(
    'A U32 operand or scratch buffer whose first three elements count the workgroups, in place of `threads`.',
  ),
  bind: key(
    byName(z.union([expressions.min(1), SAMPLER])),
    "Gives a WGSL name an operand, an expression, a list of expressions for a vector, or a sampler's settings.",
  ),
};

const defines = key(
  byName(z.string()),
  'Macros for the WGSL, each with its text or number. `true` is 1, and `false` leaves it undefined. The nearest wins.',
);

const STEP = z.object({
  ...ENTRY,
  defines,
  bind: ENTRY.bind.describe(
    "Gives a WGSL name, or the called kernel's operand, param or dim, a buffer or an expression.",
  ),
  kernel: name('Another section of the project to run, in place of `entry_point`.'),
  variant: name('The variant of the called kernel. Default: the first that is eligible.'),
  get steps(): z.ZodOptional<z.ZodArray<z.ZodType>> {
    return key(z.array(STEP).min(1), 'Steps that repeat together.');
  },
  repeat: text('How many times the step runs. `iteration` counts them from 0.'),
  swap: key(
    z.array(z.unknown()).max(LIMITS.names),
    'Two buffers that trade names after each iteration of `repeat`, or a list of such pairs.',
  ),
});

const SCRATCH = z.object({
  name: name('The name of the buffer in WGSL and steps.'),
  shape: OPERAND.shape.describe('An expression for each axis, or `[]` for a scalar.'),
  dtype: key(word(RUNNING_DTYPES), "The dtype of the buffer. Default: the first input's."),
  element: OPERAND.element,
  texture: OPERAND.texture,
  clamp: OPERAND.clamp,
});

/** The keys that only a variant has. A section with one variant may hold them itself. */
const IMPLEMENTATION = {
  variant: name("The variant's name."),
  ...ENTRY,
  tune: key(
    byName(z.array(z.union([z.number(), z.boolean()])).min(1)),
    'The tuning parameters, each with a list of its values.',
  ),
  dtypes: key(z.array(word(FKC_DTYPES)).min(1), "The first input's dtypes that this variant serves. Default: all."),
  subgroup_sizes: key(
    z.array(z.int()).min(1).max(LIMITS.names),
    'The subgroup sizes that this variant is written for. On an adapter with others, it is simulated at the first. Default: all.',
  ),
  include: key(
    z.array(z.string().max(LIMITS.nameLength)).max(LIMITS.names),
    'WGSL files put in front of the entry file.',
  ),
  scratch: key(z.array(SCRATCH).max(LIMITS.names), 'Extra buffers, zeroed each time the variant starts.'),
  steps: key(z.array(STEP).min(1), 'Launches and calls of other kernels, in order, in place of `entry_point`.'),
  layouts: key(byName(LAYOUT), 'Layout flags for each named input, which replace its `layout`.'),
};
export const IMPLEMENTATION_KEYS = Object.keys(IMPLEMENTATION);

const valueNames = z.array(z.string().max(LIMITS.nameLength)).max(LIMITS.names);

export const VARIANT = z.object({
  ...IMPLEMENTATION,
  defines,
  dynamic: key(valueNames, "Dims and params that this variant's WGSL gets at run time, beside the section's."),
  where: key(conditions, 'Conditions over dims, params and tuning parameters. A case that fails them is skipped.'),
  precision: SECTION.shape.precision.describe("Replaces the section's precision."),
  determinism: SECTION.shape.determinism.describe("Replaces the section's determinism."),
  cost: SECTION.shape.cost.describe("Replaces the section's cost."),
  notes: SECTION.shape.notes,
});

export const LESSON = z.object({
  id: name("The key of a student's progress. Give it your own prefix, as in `cs240/scan`. Required."),
  edit: name("The WGSL file that the student edits. Default: the first variant's `entry_point`."),
  solution: name('A WGSL file that meets the goal in the place of `edit`. It runs only when asked to.'),
  hints: key(z.array(z.string()).max(LIMITS.hints), 'Hints in Markdown, which are shown one at a time.'),
  budget: key(
    z.object({
      bytes: text('The most bytes of buffers that all threads together may read and write.'),
      thread_bytes: text('The most bytes of buffers that any one thread may read and write.'),
      serial_reads: text('The most numbers that may be read one after another, including workgroup memory.'),
    }),
    'Expressions that bound the memory accesses on each written case.',
  ),
});

export const PLAY_SOURCES = ['time', 'frame', 'pointer_x', 'pointer_y', 'pointer_down'];

const POINTS = z.object({
  points: name('Positions to draw as points: an operand with 2 to 4 columns, or a member such as `ps.pos`.'),
});

export const PLAY = z.object({
  feed: key(byName(z.string()), 'For each named output, the input that it becomes in the next execution.'),
  show: key(
    z.union([expressions, POINTS]),
    'What is drawn: an image, a texture, or `{ points: NAME }`. Default: the first output.',
  ),
  bind: key(
    byName(word(PLAY_SOURCES)),
    'For each named param, what it follows: `time`, `frame`, `pointer_x`, `pointer_y` or `pointer_down`.',
  ),
  steps_per_frame: key(z.int().min(1).max(LIMITS.stepsPerFrame), 'The executions in one frame. Default: 1.'),
});

const CANDIDATE = {
  variant: name('The variant. Required.'),
  config: key(
    byName(z.union([z.number(), z.boolean()])),
    'The values of its tuning parameters. One that is left out takes its first eligible value.',
  ),
};

export const CHOSEN = z.object({
  case: text('A case, or a sweep. Default: every case.'),
  dtypes: key(z.array(word(FKC_DTYPES)).min(1), "A dtype key, or the first input's dtype. Default: every key."),
  ...CANDIDATE,
  calls: key(
    z.array(z.object({ kernel: name('A kernel that the variant calls. Required.'), ...CANDIDATE })),
    'The candidates to use for the kernels that the variant calls.',
  ),
});

export const WEBGPU_SECTION = SECTION.extend({
  accept: accept(
    INPUT.extend(OPERAND).extend(GENERATE),
    OP_PARAMS.extend({ fields: key(byName(PARAM), 'Each parameter, by name.') }),
  ),
  return: returns(OUTPUT.extend(OPERAND).extend(ROWS)),
  reference: text("What computes the expected output: `file.js`, `file.js::exportName`, or a variant's name."),
  verify: name("`file.js::exportName`, which gets the kernel's own outputs and throws if they are wrong."),
  where: key(conditions, 'Conditions that the dims always meet.'),
  dynamic: key(
    valueNames,
    'Dims and params that the WGSL gets at run time, so that all their values share one shader.',
  ),
  defines,
  loop_limit: key(z.int().min(1).max(0xffffffff), 'How many loop iterations one thread may run before it is stopped.'),
  caches: key(
    z.enum(['warm', 'cold']),
    "Whether real use finds the operands in the GPU's caches. By default a GPU times 1 MiB or more cold, unless the kernel plays.",
  ),
  cases: key(z.array(CASE), 'The workloads to run.'),
  variants: key(z.array(VARIANT), 'The implementations. The first correct one is the baseline.'),
  chosen: key(
    z.array(CHOSEN),
    'Adopted winners: runs use their tuning parameters, and an export takes them without a search.',
  ),
  lesson: key(LESSON, 'Makes the project a lesson, whose text is the prose of this file.'),
  play: key(PLAY, 'Has the page run the kernel again and again, and draw each frame.'),
  ...IMPLEMENTATION,
});

export type WrittenKernel = z.output<typeof WEBGPU_SECTION>;
export type WrittenVariant = z.output<typeof VARIANT>;
