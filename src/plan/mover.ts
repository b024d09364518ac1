// Assay's own shaders: one that gathers a tensor into dense order, and one that zeroes it. They move words, never
// numbers, so every bit survives and F16 needs no feature.
import { LRUCache } from 'lru-cache';
import type { Span } from '../base/diagnostic.ts';
import type { Layout } from '../base/layout.ts';
import { unwrap } from '../base/outcome.ts';
import type { Formula } from '../runtime/formula.ts';
import type { Launch } from '../runtime/program.ts';
import { denseLayout, inParts, isDense } from '../tensor/layout.ts';
import { wordsOf } from '../wgsl/bindings.ts';
import type { Environment, ProvidedValue } from '../wgsl/environment.ts';
import { lower, type Shader } from '../wgsl/lower.ts';
import { parse } from '../wgsl/syntax/parser.ts';
import { apply, ceilDivided } from './formulas.ts';

const WORKGROUP = 64;
/** Below the least `maxComputeWorkgroupsPerDimension`. */
const ROW = 2 ** 15;

/** One of a Program's buffers, and the bytes before its elements. */
export interface End {
  buffer: number;
  bytes: Formula;
  head: number;
}

export interface Move {
  /** Null gives zeros. Without a layout it is dense. */
  from: (End & { layout?: Layout }) | null;
  to: End;
  /** How many elements to write, and how many of `to` to pass over first. */
  count: Formula;
  skip?: Formula;
  elementBytes: number;
}

/** The source's index for the dense index `i`. It wraps, so a negative stride is just a large one. */
function addressText(layout: Layout | undefined): string {
  if (!layout) return 'base + i';
  const { shape, strides, offset } = layout;
  const dense = denseLayout(shape).strides;
  const terms = shape.map((extent, axis) => `(i / ${dense[axis]}u % ${extent}u) * ${strides[axis]! >>> 0}u`);
  return [`base + ${offset}u`, ...terms].join(' + ');
}

/** It moves `count` units of 1, 2 or 4 bytes, from the unit `base` on to the unit `first` on. */
function textOf({ from, elementBytes }: Move, unit: number): string {
  const strided = from?.layout && !isDense(from.layout) ? from.layout : undefined;
  const address = addressText(strided && unit < elementBytes ? inParts(strided, elementBytes / unit) : strided);
  const perWord = 4 / unit;
  const bits = 8 * unit;
  const read = unit === 4 ? 'source[at]' : `source[at / ${perWord}u] >> (at % ${perWord}u * ${bits}u)`;
  // A thread owns a whole word, and keeps the parts of it that are no element.
  const part = (_: unknown, which: number): string =>
    `{ let i = ${perWord}u * word + ${which}u - first; if (i < count) { bits = insertBits(bits, fetch(i), ${bits * which}u, ${bits}u); } }`;
  const parts = Array.from({ length: perWord }, part).join(' ');
  const write =
    unit === 4
      ? 'if (thread < count) { dense[first + thread] = fetch(thread); }'
      : `let word = first / ${perWord}u + thread;
        if (${perWord}u * word < first + count) { var bits = dense[word]; ${parts} dense[word] = bits; }`;
  return `fn fetch(i: u32) -> u32 { ${from ? `let at = ${address}; return ${read};` : 'return 0u;'} }
    @compute @workgroup_size(${WORKGROUP}) fn main(@builtin(global_invocation_id) id: vec3u) {
      let thread = id.y * ${ROW * WORKGROUP}u + id.x; ${write}
    }`;
}

function environmentOf(values: Record<string, Formula>): Environment {
  const provided = (formula: Formula): ProvidedValue => ({
    value: 0,
    formulas: [formula],
    scalar: 'u32',
    dynamic: true,
  });
  return {
    buffers: [
      { names: ['source'], element: 'u32', writable: false },
      { names: ['dense'], element: 'u32', writable: true },
    ],
    values: new Map(Object.entries(values).map(([name, formula]) => [name, provided(formula)])),
    tuned: [],
    bound: new Map(),
    layouts: new Map(),
    element: 'u32',
  };
}

const movers = new LRUCache<string, Shader>({ max: 64 });

/** Whatever is said of it is said `at` the place in the contract that needs it. */
export function moveLaunch(move: Move, at: Span): Omit<Launch, 'shader'> & { shader: Shader } {
  const { from, to, elementBytes, skip = 0 } = move;
  const unit =
    [4, 2].find((size) => [elementBytes, from?.head ?? 0, to.head].every((bytes) => bytes % size === 0)) ?? 1;
  const perWord = 4 / unit;
  const count = apply('*', move.count, elementBytes / unit);
  const first = apply('+', to.head / unit, apply('*', skip, elementBytes / unit));
  const environment = environmentOf({ count, first, base: (from?.head ?? 0) / unit });
  const text = textOf(move, unit);
  const shader = movers.get(text) ?? unwrap(lower(unwrap(parse(text, at.file)), null, environment, at)).shader;
  movers.set(text, shader);
  const words =
    unit === 4
      ? count
      : ceilDivided(apply('+', count, apply('*', apply('%', first, perWord), apply('>', count, 0))), perWord);
  const groups = ceilDivided(words, WORKGROUP);
  const bindings = shader.bindings.map((binding) => ({
    ...binding,
    span: at,
    read: binding.name === 'source',
    store: null,
  }));
  const bind = shader.bindings.map((binding) => {
    const { buffer, bytes } = binding.name === 'source' ? from! : to;
    return binding.kind === 'uniform' ? wordsOf(binding, environment) : { buffer, bytes };
  });
  return {
    shader: { ...shader, span: at, map: [], hints: [], bindings },
    workgroups: [apply('min', groups, ROW), ceilDivided(groups, ROW), 1],
    bind,
  };
}
