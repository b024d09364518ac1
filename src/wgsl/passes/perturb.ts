// A build in which each inexact built-in is off by as much as WGSL allows it to be (the spec's "Accuracy of concrete
// floating point built-in functions"). How far an output moves under it is how far a right kernel may be off on some
// GPU: a thousand times the error of `sin` in `1000 * sin(x)`, and none of it where the call is not reached.
import type { Shader } from '../lower.ts';
import { freshPrefix } from '../sema/scope.ts';
import { Semantics } from '../sema/semantics.ts';
import { lengthOf, scalarOf, typeText, type Type } from '../sema/types.ts';
import type { Node } from '../syntax/ast.ts';
import { print } from '../syntax/printer.ts';
import { mapChildren, needsConstant } from '../syntax/tree.ts';
import { reparse } from './rename.ts';

/** The terms of the table that differ by type. `ulp` is relative, and the last three are absolute. */
const TERMS = {
  f32: { ulp: 2 ** -23, atanUlps: 4096, expUlps: 3, sinError: 2 ** -11, asinError: 6.81e-5, logError: 2 ** -21 },
  f16: { ulp: 2 ** -10, atanUlps: 5, expUlps: 1, sinError: 2 ** -7, asinError: 3.91e-3, logError: 2 ** -7 },
};

// The table says nothing of an angle past pi, which has at least its own rounding.
const SIN = '(sinError + 2 * ulp * abs(x))';
const ATAN = 'atanUlps * ulp * abs(y)';
const LOG = 'max(logError, 3 * ulp * abs(y))';
const EXP = '(expUlps + 2 * abs(x)) * ulp';

/** The absolute error of the result `y`, for the arguments `x` and `z`. An inherited one is to first order. */
const ERRORS = new Map(
  Object.entries({
    sin: SIN,
    cos: SIN,
    tan: `${SIN} * (1 + abs(y)) * sqrt(1 + y * y)`,
    asin: `max(asinError, ${ATAN})`,
    acos: `max(asinError, ${ATAN})`,
    atan: ATAN,
    atan2: ATAN,
    exp: `${EXP} * y`,
    exp2: `${EXP} * y`,
    sinh: `${EXP} * cosh(x)`,
    cosh: `${EXP} * y`,
    tanh: 'max(1e-5, 2 * (expUlps + 2 * min(abs(x), 10)) * ulp)',
    log: LOG,
    log2: LOG,
    asinh: `${LOG} + 5 * ulp * sqrt(x * x + 1) * exp(-y)`,
    acosh: `${LOG} + ulp * (5 + x * inverseSqrt(x * x - 1 + ulp))`,
    atanh: `${LOG} + 2 * ulp`,
    pow: 'y * ((expUlps + 4 * abs(z * log2(x))) * ulp + abs(z) * logError)',
    sqrt: '4.5 * ulp * y',
    inverseSqrt: '2 * ulp * y',
  }),
);
const CALLED = new RegExp(`\\b(${[...ERRORS.keys()].join('|')})\\(`);
const RELIED_ON = /^(abs|min|max|select|bitcast|[fu]32|f16|vec[234])$/;

/**
 * The direction of each call's error. A GPU's may all lean one way, or be opposite in two terms of a difference, so those
 * come first: draws 0 and 1 have one sign each, and 3, 5 and 7 alternate with a bit of the thread's count of calls.
 */
function noiseText(p: string, draw: number): string {
  const head = `var<private> ${p}calls: u32; fn ${p}noise(x: f32) -> f32`;
  if (draw < 2) return `${head} { return ${1 - 2 * draw}; }`;
  if (draw % 2 === 1 && draw < 8)
    return `${head} { ${p}calls++; return select(1.0, -1.0, (${p}calls & ${1 << ((draw - 3) / 2)}u) == 0); }`;
  return `${head} {
    var hash = (bitcast<u32>(x) ^ ${Math.imul(draw, 0x9e3779b1) >>> 0}u) * 0x85ebca6bu;
    hash = (hash ^ (hash >> 15)) * 0xc2b2ae35u;
    return select(1.0, -1.0, (hash & 0x10000u) == 0) * (0.5 + f32(hash >> 24) / 510);
  }`;
}

function wrapperText(name: string, builtin: string, type: Type, p: string, gain: number): string {
  const scalar = scalarOf(type) as keyof typeof TERMS;
  const args = builtin === 'pow' || builtin === 'atan2' ? ['a', 'b'] : ['a'];
  const head = (fn: string, of: string): string => `fn ${fn}(${args.map((arg) => `${arg}: ${of}`)}) -> ${of}`;
  const terms = Object.entries(TERMS[scalar]).map(([term, value]) => `const ${term} = ${value.toExponential()};`);
  const lanes = Array.from({ length: lengthOf(type) ?? 0 }, (_, i) => `${name}_one(${args.map((a) => `${a}[${i}]`)})`);
  const one = `${head(lanes.length > 0 ? `${name}_one` : name, scalar)} {
    ${terms.join(' ')}
    let x = f32(a);
    let z = f32(${args.at(-1)});
    let y = f32(${builtin}(${args}));
    let moved = y + ${gain.toExponential()} * ${p}noise(x + ${builtin.charCodeAt(0)} * y) * (${ERRORS.get(builtin)});
    return ${scalar}(select(y, moved, abs(moved) < 1e38));
  }`;
  return lanes.length > 0 ? `${one} ${head(name, typeText(type))} { return ${typeText(type)}(${lanes}); }` : one;
}

export function callsInexactBuiltin({ wgsl }: Shader): boolean {
  return CALLED.test(wgsl);
}

/** `shader` must be valid. Each error is `gain` times what WGSL allows. */
export function perturbBuiltins(shader: Shader, draw: number, gain: number): Shader {
  if (!callsInexactBuiltin(shader)) return shader;
  const { module, entryPoint } = reparse(shader, (name) => ERRORS.has(name) || RELIED_ON.test(name));
  const semantics = new Semantics(module);
  const p = freshPrefix(module, 'inexact_');
  const wrappers = new Map<string, string>();

  const visit = (node: Node): Node => {
    // A function of ours cannot stand in a constant expression.
    if (needsConstant(node)) return node;
    if (node.kind === 'clause') return { ...node, body: mapChildren(node.body, visit) };
    const copy = mapChildren(node, visit);
    if (node.kind !== 'call' || copy.kind !== 'call' || !ERRORS.has(node.callee.name)) return copy;
    const type = semantics.type(node);
    const scalar = scalarOf(type);
    if ((scalar !== 'f32' && scalar !== 'f16') || node.args.every((arg) => semantics.of(arg).value !== undefined))
      return copy;
    const name = `${p}${node.callee.name}_${scalar}_${lengthOf(type) ?? 1}`;
    if (!wrappers.has(name)) wrappers.set(name, wrapperText(name, node.callee.name, type, p, gain));
    return { ...copy, callee: { ...copy.callee, name } };
  };
  const { text } = print(mapChildren(module, (one) => (one.kind === 'fn' ? visit(one) : one)));
  const wgsl = [text, noiseText(p, draw), ...wrappers.values()].join('\n');
  return { ...shader, wgsl, entryPoint, marked: undefined };
}
