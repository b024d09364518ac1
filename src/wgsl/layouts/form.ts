// A layout is a few numbers. Its form says which of them are known at lowering. Those are written into the code that
// uses them, and only the rest exist at run time, as the members of a struct. A form with nothing known can hold any
// layout of its rank: it is what `Layout<RANK>` means in a `var`, a struct or a function's result.
import { CLAMP_MODES, type Layout } from '../../base/layout.ts';

/** A known number, or WGSL for one that is not. */
export type LayoutTerm = number | string;

/**
 * `dim0`, `stride0` and `origin0` for each axis, then `offset`, `mode`, and what a read outside gives: `fill` for
 * floats, and `whole_fill` for integers, which an f32 cannot hold.
 */
export type Terms = Record<string, LayoutTerm>;

export interface LayoutForm {
  rank: number;
  known: Record<string, number>;
}

export const axesUpTo = (rank: number): number[] => Array.from({ length: rank }, (_, axis) => axis);

export const AXIS_FIELDS = ['dim', 'stride', 'origin'];

export function layoutFieldsOf(rank: number): string[] {
  return [
    ...AXIS_FIELDS.flatMap((field) => axesUpTo(rank).map((axis) => field + axis)),
    'offset',
    'mode',
    'fill',
    'whole_fill',
  ];
}

export function unknownFields({ rank, known }: LayoutForm): string[] {
  return layoutFieldsOf(rank).filter((field) => !(field in known));
}

export function formKey({ rank, known }: LayoutForm): string {
  return layoutFieldsOf(rank)
    .map((field) => (Object.is(known[field], -0) ? '-0' : known[field]))
    .join();
}

export function layoutFormOf({ shape, strides, offset, clamp }: Layout): LayoutForm {
  const known: LayoutForm['known'] = {
    offset,
    mode: CLAMP_MODES.indexOf(clamp.mode),
    fill: clamp.value,
    whole_fill: clamp.value | 0,
  };
  shape.forEach((dim, axis) => {
    Object.assign(known, { [`dim${axis}`]: dim, [`stride${axis}`]: strides[axis], [`origin${axis}`]: 0 });
  });
  return { rank: shape.length, known };
}

// Arithmetic on i32 terms, which wraps as WGSL's does.

export function addTerms(a: LayoutTerm, b: LayoutTerm): LayoutTerm {
  if (typeof a === 'number' && typeof b === 'number') return (a + b) | 0;
  if (a === 0 || b === 0) return a === 0 ? b : a;
  if (typeof a === 'number') return addTerms(b, a);
  return typeof b === 'number' && b < 0 && b > -(2 ** 31) ? `${a} - ${-b}` : `${a} + ${b}`;
}

export function multiplyTerms(a: LayoutTerm, b: LayoutTerm): LayoutTerm {
  if (typeof a === 'number' && typeof b === 'number') return Math.imul(a, b);
  if (a === 0 || b === 0) return 0;
  if (a === 1 || b === 1) return a === 1 ? b : a;
  const factor = (term: LayoutTerm): LayoutTerm => (/ [-+] /.test(String(term)) ? `(${term})` : term);
  return `${factor(a)} * ${factor(b)}`;
}
