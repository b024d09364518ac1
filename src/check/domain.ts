// The values that a generated case may give an input: its `range`, or else what the written cases give it.
import { getOrInsert } from '../base/maps.ts';
import { capture } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import { evaluate, namesOf } from '../contract/expr.ts';
import { inputRecipes } from '../plan/data.ts';
import { extremesOf, texelRange, usualRangeOf } from '../plan/texels.ts';
import type { Workload } from '../plan/workload.ts';
import { DTYPES, fromOrdinal, ordinal, roundTo, type Dtype } from '../tensor/dtype.ts';

/** `open` leaves out `hi`. */
interface Interval {
  lo: number;
  hi: number;
  open: boolean;
}

export interface Domain {
  dtype: Dtype;
  /** The least and greatest finite value of the dtype, or of a texture's format. */
  extremes: [least: number, most: number];
  /** For `uniform`. */
  bounds: [lo: number, hi: number];
  /** Values of the dtype. */
  least: number;
  most: number;
  /** The input has a `range`. */
  declared: boolean;
  /** Which of NaN and the infinities the written cases give it. */
  notFinite: number[];
}

/** What one written case gives one input. */
interface Given {
  finite: Interval | null;
  notFinite: number[];
}

const seen = new WeakMap<Workload, Map<number, Given>>();

function measured(project: Project, written: Workload, index: number): Given {
  const all = (lo: number, hi: number): Given => ({ finite: { lo, hi, open: lo < hi }, notFinite: [] });
  const { name } = written.inputs[index]!;
  const data = written.case.inputs.get(name);
  if (!data) return all(...usualRangeOf(written.inputs[index]!));
  if (data.kind === 'uniform') return all(evaluate(data.lo, written.scope), evaluate(data.hi, written.scope));
  const values = inputRecipes(written, project).get(name)!.make();
  const finite = values.filter(Number.isFinite);
  const lo = finite.reduce((a, b) => Math.min(a, b), Infinity);
  const hi = finite.reduce((a, b) => Math.max(a, b), -Infinity);
  return {
    finite: lo <= hi ? { lo, hi, open: false } : null,
    notFinite: [NaN, Infinity, -Infinity].filter((one) => values.includes(one)),
  };
}

function givenBy(project: Project, written: Workload, index: number): Given {
  const inputs = seen.get(written) ?? seen.set(written, new Map()).get(written)!;
  return getOrInsert(inputs, index, () => {
    const found = capture(() => measured(project, written, index));
    return found.ok ? found.value : { finite: null, notFinite: [] };
  });
}

/** What a written case gives an input, as far as that still means the same with the dims of `now`. */
function intervalOf(project: Project, written: Workload, index: number, now: Workload): Interval | null {
  const was = givenBy(project, written, index).finite;
  const data = written.case.inputs.get(written.inputs[index]!.name);
  if (!was || data?.kind !== 'uniform') return was;
  const lo = Math.max(was.lo, evaluate(data.lo, now.scope));
  const hi = Math.min(was.hi, evaluate(data.hi, now.scope));
  return lo < hi || !was.open ? { ...was, lo, hi } : null;
}

/** Integers that stay below a dim or a whole param in every written case may well be indices, so they stay below it. */
function indexBound(written: Workload[], intervals: Interval[], index: number, now: Workload): number {
  const { name, shape } = now.kernel.inputs[index]!;
  const chosen = written.some((one) => one.case.inputs.has(name));
  const own = chosen ? [] : shape.flatMap(namesOf);
  const below = (dim: string): boolean =>
    intervals.every(({ lo, hi, open }, i) => lo >= 0 && hi - Number(open) < written[i]!.values.get(dim)!);
  const whole = now.kernel.params.filter(({ kind }) => kind !== 'f32' && kind !== 'bool').map((param) => param.name);
  const bounds = [...now.case.dims.keys(), ...whole].filter((dim) => !own.includes(dim) && below(dim));
  return Math.min(...bounds.map((dim) => now.values.get(dim)!));
}

function hullOf(project: Project, written: Workload[], index: number, now: Workload): Interval | null {
  const giving = written.filter((one) => intervalOf(project, one, index, now));
  const intervals = giving.map((one) => intervalOf(project, one, index, now)!);
  if (intervals.length === 0) return null;
  const hi = Math.max(...intervals.map((one) => one.hi));
  const open = intervals.every((one) => one.open || one.hi < hi);
  const bound = DTYPES[now.inputs[index]!.dtype].float ? Infinity : indexBound(giving, intervals, index, now);
  return { lo: Math.min(...intervals.map(({ lo }) => lo)), hi: Math.min(hi, bound), open: open || bound <= hi };
}

/** The dtype's nearest value at or above (1) or below (-1), in no more digits than tell it from its neighbours. */
function inward(dtype: Dtype, value: number, direction: 1 | -1): number {
  const rounded = (one: number): number => roundTo(dtype, Float64Array.of(one))[0]!;
  const near = rounded(value);
  const held = direction * (near - value) < 0 ? fromOrdinal(dtype, ordinal(dtype, near) + direction) : near;
  const spellings = [4, 7, 9].map((digits) => Number(held.toPrecision(digits)));
  return Number.isSafeInteger(held) ? held + 0 : (spellings.find((one) => rounded(one) === held) ?? held);
}

/** Null where no value will do. */
export function domainOf(project: Project, written: Workload[], index: number, now: Workload): Domain | null {
  const { dtype, texture } = now.inputs[index]!;
  const { float } = DTYPES[dtype];
  const [from = -Infinity, to = Infinity] =
    now.kernel.inputs[index]!.range?.map((end) => evaluate(end, now.scope)) ?? [];
  const hull = Number.isFinite(to - from) ? null : hullOf(project, written, index, now);
  const ends = [Number.isFinite(from) ? from : hull?.lo, Number.isFinite(to) ? to : hull?.hi];
  if (ends.includes(undefined)) return null;
  const [lo, hi] = texelRange(ends as [number, number], now.inputs[index]!, now.case.span);
  const { least: floor, most: ceiling } = extremesOf({ dtype, texture });
  // Rounding takes the values just below a format's greatest up to it.
  const open = Number.isFinite(to) ? !float : hull!.open && !(float && hi === ceiling);
  const extremes: Domain['extremes'] = [floor, ceiling];
  // A round number short of an open end: sums of it are exact, where sums of 0.99999994 drift.
  const top = !open ? hi : float ? hi - (hi - lo) / 64 : Math.ceil(hi) - 1;
  const least = inward(dtype, Math.max(floor, float ? lo : Math.ceil(lo)), 1);
  const most = inward(dtype, Math.min(ceiling, float ? top : Math.floor(top)), -1);
  const declared = now.kernel.inputs[index]!.range !== null;
  const notFinite = [...new Set(written.flatMap((one) => givenBy(project, one, index).notFinite))];
  if (float && lo === hi) return { dtype, extremes, declared, notFinite, least, most: least, bounds: [lo, hi] };
  if (!(least <= most)) return null;
  return { dtype, extremes, declared, notFinite, least, most, bounds: float ? [lo, hi] : [least, most + 1] };
}
