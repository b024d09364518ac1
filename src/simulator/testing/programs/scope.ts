// What the generator of random programs knows as it writes: its dice, the types, and the names that are in scope.
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';
import type { RandomGenerator } from 'pure-rand/types/RandomGenerator';
import { stateOf } from '../../../tensor/random.ts';
import { elementOf, scalarType, typeText, type Scalar, type Type } from '../../../wgsl/sema/types.ts';

/** A weight, and what to do if it is drawn. A weight of 0 or `false` rules it out. */
export type Option<T> = [weight: number | false, make: () => T];

export class Dice {
  private readonly generator: RandomGenerator;

  constructor(seed: number) {
    this.generator = xoroshiro128plusFromState(stateOf(seed, 'program'));
  }

  between(least: number, most: number): number {
    return uniformInt(this.generator, least, most);
  }

  oneIn(count: number): boolean {
    return this.between(1, count) === 1;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)]!;
  }

  choose<T>(options: Option<T>[]): T {
    const total = options.reduce((sum, [weight]) => sum + Number(weight), 0);
    let left = this.between(1, total);
    return options.find(([weight]) => (left -= Number(weight)) <= 0)![1]();
  }
}

export type Space = 'function' | 'private' | 'workgroup' | 'storage';

/** A value or a reference that no other thread writes meanwhile. */
export interface Named {
  text: string;
  type: Type;
  /** Set where it may be assigned. */
  space?: Space;
  /** The variable or parameter that it is part of. Two pointer arguments must not share one. */
  root: string;
  /** The helpers name it too, so they may not also get a pointer to it. */
  global?: boolean;
}

export interface Parameter {
  type: Type;
  /** Set for a pointer to `type`. */
  space?: Space;
}

export interface Helper {
  name: string;
  parameters: Parameter[];
  result: Type | null;
  /** It has barriers, so every thread must call it together. */
  uniform: boolean;
}

export interface Features {
  f16: boolean;
  subgroups: boolean;
}

export interface Program extends Features {
  dice: Dice;
  lanes: number;
  /** The composite types that it uses again and again, so that variables, parameters and results meet. */
  composites: Type[];
  helpers: Helper[];
  fresh(prefix: string): string;
}

export interface Scope {
  program: Program;
  names: Named[];
  /** What is left for the function. Drivers inline every call, so calls are few. */
  left: { statements: number; calls: number };
  /** All threads of the workgroup are here, and nothing later in the function may part them. */
  uniform: boolean;
  /** What a `return` gives; undefined where there may be none. */
  result?: Type | null;
  canBreak?: boolean;
  canContinue?: boolean;
  loops: number;
}

export const BOOL = scalarType('bool');
export const U32 = scalarType('u32');

export const vectorOf = (size: number, scalar: Scalar): Type =>
  size === 1 ? scalarType(scalar) : { kind: 'vector', size, scalar };
export const widthOf = (type: Type): number => (type.kind === 'vector' ? type.size : 1);
export const isFloat = (scalar: Scalar | undefined): boolean => scalar === 'f32' || scalar === 'f16';
export const same = (a: Type, b: Type): boolean => typeText(a) === typeText(b);
export const times = <T>(count: number, make: (i: number) => T): T[] =>
  Array.from({ length: count }, (_, i) => make(i));

function partsOf(type: Type): Type[] {
  if (type.kind === 'struct') return type.members.map((member) => member.type);
  return type.kind === 'scalar' ? [] : [elementOf(type)];
}

/** `whole` is a `part`, or has one at some depth. */
export const holds = (whole: Type, part: Type): boolean =>
  same(whole, part) || partsOf(whole).some((one) => holds(one, part));

export const floatsOf = ({ f16 }: Features): Scalar[] => (f16 ? ['f32', 'f16', 'f16'] : ['f32']);
export const numbersOf = (features: Features): Scalar[] => ['u32', 'i32', ...floatsOf(features)];

/** A scalar or a vector. */
export function plainType({ dice }: Program, scalars: Scalar[]): Type {
  return vectorOf(dice.pick([1, 1, 1, 2, 3, 4]), dice.pick(scalars));
}

export function matrixType(program: Program): Type {
  const { dice } = program;
  return {
    kind: 'matrix',
    scalar: dice.pick(floatsOf(program)),
    columns: dice.between(2, 4),
    rows: dice.between(2, 4),
  };
}

export function anyType(program: Program): Type {
  return program.dice.choose([
    [6, () => plainType(program, numbersOf(program))],
    [1, () => plainType(program, ['bool'])],
    [3, () => program.dice.pick(program.composites)],
  ]);
}
