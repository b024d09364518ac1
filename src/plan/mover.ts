// Assay's own shaders: one that gathers a tensor into dense order, and one that zeroes it. They move words, never
// numbers, so every bit survives and F16 needs no feature.
import type { Span } from '../base/diagnostic.ts';
import type { Layout } from '../base/layout.ts';
import { unwrap } from '../base/outcome.ts';
import { denseLayout, isDense } from '../tensor/layout.ts';
import { elementCount } from '../tensor/shape.ts';
import type { Environment } from '../wgsl/environment.ts';
import { lower, type Shader } from '../wgsl/lower.ts';
import { parse } from '../wgsl/syntax/parser.ts';
import type { Dispatch } from './plan.ts';

const WORKGROUP = 64;
/** Below the least `maxComputeWorkgroupsPerDimension`. */
const ROW = 2 ** 15;

export interface Move {
  /** Of the source; only its shape counts where there is none. */
  layout: Layout;
  elementBytes: number;
  /** The bytes before the elements, in each buffer. A null source gives zeros. */
  heads: { from: number | null; to: number };
}

/** The source's index for the dense index `i`. It wraps, so a negative stride is just a large one. */
function addressText(layout: Layout, base: number): string {
  const { shape, strides, offset } = layout;
  if (isDense(layout)) return `${base}u + i`;
  const dense = denseLayout(shape).strides;
  const terms = shape.map((extent, axis) => `(i / ${dense[axis]}u % ${extent}u) * ${strides[axis]! >>> 0}u`);
  return [`${base + offset}u`, ...terms].join(' + ');
}

function inHalves({ shape, strides, offset, clamp }: Layout): Layout {
  return { shape: [...shape, 2], strides: [...strides.map((stride) => 2 * stride), 1], offset: 2 * offset, clamp };
}

function textOf({ layout, elementBytes, heads }: Move): { text: string; words: number } {
  const unit = [elementBytes, heads.from ?? 0, heads.to].every((bytes) => bytes % 4 === 0) ? 4 : 2;
  const units = unit < elementBytes ? inHalves(layout) : layout;
  const [first, count] = [heads.to / unit, elementCount(units.shape)];
  const words = Math.ceil(((first + count) * unit) / 4);
  const read = unit === 4 ? 'source[at]' : '(source[at / 2u] >> (at % 2u * 16u)) & 0xffffu';
  const fetch =
    heads.from === null ? 'return 0u;' : `let at = ${addressText(units, heads.from / unit)}; return ${read};`;
  // A thread owns a whole word, and keeps the half of it that is no element.
  const half = (which: number): string =>
    `{ let i = 2u * word + ${which}u - ${first}u; if (i < ${count}u) { bits = insertBits(bits, fetch(i), ${16 * which}u, 16u); } }`;
  const write =
    unit === 4
      ? `let i = word - ${first}u; if (i < ${count}u) { dense[word] = fetch(i); }`
      : `if (word < ${words}u) { var bits = dense[word]; ${half(0)} ${half(1)} dense[word] = bits; }`;
  const text = `fn fetch(i: u32) -> u32 { ${fetch} }
    @compute @workgroup_size(${WORKGROUP}) fn main(@builtin(global_invocation_id) id: vec3u) {
      let word = id.y * ${ROW * WORKGROUP}u + id.x; ${write}
    }`;
  return { text, words };
}

/** A binding's `buffer` is 0 for the source and 1 for the destination. */
const ENVIRONMENT: Environment = {
  buffers: [
    { names: ['source'], element: 'u32', writable: false },
    { names: ['dense'], element: 'u32', writable: true },
  ],
  values: new Map(),
  tuned: [],
  bound: new Map(),
  layouts: new Map(),
  element: 'u32',
};

/** Whatever is said of it is said `at` the place in the contract that needs it. */
export function moverFor(move: Move, at: Span): { shader: Shader; workgroups: Dispatch['workgroups'] } {
  const { text, words } = textOf(move);
  const { shader } = unwrap(lower(unwrap(parse(text, at.file)), null, ENVIRONMENT, at));
  const bindings = shader.bindings.map((binding) => ({
    ...binding,
    span: at,
    read: binding.name === 'source',
    store: null,
  }));
  const groups = Math.ceil(words / WORKGROUP);
  return {
    shader: { ...shader, span: at, map: [], hints: [], bindings },
    workgroups: [Math.min(groups, ROW), Math.ceil(groups / ROW), 1],
  };
}
