// Random statements. Every loop ends, no two threads race, and each variable goes into the thread's hash as its block ends.
import { scalarOf, typeText, withScalar, type Type } from '../../../wgsl/sema/types.ts';
import { atRunTime, call, callable, expression, literal, onGrid, operand, stepInto } from './expressions.ts';
import { anyType, BOOL, isFloat, numbersOf, plainType, times, U32, vectorOf, widthOf } from './scope.ts';
import type { Named, Option, Scope } from './scope.ts';

const DEPTH = 2;
const MAX_LOOPS = 2;

const isPlain = ({ kind }: Type): boolean => kind === 'scalar' || kind === 'vector';
const braced = (head: string, body: string[]): string[] => [`${head} {`, ...body.map((line) => `  ${line}`), '}'];
const inner = (scope: Scope, changes: Partial<Scope> = {}): Scope => ({
  ...scope,
  names: [...scope.names],
  ...changes,
});
const test = (scope: Scope): string => expression(scope, BOOL, DEPTH);

/** Where threads may part. Out of uniform flow there is no jump, or a later barrier would not be uniform. */
const divergent = (scope: Scope, changes: Partial<Scope> = {}): Scope => inner(scope, { uniform: false, ...changes });

/** Mixes one scalar or vector of a value into the hash. */
export function observe(scope: Scope, from: Named): string {
  while (!isPlain(from.type)) from = stepInto(scope, from, 0);
  const { text, type } = from;
  const as = (scalar: 'u32' | 'i32' | 'f32'): string => typeText(withScalar(type, scalar));
  const words = `${as('u32')}(${isFloat(scalarOf(type)) ? `${as('i32')}(${as('f32')}(${text}) * 64)` : text})`;
  const weights = [1, 7, 61, 509].slice(0, widthOf(type));
  return `hash = hash * 31 + ${weights.length > 1 ? `dot(${words}, ${as('u32')}(${weights.join(', ')}))` : words};`;
}

/** A part of a variable. `stable` is for one that is written out more than once. */
function target(scope: Scope, stable: boolean, whole = false): Named {
  const { dice } = scope.program;
  const variables = scope.names.filter(({ space }) => space);
  let place = dice.pick(dice.oneIn(2) ? variables.slice(-3) : variables);
  while (
    place.type.kind !== 'scalar' &&
    !(whole && place.type.kind === 'vector') &&
    !dice.oneIn(isPlain(place.type) ? 2 : 4)
  )
    place = stepInto(scope, place, stable ? 0 : 1);
  return place;
}

/** Sometimes several components of a vector, where it is one. */
function swizzled({ program: { dice } }: Scope, place: Named): Named {
  if (place.type.kind !== 'vector' || dice.oneIn(2)) return place;
  const left = [...'xyzw'.slice(0, place.type.size)];
  const letters = times(dice.between(2, left.length), () => left.splice(dice.between(0, left.length - 1), 1)[0]);
  return { ...place, text: `${place.text}.${letters.join('')}`, type: vectorOf(letters.length, place.type.scalar) };
}

function assignment(scope: Scope): string[] {
  const { text, type } = swizzled(scope, target(scope, false));
  return [`${text} = ${expression(scope, type, DEPTH)};`];
}

function compoundAssignment(scope: Scope): string[] {
  const { dice } = scope.program;
  const stable = dice.oneIn(2);
  const { text, type } = swizzled(scope, target(scope, stable));
  const scalar = scalarOf(type);
  if (isFloat(scalar) && stable && type.kind !== 'array') {
    const op = dice.pick(type.kind === 'matrix' && type.rows !== type.columns ? ['+', '-'] : ['+', '-', '*']);
    return [`${text} = ${onGrid(text, type)};`, `${text} ${op}= ${operand(scope, type, DEPTH)};`];
  }
  if (isFloat(scalar) || !isPlain(type)) return [`${text} = ${expression(scope, type, DEPTH)};`];
  if (scalar === 'bool') return [`${text} ${dice.pick(['&', '|'])}= ${expression(scope, type, DEPTH)};`];
  return dice.choose([
    [4, () => [`${text} ${dice.pick([...'+-*&|^'])}= ${expression(scope, type, DEPTH)};`]],
    [1, () => [`${text} ${dice.pick([...'/%'])}= ${atRunTime(scope, type, DEPTH)};`]],
    [1, () => [`${text} ${dice.pick(['<<', '>>'])}= ${atRunTime(scope, withScalar(type, 'u32'), DEPTH)};`]],
    [type.kind === 'scalar' && 2, () => [`${text}${dice.pick(['++', '--'])};`]],
  ]);
}

export function declare(scope: Scope, keyword: 'let' | 'var' | 'const', type: Type, value: string | null): string[] {
  const { dice, fresh } = scope.program;
  const name = fresh('v');
  scope.names.push({ text: name, type, root: name, space: keyword === 'var' ? 'function' : undefined });
  const typed = value === null || dice.oneIn(3) ? `: ${typeText(type)}` : '';
  return [`${keyword} ${name}${typed}${value === null ? '' : ` = ${value}`};`];
}

/**
 * A store that never happens, after which a compiler cannot tell that the variable is still zero. SwiftShader miscompiles
 * a vector that is made from a component of a known zero: `~vec2(v.x)` gives 0.
 */
export function disguise(scope: Scope, { text, type }: Named): string {
  const others = { ...scope, names: scope.names.filter((one) => one.root === 'input') };
  return `if zero != 0 { ${text} = ${expression(others, type, 0)}; }`;
}

function declaration(scope: Scope): string[] {
  const { dice } = scope.program;
  const type = anyType(scope.program);
  return dice.choose([
    [4, () => declare(scope, 'var', type, expression(scope, type, DEPTH))],
    [3, () => declare(scope, 'let', type, expression(scope, type, DEPTH + Number(isPlain(type))))],
    [type.kind === 'scalar' && 1, () => declare(scope, 'const', type, literal(scope, scalarOf(type)!))],
    // Dawn zeroes a `var` only once in a loop, as wgsl/passes/zero.ts tells.
    [scope.loops === 0 && 1, () => [...declare(scope, 'var', type, null), disguise(scope, scope.names.at(-1)!)]],
  ]);
}

function pointer(scope: Scope): string[] {
  const place = target(scope, false, true);
  const name = scope.program.fresh('p');
  scope.names.push({ ...place, text: `(*${name})` });
  return [`let ${name} = &${place.text};`];
}

function jumps(scope: Scope): Option<string>[] {
  const { result, canBreak = false, canContinue = false } = scope;
  return [
    [canBreak && 2, () => 'break;'],
    [canContinue && 2, () => 'continue;'],
    [result !== undefined && 1, () => (result ? `return ${expression(scope, result, 1)};` : 'return;')],
  ];
}

const canJump = (scope: Scope): boolean => jumps(scope).some(([weight]) => weight);

/** A branch of an `if` or a `switch`. */
function branch(scope: Scope): string[] {
  const { dice } = scope.program;
  const body = block(scope, dice.between(1, 2));
  return canJump(scope) && dice.oneIn(3) ? [...body, dice.choose(jumps(scope))] : body;
}

function ifStatement(scope: Scope): string[] {
  const { dice } = scope.program;
  return [
    ...braced(`if ${test(scope)}`, branch(divergent(scope))),
    ...(dice.oneIn(4) ? braced(`else if ${test(scope)}`, branch(divergent(scope))) : []),
    // One branch goes on, so that what follows can be reached.
    ...(dice.oneIn(2) ? braced('else', block(divergent(scope), 1)) : []),
  ];
}

function switchStatement(scope: Scope): string[] {
  const { dice } = scope.program;
  const value = expression(scope, vectorOf(1, dice.pick(['u32', 'i32'] as const)), DEPTH);
  const selectors = dice.pick([
    ['case 0', 'case 1, 3', 'default'],
    ['case 2, default', 'case 1'],
    ['default', 'case 0, 1, 2'],
    ['case 3', 'default', 'case 0'],
  ]);
  const clauses = selectors.map((head, i) => {
    const within = divergent(scope, { canBreak: true });
    return braced(`${head}:`, i === 0 ? block(within, 1) : branch(within));
  });
  return braced(`switch ${value} % 4`, clauses.flat());
}

function loop(scope: Scope): string[] {
  const { dice, fresh } = scope.program;
  const i = fresh('i');
  const uniform = scope.uniform && dice.oneIn(2);
  const header = inner(scope, { uniform, loops: scope.loops + 1 });
  header.names.push({ text: i, type: U32, root: i });
  const most = uniform || dice.oneIn(2) ? String(dice.between(1, 3)) : `(me + ${dice.between(0, 3)}) % 4`;
  const going = uniform || dice.oneIn(2) ? `${i} < ${most}` : `(${i} < ${most}) && ${test(header)}`;
  const within = inner(header, { canBreak: !uniform, canContinue: !uniform });
  const body = block(within, dice.between(1, 3));
  const continuing = (last: string[]): string[] => {
    const closed = inner(header, { canBreak: false, canContinue: false, result: undefined });
    return braced('continuing', [...block(closed, 1), `${i}++;`, ...last]);
  };
  const start = `var ${i} = 0u;`;
  return dice.choose([
    [3, () => braced(`for (${start} ${going}; ${i}++)`, body)],
    [1, () => [start, ...braced(`while ${going}`, [`${i} += 1;`, ...body])]],
    [1, () => [start, ...braced('loop', [`if !(${going}) { break; }`, ...body, ...continuing([])])]],
    [2, () => [start, ...braced('loop', [...body, ...continuing([`break if !(${going});`])])]],
  ]);
}

/** Reads what another thread has written, between barriers. */
function exchange(scope: Scope): string[] {
  const { dice, lanes } = scope.program;
  const other = `(lane + ${dice.between(1, lanes - 1)}) % ${lanes}`;
  const typeOf = (root: string): Type => scope.names.find((one) => one.root === root)!.type;
  const between = (barrier: string, type: Type, value: string): string[] => [
    `${barrier}Barrier();`,
    ...declare(scope, 'let', type, value),
    `${barrier}Barrier();`,
  ];
  return dice.choose([
    [3, () => between('workgroup', typeOf('tile'), `tile[${other}]`)],
    [2, () => between('storage', typeOf('out'), `out[me - lane + ${other}]`)],
    [2, () => between('workgroup', U32, 'atomicLoad(&total)')],
    [1, () => between('workgroup', vectorOf(1, 'i32'), `atomicLoad(&counts[${other}])`)],
    [2, () => declare(scope, 'let', typeOf('tile'), `workgroupUniformLoad(&tile[${dice.between(0, lanes - 1)}])`)],
  ]);
}

/** Each atomic that threads share has one commutative operation, and nobody uses its old value. */
function accumulate(scope: Scope): string[] {
  const { dice } = scope.program;
  const value = (scalar: 'u32' | 'i32'): string => expression(scope, vectorOf(1, scalar), DEPTH);
  const name = dice.pick(['Add', 'Min', 'Max', 'And', 'Or', 'Xor']);
  return dice.choose([
    [2, () => [`atomic${name}(&tally.all${name}, ${value('i32')});`]],
    [2, () => [`atomic${dice.pick(['Add', 'Sub'])}(&total, ${value('u32')});`]],
    [1, () => [`atomicStore(&counts[lane], ${value('i32')});`]],
  ]);
}

/** These read a chosen thread, which has to be active. */
function shuffle(scope: Scope): string[] {
  const { program } = scope;
  const { dice } = program;
  const type = plainType(program, numbersOf(program));
  const value = expression(scope, type, 1);
  const few = dice.between(0, 3);
  const moved = dice.choose([
    [1, () => `${dice.pick(['subgroupBroadcast', 'quadBroadcast', 'subgroupShuffleXor'])}(${value}, ${few})`],
    [1, () => `subgroupShuffle(${value}, ${expression(scope, U32, 1)} % width)`],
    [1, () => `quadSwap${dice.pick(['X', 'Y', 'Diagonal'])}(${value})`],
    [1, () => `select(${typeText(type)}(), subgroupShuffleUp(${value}, ${few}), place >= ${few})`],
    [1, () => `select(${typeText(type)}(), subgroupShuffleDown(${value}, ${few}), place + ${few} < width)`],
  ]);
  return declare(scope, 'let', type, moved);
}

function statement(scope: Scope): string[] {
  const { uniform, program, left, loops } = scope;
  const { dice } = program;
  const nests = --left.statements > 0;
  const helpers = callable(scope, (helper) => uniform || !helper.uniform);
  const invoke = (): string[] => {
    const helper = dice.pick(helpers);
    const text = call(scope, helper, 1);
    return helper.result && !dice.oneIn(4) ? declare(scope, 'let', helper.result, text) : [`${text};`];
  };
  return dice.choose([
    [6, () => declaration(scope)],
    [5, () => assignment(scope)],
    [6, () => compoundAssignment(scope)],
    [2, () => pointer(scope)],
    [1, () => [`_ = ${expression(scope, anyType(program), DEPTH)};`]],
    [2, () => accumulate(scope)],
    [helpers.length > 0 && 6, invoke],
    [nests && 4, () => ifStatement(scope)],
    [nests && 2, () => switchStatement(scope)],
    [nests && loops < MAX_LOOPS && 5, () => loop(scope)],
    [canJump(scope) && 4, () => [`if ${test(scope)} { ${dice.choose(jumps(scope))} }`]],
    [uniform && 5, () => exchange(scope)],
    [uniform && nests && 1, () => braced('if zero == 0', block(inner(scope), 2))],
    [uniform && program.subgroups && 4, () => shuffle(scope)],
  ]);
}

/** Up to `count` statements, which add their names to `scope`. */
export function block(scope: Scope, count: number): string[] {
  const known = scope.names.length;
  const lines = statement(scope);
  for (let i = 1; i < count && scope.left.statements > 0; i++) lines.push(...statement(scope));
  return [...lines, ...scope.names.slice(known).map((one) => observe(scope, one))];
}
