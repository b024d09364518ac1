// A value for each setting. Equal sizes would hide a wrong stride, round
// ones a missing check of bounds, and a param of 0 or 1 a shader that ignores it. So the values are distinct, and sizes
// are primes, as far as what the shader assumes of them allows.
import { startOf } from '../base/diagnostic.ts';
import { capture } from '../base/outcome.ts';
import { evaluate, namesOf, parseExpr, termsOf, type Expr } from '../contract/expr.ts';
import type { Assumption } from './facts.ts';
import { guess, isAlwaysWhole, isFlag } from './guess.ts';
import type { InferredOperand, InferredPass } from './operands.ts';
import { atom, atomsOf, constant, isRunner, numberOf, textOf, type Poly } from './poly.ts';
import type { Settings } from './settings.ts';

/** A dim or a param. */
export interface DraftValue {
  name: string;
  kind: string;
  value: number;
  /** It is undeclared and whole, and must go with both `i32` and `u32`. */
  abstract: boolean;
  /** It is 1 for on. */
  flag: boolean;
  /** The draft made it up, so it is left out unless a shape or a launch needs it. */
  invented: boolean;
}

/** By how many dims a shape multiplies together. Small, since a software adapter may have to run it. */
const SIDES = [1024, 1024, 64, 12, 5];
/** The same for a count of workgroups. */
const GROUP_SIDES = [32, 32, 5];
/** A guess below this is a radius or a count of channels, and no side. */
const SMALL = 16;
/** How far above its guess a whole number is looked for. */
const SEARCHED = 4096;
/** Of an operand, where some of its axes are constants. */
const MOST_ELEMENTS = 2 ** 16;
/** For the sides of a product of many, whose primes would be too large. */
const TINY = [5, 3, 2, 4, 7, 6];
const MAX_CONDITIONS = 128;

export const namesIn = (poly: Poly): string[] =>
  [...poly.keys()]
    .flatMap(atomsOf)
    .filter((text) => !isRunner(text))
    .flatMap((text) => namesOf(parseExpr(text, startOf(''))));

function isPrime(value: number): boolean {
  for (let divisor = 2; divisor * divisor <= value; divisor++) if (value % divisor === 0) return false;
  return true;
}

/** Best first. A side goes down before it goes up, since its guess may be all that a shader has room for. */
function wholesNear(guessed: number, preferred: boolean): number[] {
  const below = Array.from({ length: Math.min(SEARCHED, guessed - 1) }, (_, i) => guessed - i);
  const above = Array.from({ length: SEARCHED }, (_, i) => guessed + 1 + i);
  const near = guessed < SMALL / 2 ? below.slice(0, 1) : below.filter((value) => 2 * value > guessed);
  const close = [...near, ...above.filter((value) => value <= 2 * guessed + SMALL)];
  const primes = guessed > 2 ** 16 ? [] : close.filter(isPrime);
  return [...(preferred ? [guessed] : []), ...primes, ...close, ...below, ...above];
}

export function conditionOf(assumption: Assumption): string {
  if (assumption.kind === 'power of two') return `log2(${textOf(assumption.value)}) % 1 == 0`;
  const [value, of] = [assumption.value, assumption.of].map((side) => textOf(side).replace(/.* .*/, '($&)'));
  return assumption.kind === 'multiple' ? `${value} % ${of} == 0` : `${value} >= ${of}`;
}

/** Gives each name in turn a value that no other has, and that meets what is assumed of it and those before it. */
class Chooser {
  readonly values: Map<string, number>;
  private readonly taken = new Set([0, 1]);
  private readonly conditions: Expr[];

  constructor(passes: InferredPass[], tune: Map<string, number>) {
    this.values = new Map(tune);
    const texts = new Set(passes.flatMap(({ assumptions }) => assumptions.map(conditionOf)));
    this.conditions = [...texts].slice(0, MAX_CONDITIONS).flatMap((text) => {
      const parsed = capture(() => parseExpr(text, startOf('')));
      return parsed.ok ? [parsed.value] : [];
    });
  }

  whole(name: string, candidates: number[]): void {
    const { values } = this;
    let fitting = candidates;
    for (const condition of this.conditions) {
      const names = namesOf(condition);
      if (!names.includes(name) || !names.every((one) => one === name || values.has(one))) continue;
      const kept = capture(() => fitting.filter((value) => evaluate(condition, values.set(name, value))));
      // The assumptions are guesses too, and one that cannot be met is passed over.
      if (kept.ok && kept.value.length > 0) fitting = kept.value;
    }
    // Two sizes stay equal where the shader needs that.
    this.take(name, fitting.find((value) => !this.taken.has(value)) ?? fitting[0]!);
  }

  real(name: string, guessed: number): void {
    let value = guessed;
    for (let i = 1; this.taken.has(value); i++) value = Number((guessed / (1 + 0.15 * i)).toPrecision(4));
    this.take(name, value);
  }

  private take(name: string, value: number): void {
    this.values.set(name, value);
    this.taken.add(value);
  }
}

export function numbersOf(settings: Settings, operands: InferredOperand[], passes: InferredPass[]): DraftValue[] {
  const shapes = operands.map(({ shape }) => shape.flatMap(namesIn));
  const launches = passes.map(({ counts }) => counts.flatMap(namesIn));
  const sizes = new Set([...shapes, ...launches].flat());
  const indexing = new Set(passes.flatMap(({ facts }) => [...facts.atoms()]));
  const small = (name: string): boolean => (guess(name, true) ?? 64) < SMALL;

  function side(name: string): number {
    const products = [...shapes, ...launches].filter((names) => names.includes(name));
    const rank = Math.max(0, ...products.map((names) => names.filter((one) => !small(one)).length));
    const grids = launches.filter((names, i) => passes[i]!.unit === 'workgroups' && names.includes(name));
    const beside = operands.flatMap(({ shape }, i) =>
      shapes[i]!.includes(name) ? shape.reduce((all, one) => all * (numberOf(one) ?? 1), 1) : [],
    );
    const room = Math.floor((MOST_ELEMENTS / Math.max(1, ...beside)) ** (1 / Math.max(1, rank)));
    return Math.min(Math.max(3, room), SIDES[rank] ?? 3, ...grids.map(({ length }) => GROUP_SIDES[length] ?? 3));
  }

  const chooser = new Chooser(passes, settings.tune);
  const chosen = [...settings.all].flatMap(([name, { kind, value, invented }]) => {
    if (invented && !sizes.has(name)) return [];
    const counts = sizes.has(name) || indexing.has(name);
    const whole = kind === null ? (guess(name, true) !== undefined || counts) && !guess(name, false) : kind !== 'f32';
    const tested = whole && passes.some(({ facts }) => facts.flags.has(name));
    const flag = kind === 'bool' || (!counts && (isFlag(name) || (tested && guess(name, true) === undefined)));
    // An override's default is the author's own choice, unless it would hide a fault.
    const written = value === 0 || value === 1 ? undefined : value;
    return {
      name,
      kind: kind ?? (whole ? 'u32' : 'f32'),
      abstract: !kind && whole,
      flag,
      written,
      counts,
      whole,
      invented: !!invented,
    };
  });

  // Long sides come last, as they have the most room to fit the others, and short ones first.
  const isSide = (name: string): number => (sizes.has(name) && !small(name) ? Math.sign(side(name) - SMALL) : 0);
  for (const { name, flag, written, counts, whole } of chosen.toSorted((a, b) => isSide(a.name) - isSide(b.name))) {
    const named = guess(name, true);
    const { exact = flag ? 1 : undefined } = settings.all.get(name)!;
    if (exact !== undefined) chooser.values.set(name, exact);
    else if (written !== undefined && Number.isInteger(written) && written > 0 && (whole || counts))
      chooser.whole(name, wholesNear(written, true));
    else if (sizes.has(name) && (named ?? 64) === 64)
      chooser.whole(name, [...(side(name) <= TINY.length ? TINY : []), ...wholesNear(side(name), false)]);
    else if (whole && written !== undefined) chooser.values.set(name, written);
    else if (
      whole ||
      sizes.has(name) ||
      (counts && named) ||
      (written === undefined && isAlwaysWhole(name)) ||
      guess(name, false) === 64
    )
      chooser.whole(name, wholesNear(named ?? 3, named !== 64));
    else chooser.real(name, written ?? guess(name, false) ?? 1.7);
  }

  return chosen.map(({ name, kind, abstract, flag, invented }) => {
    return {
      name,
      kind: sizes.has(name) && kind === 'f32' ? 'u32' : kind,
      value: chooser.values.get(name)!,
      abstract,
      flag,
      invented,
    };
  });
}

/** A shape is the same for every variant, so it cannot name a tune value. */
export function untuned(extent: Poly, { tune }: Settings): Poly {
  if (!namesIn(extent).some((name) => tune.has(name))) return extent;
  const expr = parseExpr(textOf(extent), startOf(''));
  const text = termsOf(expr.tree).reduceRight(
    (now, term) =>
      term.kind === 'name' && tune.has(term.name)
        ? now.slice(0, term.start) + tune.get(term.name) + now.slice(term.end)
        : now,
    expr.text,
  );
  return /^\d+$/.test(text) ? constant(Number(text)) : atom(text);
}
