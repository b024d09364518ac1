// Each operator, built-in and constructor on operands of any types: Dawn must agree on errors, types and constants.
import { expect, test } from 'vitest';
import { SIGNATURES } from '../sema/overloads.ts';
import { Semantics } from '../sema/semantics.ts';
import { concrete, elementOf, isInteger, scalarOf, typeText, withScalar } from '../sema/types.ts';
import { parse } from '../syntax/parser.ts';
import { nodesIn } from '../syntax/tree.ts';
import { ASSIGNMENTS, BUILTINS, chooser, compare, errorOfDawn, OPERATORS, TYPES, words } from './testing.ts';

const SCALARS = {
  bool: ['true', 'false'],
  int: words('0 1 2 3 5 -1 -7 31 32 200 70000 2147483647 -2147483648 4294967295 9007199254740993'),
  float: words('0.0 0.25 0.5 1.0 1.5 0.3 -0.7 -3.0 100.0 3e9 1e30 1e300'),
  i32: words('0i 1i 2i 3i -1i -9i 31i 300i 2147483647i i32(-2147483648)'),
  u32: words('0u 1u 2u 3u 8u 31u 32u 0x3c004000u 0x80ff7f01u 4294967295u'),
  f32: words('0f 0.25f 0.5f 1f 1.5f 0.3f -0.7f -3f 100f 3e9f 1e30f'),
  f16: words('0h 0.25h 0.5h 1h 0.3h -0.7h 3e-6h 100h 1024h'),
};
const SHAPES = words('vec2 vec3 vec4 mat2x2 mat2x3 mat3x2 mat3x3 mat4x4 array');

const PRELUDE = `struct S { a: f32, b: vec2u }
struct Tail { n: atomic<u32>, rest: array<f32> }
alias V = vec2f;
override o = 2u;
@group(0) @binding(0) var<storage, read_write> tail: Tail;
@group(0) @binding(1) var<storage> ro: array<u32>;
@group(0) @binding(2) var<uniform> un: S;
var<workgroup> counter: atomic<i32>;
var<workgroup> tile: array<f32, o>;
var<private> own: vec4f;
fn add(p: ptr<function, f32>, q: ptr<function, f32>) { *p += *q; }
fn set_own(p: ptr<private, vec4f>) -> f32 { own.x = 1; return p.y; }
@must_use fn twice(a: u32) -> u32 { return 2 * a; }`;
const PLACES = words(`tail tail.n tail.rest tail.rest[0] ro ro[1] un un.a un.b.x counter tile tile[0] own own.x own.zy
  own.xx own.xy.x own[1] a b s s.b p *p o`);

/** One statement that calls or operates on values of any types, which mostly agree. */
function combination({ pick, below, chance }) {
  const scalars = Object.keys(SCALARS);
  const locals = [];
  const constant = chance(0.6);
  const tame = chance(0.6);
  const odd = pick([0, 0, 0.3]);
  const usual = { scalar: pick(scalars), shape: chance(0.4) ? '' : pick(SHAPES.slice(0, chance(0.7) ? 3 : 9)) };
  function value(shape = !chance(odd) ? usual.shape : pick(['', '', '', ...SHAPES]), own) {
    if (!constant && chance(odd / 2)) return pick(['', '&']) + pick(PLACES);
    const scalar = own ?? (!chance(odd) ? usual.scalar : pick(scalars));
    const count = shape === 'array' ? 2 : [...shape.matchAll(/\d/g)].reduce((product, [size]) => product * size, 1);
    const text = `${shape}(${Array.from({ length: count }, () => pick(SCALARS[scalar].slice(0, tame ? 7 : undefined))).join(', ')})`;
    if (constant || chance(0.5)) return text;
    locals.push(`${pick(['let', 'var', 'const'])} v${locals.length} = ${text};`);
    return `v${locals.length - 1}`;
  }
  const values = (count) => Array.from({ length: count }, () => value()).join(', ');
  const type = () => pick(TYPES);
  function builtin() {
    const name = pick(BUILTINS);
    const { params, scalars: allowed } = pick(SIGNATURES.get(name));
    if (chance(odd)) return `${name}(${values(chance(0.7) ? params.length : below(5))})`;
    if (allowed.length > 0 && chance(0.8)) usual.scalar = pick(allowed);
    const sizes = { N: 2 + below(3), C: 2 + below(2), R: 2 + below(2) };
    const args = params.map(({ text, scalar }) => {
      if (text.startsWith('ptr')) return `&${pick(chance(0.5) ? PLACES : ['counter', 'tail.n'])}`;
      const shape = (/^(vec|mat)\w+/.exec(text)?.[0] ?? '').replace(/[NCR]/g, (letter) => sizes[letter]);
      return value(shape, scalar === 'T' ? undefined : scalar in SCALARS ? scalar : pick(['int', 'i32', 'u32']));
    });
    return `${name}(${args.join(', ')})${/frexp|modf/.test(name) ? pick(['', '.fract', '.exp', '.whole']) : ''}`;
  }
  const operation = () => `${value()} ${pick(OPERATORS)} ${value()}`;
  const expression = pick([
    ...[builtin, builtin, builtin, builtin, operation, operation],
    () => `(${operation()}) ${pick(OPERATORS)} (${operation()})`,
    () => `${value(pick(SHAPES), 'float')} * ${value(pick(SHAPES))}`,
    () => `${value()} ${pick(['<<', '>>'])} ${chance(0.2) ? 'o' : value(undefined, pick(['u32', 'int']))}`,
    () => pick(['-', '!', '~', '*', '&', '']) + value(),
    () => `${pick([type(), type(), pick(SHAPES), 'S', 'V'])}(${values(pick([0, 1, 1, 1, 2, 2, 3, 4]))})`,
    () => `bitcast<${type()}>(${value()})`,
    () => value() + pick(['.x', '.zyx', '.ra', '.xg', '.a', `[${value('')}]`, `[${value('', 'int')}]`]),
    () => pick([`add(&${pick(PLACES)}, ${pick(['&a', '&b', 'p', '&s.a'])})`, 'set_own(&own)', `twice(${value()})`]),
  ])();
  const statement = pick([
    ...Array(8).fill(`${constant ? 'const' : 'let'} result = #;`),
    `${pick(['let', 'var', 'const'])} typed: ${pick([type(), 'u32', 'f32'])} = #;`,
    `${pick(PLACES)} ${pick(ASSIGNMENTS)} ${pick(['#', value()])};`,
    pick([
      '#;',
      '_ = #;',
      'if # {}',
      'switch # { case 1, 2u {} default {} }',
      'var t: array<f32, (#)>;',
      'const_assert #;',
    ]),
  ]).replace('#', expression);
  return `enable f16;\nenable subgroups;\n${PRELUDE}
@compute @workgroup_size(1) fn main() {
var a = 1f; var b = 2f; var s: S; let p = &a;
${locals.join(' ')} ${statement}
}`;
}

/** Dawn takes these from the system's C library, which may be off in the last places. */
const INEXACT = /\b(a?(sin|cos|tan)h?|atan2|exp2?|log2?|pow)\(/;
const LAST_PLACE = { f16: 2 ** -10, f32: 2 ** -23, float: 2 ** -52 };

/** Assertions that `path` has this value, to within so many `places`. */
function assertions(path, type, value, places) {
  if (type.kind === 'struct')
    return type.members.flatMap(({ name, type }, i) => assertions(`${path}.${name}`, type, value[i], places));
  if (Array.isArray(value))
    return value.flatMap((part, i) => assertions(`${path}[${i}]`, elementOf(type), part, places));
  if (type.scalar === 'bool' || isInteger(type.scalar)) return [`const_assert ${path} == ${value};`];
  const error = places * LAST_PLACE[type.scalar] * Math.abs(value);
  const wider = type.scalar === 'f16' ? `f32(${path})` : path;
  return [`const_assert abs(${wider} - (${value.toExponential()})) <= ${error.toExponential()};`];
}

/** The program with what `Semantics` finds for its `result` written in, for Dawn to confirm. */
function withClaims(code) {
  const module = parse(code, '').value;
  const result = nodesIn(module, 'variable').find(({ name }) => name === 'result');
  if (!result) return undefined;
  const { type, value } = new Semantics(module).of(result);
  if (type.kind === 'unknown' || (result.keyword === 'const' && value === undefined))
    return code.replace(/}$/, 'const_assert false; // It is not worked out.\n}');
  const claims = value === undefined ? [] : assertions('result', type, value, INEXACT.test(code) ? 2 : 0);
  const scalar = scalarOf(type);
  const text = typeText(scalar ? withScalar(type, concrete(scalar)) : type);
  const pinned = /pointer|__/.test(text) ? '' : `var copy = result; let pinned: ptr<function, ${text}> = &copy;`;
  // A copy of an abstract value may not fit.
  const fits = [value ?? 0].flat(3).every((x) => Math.abs(Number(x)) < 2 ** 31) || scalar === concrete(scalar);
  return code.replace(/}$/, `${claims.join('\n')}\n${fits ? pinned : ''}\n}`);
}

test('Dawn rejects the same combinations, and gives the others the same type and value', async () => {
  const choose = chooser(1);
  const counts = { accepted: 0, rejected: 0, apart: 0 };
  for (let i = 0; i < 3000; i++) {
    const code = combination(choose);
    const { verdict, ours, theirs } = await compare(code);
    expect(Object.keys(counts), `${code}\n${ours?.message ?? theirs}`).toContain(verdict);
    counts[verdict]++;
    const claims = verdict === 'accepted' && withClaims(code);
    if (claims) expect(await errorOfDawn(claims), claims).toBeUndefined();
  }
  expect(Math.min(counts.accepted, counts.rejected)).toBeGreaterThan(500);
});
