// WGSL's types, attributes and other fixed words, as far as a compute kernel meets them.
import { KEYWORDS } from '../../wgsl/syntax/words.ts';
import type { SymbolInfo, SymbolInfoKind } from '../types.ts';

/** By how each is written in full, which holds its name. */
function table(kind: SymbolInfoKind, rows: Record<string, string>): SymbolInfo[] {
  return Object.entries(rows).map(([code, help]) => ({ name: /\w+/.exec(code)![0], kind, code, help: [help] }));
}

const SIZES = [2, 3, 4];
const SUFFIXES = Object.entries({ f: 'f32', u: 'u32', i: 'i32', h: 'f16' });

const TEXTURES = {
  '1d': 'A row of texels',
  '2d': 'An image',
  '2d_array': 'A list of images',
  '3d': 'A volume',
};

function family(name: string, help: string, suffixes: [string, string][]): SymbolInfo[] {
  const aliases = suffixes.map(([suffix, scalar]): SymbolInfo => {
    const detail = `${name}<${scalar}>`;
    return { name: name + suffix, kind: 'type', detail, code: `alias ${name}${suffix} = ${detail}`, help: [help] };
  });
  return [...aliases, ...table('type', { [`${name}<T>`]: help })];
}

export const TYPES = [
  ...table('type', {
    f32: 'A 32-bit float.',
    u32: 'An unsigned 32-bit integer. It wraps, so `0u - 1u` at run time is 4294967295.',
    i32: 'A signed 32-bit integer.',
    f16: 'A 16-bit float. It needs `enable f16;`, which Assay adds where an operand is F16.',
    bool: '`true` or `false`. A buffer cannot hold one.',
    'array<E, N>': '`N` elements of type `E`. Without `N`, as many as its storage buffer holds.',
    'atomic<T>': 'An `i32` or `u32` that threads may change at once, through the `atomic` functions.',
    'ptr<AS, T, AM>': 'A pointer to a `T` in the address space `AS`. Only `storage` takes an access mode.',
    sampler: 'How a texture is sampled. `bind` sets its `filter` and its `address` mode.',
  }),
  ...Object.entries(TEXTURES).flatMap(([dimension, what]) =>
    table('type', {
      [`texture_${dimension}<T>`]: `${what} to load or sample: an operand with a \`texture\` format.`,
      [`texture_storage_${dimension}<format, access>`]: `${what} to \`write\`, \`read\` or \`read_write\`, in its operand's format.`,
    }),
  ),
  ...SIZES.flatMap((size) => family(`vec${size}`, `A vector of ${size} components.`, SUFFIXES)),
  ...SIZES.flatMap((columns) =>
    SIZES.flatMap((rows) =>
      family(
        `mat${columns}x${rows}`,
        `A matrix of ${columns} columns and ${rows} rows, indexed by column first.`,
        SUFFIXES.filter(([, scalar]) => scalar[0] === 'f'),
      ),
    ),
  ),
];

export const ATTRIBUTES = table('keyword', {
  '@compute': 'Makes a function an entry point for a kernel.',
  '@workgroup_size(x, y, z)': 'The threads of one workgroup along each axis. `y` and `z` default to 1.',
  '@builtin(name)': 'Fills a parameter with a fact about this thread or launch.',
  '@group(index)': "A buffer's bind group. The contract's own names need none.",
  '@binding(index)': "A buffer's place in its bind group.",
  '@id(number)': 'A number by which a host can set an `override`.',
  '@align(bytes)': 'Starts a struct member at a multiple of this power of two.',
  '@size(bytes)': 'Pads a struct member to this size.',
  '@must_use': "Makes it an error to drop a function's result.",
  '@diagnostic(severity, rule)': "Changes how one of the compiler's checks is reported here.",
});

export const BUILTIN_VALUES = table('constant', {
  'global_invocation_id: vec3<u32>': "This thread's position in the whole launch.",
  'local_invocation_id: vec3<u32>': "This thread's position in its workgroup.",
  'local_invocation_index: u32': "This thread's number in its workgroup, with x changing fastest.",
  'workgroup_id: vec3<u32>': "This workgroup's position in the launch.",
  'num_workgroups: vec3<u32>': 'How many workgroups were launched along each axis.',
  'global_invocation_index: u32':
    "This thread's number in the whole launch. Needs the `linear_indexing` language feature.",
  'workgroup_index: u32': "This workgroup's number in the launch. Needs the `linear_indexing` language feature.",
  'subgroup_invocation_id: u32': "This thread's number in its subgroup. Needs `enable subgroups;`.",
  'subgroup_size: u32': 'How many threads a subgroup has. Needs `enable subgroups;`.',
  'subgroup_id: u32':
    "This subgroup's number in its workgroup. Needs `enable subgroups;` and the `subgroup_id` language feature.",
  'num_subgroups: u32':
    'How many subgroups this workgroup has. Needs `enable subgroups;` and the `subgroup_id` language feature.',
}).map((entry) => ({ ...entry, detail: entry.code!.split(': ')[1] }));

export const ADDRESS_WORDS = table('keyword', {
  workgroup: 'Memory that the threads of one workgroup share. It starts as zeros.',
  storage: 'A buffer: an operand of the contract.',
  uniform: "A small read-only buffer. Assay fills it with the contract's values, by name.",
  private: 'A module-scope variable of which each thread has its own.',
  function: "A function's own variable.",
  read: 'The kernel only reads it. The default for `storage`.',
  write: 'The kernel only writes it. For a storage texture.',
  read_write: 'The kernel may write it too.',
});

export const EXTENSIONS = table('keyword', {
  f16: 'The `f16` type, where the adapter has `shader-f16`.',
  subgroups: 'The `subgroup` and `quad` functions, where the adapter has `subgroups`.',
});

export const STATEMENT_WORDS = [...KEYWORDS].map((name): SymbolInfo => ({ name, kind: 'keyword' }));
