// Sums of products, which is what indices are made of. An atom is either the text of a contract expression, most often
// a name, or a *runner*: something that varies within a launch, such as a thread's id or a loop's counter.

/** Coefficients, none of them 0, by their atoms in order. The constant's key is empty. */
export type Poly = ReadonlyMap<string, number>;

const JOINT = '\n';

export const constant = (value: number): Poly => new Map(value === 0 ? [] : [['', value]]);
export const atom = (name: string): Poly => new Map([[name, 1]]);
export const atomsOf = (term: string): string[] => (term === '' ? [] : term.split(JOINT));
export const isRunner = (name: string): boolean => name.startsWith('@');
const termOf = (atoms: string[]): string => atoms.toSorted().join(JOINT);

function sum(terms: [string, number][]): Poly {
  const all = new Map<string, number>();
  for (const [term, factor] of terms) all.set(term, (all.get(term) ?? 0) + factor);
  return new Map([...all].filter(([, factor]) => factor !== 0));
}

export const plus = (a: Poly, b: Poly): Poly => sum([...a, ...b]);
export const minus = (a: Poly, b: Poly): Poly => plus(a, times(b, constant(-1)));

export function times(a: Poly, b: Poly): Poly {
  return sum(
    [...a].flatMap(([s, x]) => [...b].map(([t, y]): [string, number] => [termOf([s, t].flatMap(atomsOf)), x * y])),
  );
}

/** The exact quotient, where `b` is one term or equals `a`. */
export function over(a: Poly, b: Poly): Poly | undefined {
  if (polyKey(a) === polyKey(b)) return constant(1);
  if (b.size !== 1) return undefined;
  const [divisor, by] = [...b][0]!;
  const terms: [string, number][] = [];
  for (const [term, factor] of a) {
    const left = atomsOf(term);
    for (const name of atomsOf(divisor)) {
      if (!left.includes(name)) return undefined;
      left.splice(left.indexOf(name), 1);
    }
    if (factor % by !== 0) return undefined;
    terms.push([termOf(left), factor / by]);
  }
  return sum(terms);
}

/** Rounded, where it is not exact. Neither has a runner. */
export function divided(a: Poly, b: Poly, round: 'ceil' | 'floor'): Poly {
  const [x, y] = [numberOf(a), numberOf(b)];
  if (x !== undefined && y) return constant(Math[round](x / y));
  const inner = (poly: Poly): string => (textOf(poly).includes(' ') ? `(${textOf(poly)})` : textOf(poly));
  return over(a, b) ?? atom(`${round}(${inner(a)} / ${inner(b)})`);
}

export function numberOf(poly: Poly): number | undefined {
  return [...poly.keys()].every((term) => term === '') ? (poly.get('') ?? 0) : undefined;
}

export const polyKey = (poly: Poly): string => JSON.stringify([...poly].sort(([a], [b]) => (a < b ? -1 : 1)));
export const runnersOf = (poly: Poly): string[] => [...new Set([...poly.keys()].flatMap(atomsOf).filter(isRunner))];
export const moving = (poly: Poly): Poly => new Map([...poly].filter(([term]) => atomsOf(term).some(isRunner)));
export const positive = (poly: Poly): Poly => new Map([...poly].filter(([, factor]) => factor > 0));

/** What multiplies `name`. */
export function factorOf(poly: Poly, name: string): Poly {
  return over(new Map([...poly].filter(([term]) => atomsOf(term).includes(name))), atom(name))!;
}

export function polyValue(poly: Poly, value: (name: string) => number): number {
  return [...poly].reduce((all, [term, factor]) => all + atomsOf(term).reduce((x, name) => x * value(name), factor), 0);
}

export function textOf(poly: Poly): string {
  const terms = [...poly].sort(([s, x], [t, y]) => Number(x < 0) - Number(y < 0) || Number(!s) - Number(!t));
  const texts = terms.map(([term, factor], i) => {
    const size = Math.abs(factor) === 1 && term !== '' ? [] : [Math.abs(factor)];
    return (factor < 0 ? '- ' : i > 0 ? '+ ' : '') + [...size, ...atomsOf(term)].join(' * ');
  });
  return texts.join(' ') || '0';
}
