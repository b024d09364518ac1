// What Assay adds to WGSL: layouts, accessors, generics and `debug_print`.
import { CLAMP_MODES, type Clamp, type ClampMode, type Layout } from '../../base/layout.ts';
import type { SymbolInfo } from '../types.ts';
import { group } from './functions.ts';

const READS: Record<ClampMode, string> = {
  constant: 'gives a constant',
  to_edge: 'goes to the nearest element',
  repeat: 'wraps round, so -1 reads the last element',
  mirror: 'is reflected without repeating the edge, so -1 reads 1',
  undefined: 'is not checked, and costs nothing',
};

const INTEGERS = 'Each number is an `i32`, or a `u32` read as one, and may be computed at run time.';

export const LAYOUT_FUNCTIONS = [
  ...group(
    INTEGERS,
    `
    create_layout(shape(d0, ...), strides(s0, ...), offset(at), clamp_MODE) -> Layout<RANK> | Says how a tensor of rank 1 to 5 lies in a buffer. All but the shape may be left out: dense, from 0, and 0 outside.
    shape(d0, ...) | In \`create_layout\`: the extent of each axis.
    strides(s0, ...) | In \`create_layout\`: the elements between neighbours along each axis. They may be 0 or negative.
    offset(at) | In \`create_layout\`: where the element at all zeros lies.
    layout_slice(l: Layout<RANK>, i, ...) -> Layout<RANK> | Moves the origin to these coordinates. Clamping still sees the whole tensor.
    layout_load(buffer, l: Layout<RANK>, i, ...) -> E | Reads a storage or workgroup array of scalars at these coordinates. Outside the shape, the clamp mode decides.
    layout_store(buffer, l: Layout<RANK>, i, ..., value: E) | Writes at these coordinates. A store outside the shape is dropped, except under \`clamp_undefined\`.`,
  ),
  ...group(
    'Axes count from 0.',
    `
    layout_permute(l: Layout<RANK>, axis, ...) -> Layout<RANK> | Axis k of the result is the k-th listed axis of l.
    layout_dim(l: Layout<RANK>, axis) | The extent of an axis.
    layout_stride(l: Layout<RANK>, axis) | The elements between neighbours along an axis.`,
  ),
  ...CLAMP_MODES.map((mode): SymbolInfo => {
    const name = `clamp_${mode}`;
    const help = [`In \`create_layout\`: a read outside the shape ${READS[mode]}.`];
    if (mode === 'constant') return { name, kind: 'function', detail: '(value)', code: `${name}(value)`, help };
    return { name, kind: 'word', detail: 'clamp mode', code: name, help };
  }),
];

export const DEBUG_FUNCTIONS = group(
  'Only *Check* records it, and the Check panel lists the values.',
  `debug_print(value, ...) | Records the text and value of each argument, with the thread's ids.`,
);

export const LAYOUT_TYPE_ENTRY: SymbolInfo = {
  name: 'Layout',
  kind: 'type',
  code: 'Layout<RANK>',
  help: ['A shape of rank 1 to 5, with its strides, offset and clamp mode. `create_layout` makes one.'],
};

export const EXTENSION_ATTRIBUTES: SymbolInfo[] = [
  {
    name: 'unroll',
    kind: 'keyword',
    code: '@unroll for (var i = 0; i < N; i++) { }',
    help: ['Writes the body out for each value of the counter, which is a constant in each copy.'],
  },
  {
    name: 'static',
    kind: 'keyword',
    detail: 'if',
    code: '@static if (N > 1) { } else { }',
    help: ['Tests a constant while lowering. Only the branch that is taken is specialized.'],
    insert: ['static if (', ')'],
  },
];

export const FAMILY_INDICES = ['outermost', 'second', 'third'].map((place, depth): SymbolInfo => ({
  name: `#${depth}`,
  kind: 'constant',
  detail: `${place} index`,
  code: 'array<Level<(8 >> #0)>, 4>',
  help: [`The ${place} index of an element of this array, which makes it a family: each element has its own type.`],
}));

export const ITERATION: SymbolInfo = {
  name: 'iteration',
  kind: 'variable',
  detail: 'u32',
  code: 'var<uniform> iteration: u32',
  help: ['The iteration of a step that has `repeat`, counted from 0. It is a run-time value.'],
};

function outside({ mode, value }: Clamp): string {
  return `A read outside it ${mode === 'constant' ? `gives ${value}` : READS[mode]}.`;
}

/** `NAME_layout`, `NAME_load` and `NAME_store`. `known` is missing while the contract does not resolve. */
export function accessorsOf(
  { name, definition }: SymbolInfo,
  known?: { layout: Layout; element: string; writable: boolean },
): SymbolInfo[] {
  const { layout, element = 'E', writable = true } = known ?? {};
  const coordinates = layout?.shape.map((_, axis) => `${'ijklm'[axis] ?? `c${axis}`}: i32`) ?? ['i', '...'];
  const type = `Layout<${layout?.shape.length ?? 'RANK'}>`;
  const facts = layout
    ? [
        `In this case its shape is [${layout.shape.join(', ')}] and its strides are [${layout.strides.join(', ')}], from offset ${layout.offset}.`,
        outside(layout.clamp),
      ]
    : [];
  const call = (verb: string, detail: string, help: string[]): SymbolInfo => {
    return { name: `${name}_${verb}`, kind: 'function', detail, code: `fn ${name}_${verb}${detail}`, help, definition };
  };
  const [about, code] = [`The layout of \`${name}\`, with its \`clamp\`.`, `${name}_layout: ${type}`];
  const load = call('load', `(${coordinates.join(', ')}) -> ${element}`, [
    `Reads \`${name}\` by its layout.`,
    ...facts,
  ]);
  const store = call('store', `(${[...coordinates, `value: ${element}`].join(', ')})`, [
    `Writes \`${name}\` by its layout. A store outside the shape is dropped, unless its \`clamp\` is \`undefined\`.`,
  ]);
  return [
    { name: `${name}_layout`, kind: 'constant', detail: type, code, help: [about, ...facts], definition },
    load,
    ...(writable ? [store] : []),
  ];
}
