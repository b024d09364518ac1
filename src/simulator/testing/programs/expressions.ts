// Random expressions of a given type, each with one result under WGSL's rules. Floats get there by `grid`: every operand
// of float arithmetic is a small multiple of a half, so no sum or product rounds, however it is reassociated or fused.
import { elementOf, lengthOf, scalarOf, typeText, withScalar } from '../../../wgsl/sema/types.ts';
import type { Scalar, Type } from '../../../wgsl/sema/types.ts';
import { BOOL, floatsOf, holds, isFloat, numbersOf, plainType, same, times, U32, vectorOf, widthOf } from './scope.ts';
import type { Helper, Named, Option, Scope } from './scope.ts';

const EDGES = {
  u32: [0, 1, 2, 3, 7, 31, 32, 33, 255, 65535, 65536, 0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff],
  i32: [0, 1, -1, 2, -2, 5, -7, 31, 32, -128, 46341, 0x7fffffff, -0x7fffffff, -0x80000000],
};
const UNARY_BITS = 'abs countLeadingZeros countTrailingZeros countOneBits firstLeadingBit firstTrailingBit reverseBits';
const UNARY_FLOATS = 'abs ceil floor fract round saturate sign trunc';

export function literal({ program: { dice } }: Scope, scalar: Scalar): string {
  if (scalar === 'bool') return String(dice.oneIn(2));
  if (scalar === 'u32') return `${dice.oneIn(3) ? dice.between(0, 0xffffffff) : dice.pick(EDGES.u32)}u`;
  if (scalar === 'i32') return `i32(${dice.oneIn(3) ? dice.between(-1e9, 1e9) : dice.pick(EDGES.i32)})`;
  return `(${dice.between(-16, 16) / 4}${scalar === 'f16' ? 'h' : 'f'})`;
}

/** The nearest multiple of a half below a float, from -2 to 2. */
export function onGrid(text: string, type: Type): string {
  if (type.kind === 'matrix') return `grid_${type.columns}x${type.rows}_${type.scalar}(${text})`;
  return `(floor(clamp(${text}, ${typeText(type)}(-2), ${typeText(type)}(2)) * 2) * 0.5)`;
}

/** Any value of the type is safe in arithmetic. */
export function operand(scope: Scope, type: Type, depth: number): string {
  const text = expression(scope, type, depth);
  return isFloat(scalarOf(type)) ? onGrid(text, type) : text;
}

/** Integers that are no constant, since a constant may not be a zero divisor or overflow in a shift. */
export function atRunTime(scope: Scope, type: Type, depth: number): string {
  return `(${expression(scope, type, depth)} + ${scalarOf(type)}(zero))`;
}

/** In bounds. Below depth 0 it is the same each time that it is evaluated. */
function index(scope: Scope, length: number, depth: number): string {
  const { dice } = scope.program;
  return dice.choose([
    [3, () => String(dice.between(0, length - 1))],
    [1, () => `me % ${length}`],
    [depth > 0 && 2, () => `${expression(scope, U32, depth - 1)} % ${length}`],
    [depth > 0 && 1, () => `clamp(${expression(scope, vectorOf(1, 'i32'), depth - 1)}, 0, ${length - 1})`],
  ]);
}

/** One step into a composite: to a member that passes `test`, or to an element. */
export function stepInto(scope: Scope, from: Named, depth: number, test?: (member: Type) => boolean): Named {
  const { dice } = scope.program;
  const { type } = from;
  // A pointer to a composite needs no `*` before a member or an index.
  const text = dice.oneIn(2) ? from.text.replace(/^\(\*(\w+)\)$/, '$1') : from.text;
  if (type.kind === 'struct') {
    const member = dice.pick(type.members.filter((one) => test?.(one.type) ?? true));
    return { ...from, text: `${text}.${member.name}`, type: member.type };
  }
  const named = type.kind === 'vector' && dice.oneIn(2);
  const step = named ? `.${swizzle(scope, type.size, 1)}` : `[${index(scope, lengthOf(type)!, depth)}]`;
  return { ...from, text: text + step, type: elementOf(type) };
}

function partOf(scope: Scope, from: Named, type: Type, depth: number): Named {
  if (same(from.type, type)) return from;
  const next = stepInto(scope, from, depth, (member) => holds(member, type));
  return partOf(scope, next, type, depth);
}

function swizzle({ program: { dice } }: Scope, from: number, count: number): string {
  const letters = [...dice.pick(['xyzw', 'xyzw', 'rgba']).slice(0, from)];
  return times(count, () => dice.pick(letters)).join('');
}

/** Like `holds`, but a vector's component has no address. */
function addressable(whole: Type, part: Type): boolean {
  if (same(whole, part)) return true;
  if (whole.kind === 'struct') return whole.members.some(({ type }) => addressable(type, part));
  return (whole.kind === 'array' || whole.kind === 'matrix') && addressable(elementOf(whole), part);
}

/** The variable that each pointer parameter would get; undefined where the scope has none for one. */
function targetsFor({ names }: Scope, { parameters }: Helper): (Named | undefined)[] | undefined {
  const roots = new Set<string>();
  const targets = parameters.map(({ type, space }) => {
    const fits = (one: Named): boolean => one.space === space && !one.global && addressable(one.type, type);
    const target = space && names.findLast((one) => fits(one) && !roots.has(one.root));
    if (target) roots.add(target.root);
    return target;
  });
  return parameters.every(({ space }, i) => !space || targets[i]) ? targets : undefined;
}

export function callable(scope: Scope, test: (helper: Helper) => boolean): Helper[] {
  return scope.left.calls > 0 ? scope.program.helpers.filter((one) => test(one) && targetsFor(scope, one)) : [];
}

export function call(scope: Scope, helper: Helper, depth: number): string {
  scope.left.calls--;
  const args = targetsFor(scope, helper)!.map((target, i) => {
    const { type } = helper.parameters[i]!;
    if (!target) return expression(scope, type, depth);
    while (!same(target.type, type)) target = stepInto(scope, target, depth, (member) => addressable(member, type));
    return `&${target.text}`;
  });
  return `${helper.name}(${args.join(', ')})`;
}

function construct(scope: Scope, type: Type, depth: number): string {
  const { dice } = scope.program;
  const of = (types: Type[]): string =>
    `${typeText(type)}(${types.map((one) => expression(scope, one, depth)).join(', ')})`;
  if (type.kind === 'scalar') return literal(scope, type.scalar);
  if (type.kind === 'struct') return of(type.members.map((member) => member.type));
  const whole = times(lengthOf(type)!, () => elementOf(type));
  if (type.kind === 'matrix' && type.columns * type.rows <= 6 && dice.oneIn(2))
    return of(times(type.columns * type.rows, () => vectorOf(1, type.scalar)));
  if (type.kind !== 'vector') return of(whole);
  const first = dice.between(1, type.size - 1);
  return of(dice.pick([whole, whole.slice(0, 1), [first, type.size - first].map((n) => vectorOf(n, type.scalar))]));
}

function booleans(scope: Scope, type: Type, depth: number): Option<string>[] {
  const { program } = scope;
  const { dice } = program;
  const of = (one = type): string => expression(scope, one, depth);
  const numbers = withScalar(type, dice.pick(numbersOf(program)));
  const single = type.kind === 'scalar';
  return [
    [6, () => `(${of(numbers)} ${dice.pick(['<', '<=', '>', '>=', '==', '!='])} ${of(numbers)})`],
    [1, () => `(!${of()})`],
    [2, () => `(${of()} ${dice.pick(['&', '|', '==', '!='])} ${of()})`],
    [single && 4, () => `(${of()} ${dice.pick(['&&', '||'])} ${of()})`],
    [single && 3, () => `((${of(U32)} & ${2 ** dice.between(0, 4)}) == 0)`],
    [single && 1, () => `${dice.pick(['all', 'any'])}(${of(plainType(program, ['bool']))})`],
    [single && program.subgroups && 1, () => `${dice.pick(['subgroupAll', 'subgroupAny'])}(${of()})`],
    [single && program.subgroups && 1, () => 'subgroupElect()'],
  ];
}

function integers(scope: Scope, type: Type, depth: number): Option<string>[] {
  const { program } = scope;
  const { dice } = program;
  const scalar = scalarOf(type)!;
  const of = (one = type): string => expression(scope, one, depth);
  const late = (one = type): string => atRunTime(scope, one, depth);
  const orScalar = (): Type => (dice.oneIn(4) ? vectorOf(1, scalar) : type);
  const other = withScalar(type, scalar === 'u32' ? 'i32' : 'u32');
  const field = (): string => `${late(U32)} % 40, ${late(U32)} % 40`;
  const letter = scalar === 'u32' ? 'U' : 'I';
  const single = type.kind === 'scalar';
  const word = same(type, U32);
  const pair = vectorOf(dice.between(2, 4), scalar);
  const floats = withScalar(type, 'f32');
  const [bytes, packed] = dice.pick([['U8', 'u32'] as const, ['I8', 'i32'] as const]);
  return [
    [6, () => `(${of()} ${dice.pick(['+', '-', '*'])} ${of(orScalar())})`],
    [2, () => `(${dice.between(0, 99)} ${dice.pick(['+', '-', '*'])} ${of()})`],
    [3, () => `(${of(orScalar())} ${dice.pick(['/', '%'])} ${late()})`],
    [1, () => `(${of()} ${dice.pick(['/', '%'])} ${dice.between(1, 17)})`],
    [3, () => `(${of()} ${dice.pick(['&', '|', '^'])} ${of()})`],
    [2, () => `(${late()} ${dice.pick(['<<', '>>'])} ${late(withScalar(type, 'u32'))})`],
    [single && 1, () => `(${late()} ${dice.pick(['<<', '>>'])} ${dice.between(0, 31)})`],
    [1, () => `(${scalar === 'i32' && dice.oneIn(2) ? '-' : '~'}${of()})`],
    [3, () => `${dice.pick([...UNARY_BITS.split(' '), scalar === 'i32' ? 'sign' : 'abs'])}(${of()})`],
    [1, () => `${dice.pick(['min', 'max'])}(${of()}, ${of()})`],
    [1, () => `clamp(${of()}, ${late()}, ${late()})`],
    [1, () => (dice.oneIn(2) ? `extractBits(${of()}, ${field()})` : `insertBits(${of()}, ${of()}, ${field()})`)],
    [2, () => `bitcast<${typeText(type)}>(${of(other)})`],
    // The sign of a zero is open, so this float is never one.
    [1, () => `bitcast<${typeText(type)}>(${operand(scope, floats, depth)} + 0.25)`],
    [single && program.f16 && 1, () => `bitcast<${scalar}>(${operand(scope, vectorOf(2, 'f16'), depth)} + 0.25)`],
    [single && 1, () => `dot(${of(pair)}, ${of(pair)})`],
    [single && 1, () => `dot4${letter}8Packed(${of(U32)}, ${of(U32)})`],
    [word && 1, () => `pack4x${bytes}${dice.pick(['', 'Clamp'])}(${of(vectorOf(4, packed))})`],
    [word && 1, () => `pack2x16float(${operand(scope, vectorOf(2, 'f32'), depth)} + 0.25)`],
    [word && 1, () => `arrayLength(&${dice.pick(['out', 'input.rest'])})`],
    [word && 4, () => `note(${of()})`],
    [widthOf(type) === 4 && 2, () => `unpack4x${letter}8(${of(U32)})`],
    [single && 2, () => atomic(scope, scalar, depth)],
    [same(type, vectorOf(4, 'u32')) && program.subgroups && 6, () => `subgroupBallot(${of(BOOL)})`],
  ];
}

/** On an atomic that only this thread uses, so its old value is defined. */
function atomic(scope: Scope, scalar: Scalar, depth: number): string {
  const { dice } = scope.program;
  const at = `&${scalar === 'u32' ? 'tally.own[me]' : 'counts[lane]'}`;
  const value = (): string => expression(scope, vectorOf(1, scalar), depth);
  const name = dice.pick(['Load', 'Add', 'Sub', 'Max', 'Min', 'And', 'Or', 'Xor', 'Exchange', 'CompareExchangeWeak']);
  if (name === 'Load') return `atomicLoad(${at})`;
  if (name !== 'CompareExchangeWeak') return `atomic${name}(${at}, ${value()})`;
  return `atomic${name}(${at}, ${dice.oneIn(2) ? `atomicLoad(${at})` : value()}, ${value()}).old_value`;
}

function floats(scope: Scope, type: Type, depth: number): Option<string>[] {
  const { dice } = scope.program;
  const scalar = scalarOf(type)!;
  const of = (one = type): string => operand(scope, one, depth);
  const size = widthOf(type);
  const inner = dice.between(2, 4);
  const pair = vectorOf(inner, scalar);
  const matrix = (columns: number, rows: number): Type => ({ kind: 'matrix', scalar, columns, rows });
  const exponent = (): string => `${expression(scope, withScalar(type, 'i32'), depth)} % 4`;
  return [
    [6, () => `(${of()} ${dice.pick(['+', '-', '*'])} ${of(dice.oneIn(4) ? vectorOf(1, scalar) : type)})`],
    [1, () => `(${dice.pick(['3', '0.25', '-1.5'])} ${dice.pick(['+', '-', '*'])} ${of()})`],
    [1, () => `(-${expression(scope, type, depth)})`],
    [3, () => `${dice.pick(UNARY_FLOATS.split(' '))}(${of()} * 1.25)`],
    [2, () => `${dice.pick(['min', 'max', 'step'])}(${of()}, ${of()})`],
    [2, () => `${dice.pick(['fma', 'mix'])}(${of()}, ${of()}, ${of()})`],
    [1, () => `ldexp(${of()}, ${exponent()})`],
    [1, () => `modf(${of()} * 1.25).${dice.pick(['fract', 'whole'])}`],
    [1, () => `frexp(${of()} + 0.25).fract`],
    [scalar === 'f32' && 1, () => `quantizeToF16(${of()})`],
    [size === 1 && 2, () => `dot(${of(pair)}, ${of(pair)})`],
    [size === 1 && scalar === 'f32' && 1, () => `determinant(${of(matrix(inner, inner))})`],
    [size === 3 && 2, () => `cross(${of()}, ${of()})`],
    [size > 1 && 1, () => `reflect(${of()}, ${of()})`],
    [size > 1 && 1, () => `faceForward(${of()}, ${of()}, ${of()})`],
    [size > 1 && 2, () => `(${of(matrix(inner, size))} * ${of(pair)})`],
    [size > 1 && 2, () => `(${of(pair)} * ${of(matrix(size, inner))})`],
  ];
}

function matrices(scope: Scope, type: Type & { kind: 'matrix' }, depth: number): Option<string>[] {
  const { dice } = scope.program;
  const of = (one: Type = type): string => operand(scope, one, depth);
  const inner = dice.between(2, 4);
  const factor = vectorOf(1, type.scalar);
  return [
    [2, () => `(${of()} ${dice.pick(['+', '-'])} ${of()})`],
    [2, () => (dice.oneIn(2) ? `(${of()} * ${of(factor)})` : `(${of(factor)} * ${of()})`)],
    [2, () => `(${of({ ...type, columns: inner })} * ${of({ ...type, rows: inner })})`],
    [2, () => `transpose(${expression(scope, { ...type, columns: type.rows, rows: type.columns }, depth)})`],
    [1, () => `${typeText(type)}(${of({ ...type, scalar: dice.pick(floatsOf(scope.program)) })})`],
  ];
}

function conversion(scope: Scope, type: Type, depth: number): string {
  const { program } = scope;
  const from = program.dice.pick<Scalar>(['bool', ...numbersOf(program)]);
  const text = operand(scope, withScalar(type, from), depth);
  // A large integer may round either way.
  const rounds = isFloat(scalarOf(type)) && (from === 'u32' || from === 'i32');
  return `${typeText(type)}(${rounds ? `${text} % 9` : text})`;
}

/** What it gives does not depend on any thread that is not active. */
function acrossSubgroup(scope: Scope, type: Type, depth: number): string {
  const names = ['Add', 'ExclusiveAdd', 'InclusiveAdd', 'Min', 'Max', 'BroadcastFirst'];
  if (!isFloat(scalarOf(type))) names.push('Mul', 'ExclusiveMul', 'InclusiveMul', 'And', 'Or', 'Xor');
  return `subgroup${scope.program.dice.pick(names)}(${operand(scope, type, depth)})`;
}

function operations(scope: Scope, type: Type, depth: number): Option<string>[] {
  if (type.kind === 'matrix') return matrices(scope, type, depth);
  if (type.kind !== 'scalar' && type.kind !== 'vector') return [];
  const { dice, subgroups } = scope.program;
  const of = (one: Type = type): string => expression(scope, one, depth);
  const source = vectorOf(dice.between(2, 4), type.scalar);
  const own = type.scalar === 'bool' ? booleans : isFloat(type.scalar) ? floats : integers;
  return [
    ...own(scope, type, depth),
    [3, () => conversion(scope, type, depth)],
    [1, () => `select(${typeText(type)}(), ${of()}, (me & 1) == 0)`],
    [2, () => `select(${of()}, ${of()}, ${of(dice.oneIn(2) ? BOOL : withScalar(type, 'bool'))})`],
    [2, () => `${of(source)}.${swizzle(scope, widthOf(source), widthOf(type))}`],
    [subgroups && type.scalar !== 'bool' && 5, () => acrossSubgroup(scope, type, depth)],
  ];
}

/** The text can be an operand as it is. */
export function expression(scope: Scope, type: Type, depth: number): string {
  const { dice, composites } = scope.program;
  const names = scope.names.filter((one) => holds(one.type, type));
  // The later a name, the likelier, so that values are used again.
  const named = (): Named => dice.pick(dice.oneIn(2) ? names.slice(-3) : names);
  const leaves: Option<string>[] = [
    [names.length > 0 && 6, () => partOf(scope, named(), type, depth).text],
    [2, () => construct(scope, type, depth - 1)],
  ];
  if (depth <= 0) return dice.choose(leaves);
  const helpers = callable(scope, ({ result, uniform }) => !uniform && !!result && holds(result, type));
  const wholes = composites.filter((one) => holds(one, type) && !same(one, type));
  const within = (text: string, whole: Type): string =>
    partOf(scope, { text, type: whole, root: '' }, type, depth).text;
  const called = (helper: Helper): string => within(call(scope, helper, depth - 1), helper.result!);
  const made = (whole: Type): string => within(expression(scope, whole, depth - 1), whole);
  return dice.choose([
    ...leaves,
    ...operations(scope, type, depth - 1),
    [helpers.length > 0 && 10, () => called(dice.pick(helpers))],
    [wholes.length > 0 && 1, () => made(dice.pick(wholes))],
  ]);
}
