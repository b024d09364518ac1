// The built-in functions that compute a value from their arguments alone.
import { isInteger, leavesOf, scalarOf, type Scalar, type Type } from '../../wgsl/sema/types.ts';
import type { Call } from '../../wgsl/syntax/ast.ts';
import { LIBRARY } from '../library.ts';
import { Arithmetic, columnsOf, componentwise, transposed, type Domain, type Formula } from './arithmetic.ts';
import type { Frame } from './frame.ts';
import { packingOf } from './packing.ts';
import { numberOperand, scalarsOf, type Operand, type Scalars } from './values.ts';

const MAX_F16 = 65504;
/** Past this, Metal's `tanh` divides one infinity by another. */
const MAX_TANH = 44;

const undefinedFor = (what: string, outside: Formula): Domain => ({
  outside,
  why: `WGSL does not define its result for ${what}, and GPUs differ.`,
});
const NEGATIVE = undefinedFor('a negative number', (x) => `${x} < 0`);
const PAST_ONE = undefinedFor('a number outside [-1, 1]', (x) => `abs(${x}) > 1`);
const PAST_F16 = undefinedFor('a number that no f16 holds', (...all) =>
  all.map((x) => `abs(${x}) > ${MAX_F16}`).join(' || '),
);
const ZERO_VECTOR = undefinedFor('a vector of length 0', (...all) => all.map((x) => `${x} === 0`).join(' && '));

/** An infinity at the edge of a domain, as from `log(0)`, is what every GPU gives. */
const DOMAINS: Record<string, Domain> = {
  acos: PAST_ONE,
  asin: PAST_ONE,
  atanh: PAST_ONE,
  acosh: undefinedFor('a number below 1', (x) => `${x} < 1`),
  atan2: undefinedFor('two zeros', (y, x) => `${y} === 0 && ${x} === 0`),
  inverseSqrt: NEGATIVE,
  log: NEGATIVE,
  log2: NEGATIVE,
  sqrt: NEGATIVE,
  quantizeToF16: PAST_F16,
  // WGSL allows `min(max(x, low), high)` or the median of the three. Integers always get the former.
  clamp: undefinedFor('a lower bound above the upper', (x, low, high) => `${low} > ${high} && ${x} > ${high}`),
  smoothstep: undefinedFor('two equal edges', (low, high) => `${low} === ${high}`),
  pow: {
    outside: (x, y) => `${x} < 0 || (${x} === 0 && ${y} <= 0)`,
    why: 'WGSL does not define `pow` for a negative base, or for 0 to a power that is not positive, and some GPUs give NaN. Multiply, or use `abs`.',
  },
  tanh: {
    outside: (x) => `abs(${x}) > ${MAX_TANH}`,
    why: `Past ${MAX_TANH}, \`tanh\` is NaN on some GPUs. Clamp its argument.`,
  },
};

function determinant(math: Arithmetic, [first, ...rest]: Operand[][]): Operand {
  if (rest.length === 0) return first![0]!;
  const minor = (row: number): Operand[][] => rest.map((column) => column.toSpliced(row, 1));
  const terms = first!.map((x, row) => math.binary('*', x, determinant(math, minor(row))));
  return terms.reduce((sum, term, row) => math.binary(row % 2 ? '-' : '+', sum, term));
}

function length(math: Arithmetic, a: Operand[]): Operand {
  return a.length === 1
    ? math.apply('abs', (x) => `abs(${x})`, a)
    : math.apply('sqrt', (x) => `sqrt(${x})`, [math.dot(a, a)]);
}

/** Those that mix components, each as the expression from which WGSL's spec derives its accuracy. */
const COMPOSITES: Record<string, (math: Arithmetic, a: Operand[], b: Operand[], c: Operand[]) => Operand[]> = {
  all: (math, a) => [a.reduce((x, y) => math.binary('&', x, y))],
  any: (math, a) => [a.reduce((x, y) => math.binary('|', x, y))],
  dot: (math, a, b) => [math.dot(a, b)],
  length: (math, a) => [length(math, a)],
  distance(math, a, b) {
    const apart = a.map((x, i) => math.binary('-', x, b[i]!));
    return [length(math, apart)];
  },
  normalize(math, a) {
    const size = length(math, a);
    const parts = a.map((x) => math.binary('/', x, size));
    math.checkDomain('normalize', ZERO_VECTOR, a, parts);
    return parts;
  },
  cross(math, a, b) {
    const product = (i: number, j: number): Operand => math.binary('*', a[i % 3]!, b[j % 3]!);
    return [1, 2, 3].map((i) => math.binary('-', product(i, i + 1), product(i + 1, i)));
  },
  faceForward(math, a, b, c) {
    const side = math.dot(b, c);
    return a.map((part) => math.apply('faceForward', (x, d) => `${d} < 0 ? ${x} : -${x}`, [part, side]));
  },
  reflect(math, a, b) {
    const twice = math.binary('*', numberOperand(2), math.dot(b, a));
    return a.map((x, i) => math.binary('-', x, math.binary('*', twice, b[i]!)));
  },
  refract(math, a, b, [ratio]) {
    const dot = math.dot(b, a);
    const square = math.apply('refract', (r, d) => `1 - ${r} * ${r} * (1 - ${d} * ${d})`, [ratio!, dot]);
    const bent: Formula = (x, n, r, d, k) => `${k} < 0 ? 0 : ${r} * ${x} - (${r} * ${d} + sqrt(${k})) * ${n}`;
    return a.map((x, i) => math.apply('refract', bent, [x, b[i]!, ratio!, dot, square]));
  },
  modf: (math, a) => [
    ...a.map((part) => math.apply('modf', (x) => `${x} - trunc(${x})`, [part])),
    ...a.map((part) => math.apply('modf', (x) => `trunc(${x})`, [part])),
  ],
  frexp: (math, a) => [
    ...a.map((part) => math.apply('frexp', (x) => `${x} * 2 ** -exponentOf(${x})`, [part])),
    ...a.map((part) => math.apply('frexp', (x) => `exponentOf(${x})`, [part], undefined, 'i32')),
  ],
};

function select({ code }: Frame, no: Operand, yes: Operand, test: Operand): Operand {
  const result = code.local();
  code.charge();
  const picked = `(${test.js} ? ${yes.tag} : ${no.tag})`;
  code.assign(result, { js: `${test.js} ? ${yes.js} : ${no.js}`, tag: code.joined(picked, test.tag) });
  return result;
}

/** The name in the generated code. It is one of the library's own, whatever the user's text is. */
function libraryName(name: string, scalar: Scalar): string | undefined {
  const wanted = name === 'extractBits' && scalar === 'i32' ? 'extractSignedBits' : name;
  return Object.keys(LIBRARY).find((own) => own === wanted);
}

/** `name` is a built-in function, and `args` fit the overload that gives a `type`. */
export function callBuiltin(frame: Frame, node: Call, args: Scalars[], type: Type): Scalars {
  const { name } = node.callee;
  const scalar = scalarOf(args[0]?.type ?? type) ?? frame.source.unsupported(node);
  const math = new Arithmetic(frame, node, scalar);
  const [a = [], b = [], c = []] = args.map(({ parts }) => parts);
  if (Object.hasOwn(COMPOSITES, name)) return scalarsOf(type, COMPOSITES[name]!(math, a, b, c));
  if (name === 'select') return componentwise(type, args, (no, yes, test) => select(frame, no, yes, test));
  if (name === 'transpose') return scalarsOf(type, transposed(columnsOf(args[0]!)).flat());
  if (name === 'determinant') return scalarsOf(type, [determinant(math, columnsOf(args[0]!))]);
  const packing = packingOf(name, args[0]!.type, type);
  if (packing) {
    const domain = name === 'pack2x16float' ? PAST_F16 : undefined;
    const parts = leavesOf(type).map((leaf, i) => {
      const { formula, operands } = packing(i, [...a, ...b]);
      return math.apply(name, formula, operands, domain, leaf.scalar);
    });
    return scalarsOf(type, parts);
  }
  const own = libraryName(name, scalar) ?? frame.source.unsupported(node);
  const domain = Object.hasOwn(DOMAINS, own) && !isInteger(scalar) ? DOMAINS[own] : undefined;
  return componentwise(type, args, (...parts) => math.apply(name, (...all) => `${own}(${all})`, parts, domain));
}
