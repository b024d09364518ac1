// The sizes at which a variant may change its ways: of workgroups, tiles and tune values.
import { capture } from '../base/outcome.ts';
import { evaluate, namesOf, type Expr } from '../contract/expr.ts';
import type { Variant } from '../contract/kernel.ts';
import { entryStepsOf } from '../contract/steps.ts';
import type { Planned } from '../plan/planner.ts';
import { scopeWith, type Workload } from '../plan/workload.ts';
import type { Unit } from '../wgsl/preprocess/unit.ts';
import { walk } from '../wgsl/syntax/tree.ts';
import { shapeDimsOf } from './fit.ts';

export interface Sizes {
  /** For each dim, how much of it one workgroup covers, or else the size most likely to be its tile. */
  tiles: Map<string, number>;
  /** The longest side of a workgroup. */
  widest: number;
  /** Every size, the most telling first. */
  all: number[];
  /** The most that it may have room for: the threads of a fixed launch, or a large number in its text. */
  capacity: number;
  /** The threads of the largest fixed launch, however many. */
  fixedThreads: number;
  launches: number;
  atomics: boolean;
}

/** Long enough for rounding to add up, and for a second round of any default workgroup. */
export const LONG = 256;
const LARGEST = 1024;
/** A larger number is more likely a mask or a multiplier. */
const MOST_CAPACITY = 2 ** 14;
const HUGE = 2 ** 20;
const isSize = (value: number): boolean => Number.isInteger(value) && value > 1 && value <= LARGEST;

function scan(units: Unit[]): { literals: number[]; atomics: boolean } {
  // An `#if` on a size is a place where the shader changes its ways, too.
  const found = { literals: units.flatMap(({ numbers }) => numbers), atomics: false };
  for (const module of units.flatMap(({ modules }) => modules)) {
    walk(module, (node) => {
      if (node.kind === 'literal' && /^\d+[iu]?$/.test(node.text)) found.literals.push(parseInt(node.text));
      found.atomics ||= node.kind === 'name' && node.name === 'atomic';
    });
  }
  return found;
}

/** What a launch gives a workgroup of `dim`: with `threads: [n / 4]` and a workgroup of 8, it is 32. */
function coverOf(dim: string, variant: Variant, scope: Map<string, number>, sides: number[]): number[] {
  return entryStepsOf(variant.steps).flatMap(({ launch }) =>
    (launch?.counts ?? []).flatMap((count, axis) => {
      if (!namesOf(count).includes(dim)) return [];
      const launched = capture(() => evaluate(count, new Map(scope).set(dim, HUGE)));
      const per = launch!.unit === 'threads' ? sides[axis]! : 1;
      return launched.ok && launched.value > 0 ? Math.max(1, Math.round((HUGE * per) / launched.value)) : [];
    }),
  );
}

/** `planned` is of the variant on `workload`. */
export function sizesOf(variant: Variant, workload: Workload, { plan, units }: Planned): Sizes {
  const groups = plan.shaders.flatMap(({ workgroupSize }, i) =>
    plan.origins[i]!.label !== null && workgroupSize ? [workgroupSize] : [],
  );
  const sides = [0, 1, 2].map((axis) => Math.max(1, ...groups.map((group) => group[axis]!)));
  const widest = Math.max(...sides);
  const dims = shapeDimsOf(workload.kernel);
  const scope = scopeWith(workload, plan.config);
  for (const dim of dims) scope.set(dim, 1);
  const tiles = new Map(
    dims.map((dim) => {
      const covers = coverOf(dim, variant, scope, sides).filter((cover) => cover <= 8 * LARGEST);
      return [dim, covers.length > 0 ? Math.max(...covers) : widest];
    }),
  );
  const { literals, atomics } = scan(units);
  const threads = groups.map((group) => group.reduce((a, b) => a * b));
  const all = [
    ...groups.flat(),
    ...Object.values(plan.config),
    ...tiles.values(),
    ...threads,
    ...literals.sort((a, b) => b - a),
  ];
  const isFixed = (expr: Expr): boolean => namesOf(expr).every((name) => name in plan.config);
  const fixed = entryStepsOf(variant.steps).flatMap(({ launch }) => {
    if (!launch?.counts.every(isFixed)) return [];
    const per = launch.unit === 'threads' ? 1 : Math.max(1, ...threads);
    const total = capture(() => launch.counts.reduce((product, count) => product * evaluate(count, scope), per));
    return total.ok ? Math.ceil(total.value) : [];
  });
  const capacity = [...all, ...fixed].reduce(
    (most, size) => (size > most && size <= MOST_CAPACITY ? Math.ceil(size) : most),
    0,
  );
  return {
    tiles,
    widest,
    all: [...new Set(all)].filter(isSize),
    capacity,
    fixedThreads: Math.max(0, ...fixed),
    launches: plan.dispatches.length,
    atomics,
  };
}

/**
 * A second launch often takes for granted that the results of the first, one for each `tile`, fit one workgroup. This
 * size is far enough past that for their loss to show in a sum.
 */
export const pastOneWorkgroup = ({ widest }: Sizes, tile: number): number => Math.ceil(1.25 * widest * tile) + 1;
