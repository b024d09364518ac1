// Which settings are dims and which are params, and a value for each.
import { startOf } from '../../base/diagnostic.ts';
import { namesOf, parseExpr, termsOf } from '../../contract/expr.ts';
import { roundUp } from '../../wgsl/meaning/types.ts';
import { guess } from './guess.ts';
import type { Operand, Pass } from './operands.ts';
import { atom, atomsOf, numberOf, textOf, type Poly } from './poly.ts';
import type { Settings } from './settings.ts';

export interface Numbers {
  dims: Map<string, number>;
  /** An `abstract` one is undeclared and whole, and must go with both `i32` and `u32`. */
  params: { name: string; kind: string; value: number; abstract: boolean }[];
}

/** By how many dims a shape multiplies together. Small, since a software adapter may have to run it. */
const SIDES = [1024, 1024, 64, 16, 8];

const namesIn = (poly: Poly): string[] =>
  [...poly.keys()].flatMap(atomsOf).flatMap((text) => namesOf(parseExpr(text, startOf(''))));

export function numbersOf(settings: Settings, operands: Operand[], passes: Pass[]): Numbers {
  const shapes = operands.map(({ shape }) => shape.flatMap(namesIn));
  const launches = passes.map(({ counts }) => counts.flatMap(namesIn));
  const indexing = new Set(passes.flatMap(({ facts }) => [...facts.atoms()]));
  const small = (name: string): boolean => (guess(name, true) ?? 64) < 16;

  function extent(name: string): number {
    const named = guess(name, true) ?? 64;
    const rank = Math.max(
      ...[...shapes, ...launches].map((names) =>
        names.includes(name) ? names.filter((one) => !small(one)).length : 0,
      ),
    );
    const grouped = passes.some(
      ({ unit, counts }) => unit === 'workgroups' && counts.some((one) => textOf(one) === name),
    );
    const side = named === 64 ? Math.min(SIDES[rank] ?? 4, grouped ? 64 : Infinity) : Math.max(1, named);
    // A shader that checks no bounds needs whole workgroups.
    const steps = passes.flatMap(({ unit, counts, facts }) =>
      counts.flatMap((count, axis) =>
        unit === 'threads' && textOf(count) === name ? (numberOf(facts.size[axis]!) ?? 1) : [],
      ),
    );
    return steps.reduce((value, step) => roundUp(value, step), side);
  }

  const numbers: Numbers = { dims: new Map(), params: [] };
  for (const [name, { kind, value, invented }] of settings.all) {
    if (shapes.flat().includes(name)) {
      numbers.dims.set(name, Number.isInteger(value) && value! > 0 ? value! : extent(name));
      continue;
    }
    if (invented && !launches.flat().includes(name)) continue;
    const whole =
      kind === null ? (guess(name, true) !== undefined || indexing.has(name)) && !guess(name, false) : kind !== 'f32';
    const guessed = launches.flat().includes(name) ? extent(name) : kind === 'bool' ? 1 : (guess(name, whole) ?? 1);
    numbers.params.push({
      name,
      kind: kind ?? (whole ? 'u32' : 'f32'),
      value: value ?? guessed,
      abstract: !kind && whole,
    });
  }
  return numbers;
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
  return atom(text);
}
