// Seeded random compute shaders, each with exactly one result under WGSL's rules, as Csmith makes them for C. What a
// thread computes ends up in its own elements of the buffers, or in a hash that also records the order of side effects.
import { startOf } from '../../../base/diagnostic.ts';
import { alignOf, elementOf, roundUp, sizeOf, typeText, type Type } from '../../../wgsl/sema/types.ts';
import { inOrder, type Job } from '../job.ts';
import { expression, onGrid } from './expressions.ts';
import { anyType, Dice, matrixType, numbersOf, plainType, times, U32, vectorOf } from './scope.ts';
import type { Features, Helper, Named, Parameter, Program, Scope, Space } from './scope.ts';
import { block, declare, disguise, observe } from './statements.ts';

const GROUPS = 2;
/** Each has whole subgroups of 4 or 8, and the first few have one axis. */
const SIZES = [[8], [16], [8, 2], [2, 2, 2]];
const STATEMENTS = { main: 10, helper: 4 };
const SHARED = ['Add', 'Min', 'Max', 'And', 'Or', 'Xor'];

/** Adds a struct that may lie in a buffer to the program's composites, and gives its declaration. */
function struct(program: Program): string {
  const { dice, composites, fresh } = program;
  const name = fresh('S');
  const made: Type & { kind: 'struct' } = { kind: 'struct', name, members: [], size: 0, align: 1 };
  const lines = times(dice.between(1, 4), (i) => {
    const small = composites.filter((one) => sizeOf(one) <= 64);
    const type = small.length > 0 && dice.oneIn(3) ? dice.pick(small) : plainType(program, numbersOf(program));
    const align = dice.oneIn(6) ? alignOf(type) * dice.pick([2, 4]) : 0;
    const size = dice.oneIn(6) ? sizeOf(type) + 4 * dice.between(1, 3) : 0;
    const offset = roundUp(made.size, align || alignOf(type));
    made.members.push({ name: `m${i}`, type, offset, span: startOf('') });
    made.size = offset + (size || sizeOf(type));
    made.align = Math.max(made.align, align || alignOf(type));
    return `${align ? `@align(${align}) ` : ''}${size ? `@size(${size}) ` : ''}m${i}: ${typeText(type)}`;
  });
  composites.push({ ...made, size: roundUp(made.size, made.align) });
  return `struct ${name} { ${lines.join(', ')} }`;
}

function declareTypes(program: Program): string[] {
  const { dice, composites } = program;
  const array = (element: Type): Type => ({ kind: 'array', element, count: dice.between(1, 3) });
  composites.push(matrixType(program), array(plainType(program, numbersOf(program))));
  const first = struct(program);
  composites.push(array(dice.pick(composites.filter((one) => sizeOf(one) <= 64))));
  return [first, struct(program)];
}

/** A function for each matrix type that `onGrid` has met in the text. */
function matrixGrids(text: string): string[] {
  return [...new Set(text.match(/grid_\dx\d_f\d\d/g))].map((name) => {
    const [columns, rows] = [Number(name[5]), Number(name[7])];
    const type: Type = { kind: 'matrix', columns, rows, scalar: name.endsWith('16') ? 'f16' : 'f32' };
    const each = times(columns, (i) => onGrid(`m[${i}]`, elementOf(type)));
    return `fn ${name}(m: ${typeText(type)}) -> ${typeText(type)} { return ${typeText(type)}(${each.join(', ')}); }`;
  });
}

/** `targets` are what `main` has for pointers outside the function space. */
function helper(program: Program, globals: Named[], targets: Named[]): string[] {
  const { dice, fresh } = program;
  const parameters = times(dice.between(0, 3), (): Parameter => {
    const { type, space } = dice.pick(targets);
    return dice.choose<Parameter>([
      [3, () => ({ type: anyType(program) })],
      [2, () => ({ type: anyType(program), space: 'function' })],
      [1, () => ({ type, space })],
    ]);
  });
  const result = dice.oneIn(5) ? null : dice.oneIn(2) ? U32 : anyType(program);
  const made: Helper = { name: fresh('f'), parameters, result, uniform: dice.oneIn(4) };
  const names = parameters.map(({ type, space }, i) => ({
    text: space ? `(*a${i})` : `a${i}`,
    type,
    space,
    root: `a${i}`,
  }));
  const left = { statements: STATEMENTS.helper, calls: 1 };
  const { uniform } = made;
  const scope = {
    program,
    names: [...globals, ...names],
    left,
    uniform,
    result: uniform ? undefined : result,
    loops: 1,
  };
  const declared = parameters.map(({ type, space }, i) => {
    const text = typeText(type);
    return `a${i}: ${space ? `ptr<${space}, ${text}${space === 'storage' ? ', read_write' : ''}>` : text}`;
  });
  const body = [...names.map((one) => observe(scope, one)), ...block(scope, STATEMENTS.helper)];
  if (result) body.push(`return ${expression(scope, result, 2)};`);
  program.helpers.push(made);
  const head = `fn ${made.name}(${declared.join(', ')})${result ? ` -> ${typeText(result)}` : ''}`;
  return [`${head} {`, ...body.map((line) => `  ${line}`), '}'];
}

function entryPoint(program: Program, names: Named[], size: number[]): string[] {
  const { lanes, subgroups, helpers } = program;
  const scope: Scope = { program, names, left: { statements: STATEMENTS.main, calls: 3 }, uniform: true, loops: 0 };
  const pointed = helpers.flatMap(({ parameters }) => parameters.filter(({ space }) => space === 'function'));
  const builtins = ['local_invocation_index) index: u32', 'global_invocation_id) id: vec3u', 'workgroup_id) at: vec3u'];
  if (subgroups) builtins.push('subgroup_invocation_id) member: u32', 'subgroup_size) members: u32');
  names.push({ text: 'id', type: vectorOf(3, 'u32'), root: 'id' });
  const body = [
    `lane = index; me = at.x * ${lanes} + index;${subgroups ? ' place = member; width = members;' : ''}`,
    ...names.filter(({ space }) => space === 'private').map((one) => disguise(scope, one)),
    ...pointed.flatMap(({ type }) => declare(scope, 'var', type, expression(scope, type, 1))),
    ...block(scope, STATEMENTS.main),
  ];
  const ending = names.filter(({ space }) => space && space !== 'storage').map((one) => observe(scope, one));
  return [
    `@compute @workgroup_size(${size.join(', ')})`,
    `fn main(${builtins.map((one) => `@builtin(${one}`).join(', ')}) {`,
    ...[...body, ...ending, 'hashes[me] = hash + u32(atomicLoad(&counts[lane]));'].map((line) => `  ${line}`),
    '}',
  ];
}

/** Each word is an f32 from 1/8 to 8 in size, and two f16 of like size, so any layout finds normal numbers in it. */
function words(dice: Dice, bytes: number): Uint32Array {
  const half = (least: number, most: number): number => dice.between(least, most) | (dice.between(0, 1) << 15);
  return Uint32Array.from(
    { length: roundUp(bytes, 16) / 4 },
    () => (half(0x3e00, 0x40ff) << 16) | half(0x3400, 0x43ff),
  );
}

/** It uses those of the features that `allowed` has, some of the time. */
export function randomProgram(seed: number, allowed: Features): Job {
  const dice = new Dice(seed);
  const [f16, subgroups] = [dice.oneIn(2) && allowed.f16, dice.oneIn(3) && allowed.subgroups];
  const size = dice.pick(subgroups ? SIZES.slice(0, 2) : SIZES);
  const lanes = size.reduce((product, extent) => product * extent);
  const threads = GROUPS * lanes;
  let count = 0;
  const fresh = (prefix: string): string => `${prefix}${count++}`;
  const program: Program = { dice, f16, subgroups, lanes, composites: [], helpers: [], fresh };
  const structs = declareTypes(program);
  const stored = (): Type => (dice.oneIn(5) ? plainType(program, numbersOf(program)) : dice.pick(program.composites));
  const variable = (text: string, type: Type, space?: Space): Named => ({
    text,
    type,
    space,
    root: text.match(/\w+/)![0],
  });
  const out = variable('out[me]', program.composites.at(-1)!, 'storage');
  const tile = variable('tile[lane]', anyType(program), 'workgroup');
  const own = variable('own', anyType(program), 'private');
  const head = variable('input.head', stored());
  const rest = variable('input.rest[me]', stored());
  const settings = variable('settings', plainType(program, numbersOf(program)));
  const counters = [variable('me', U32), variable('hash', U32)];
  const globals = [settings, head, rest, ...counters, out, tile, own].map((one) => ({ ...one, global: true }));
  const aside = variable('aside[me]', stored(), 'storage');
  const spare = variable('spare[lane]', anyType(program), 'workgroup');
  const mine = variable('mine', anyType(program), 'private');
  const targets = [aside, spare, mine];
  const functions = [
    ...times(dice.between(1, 3), () => helper(program, globals, targets)).flat(),
    ...entryPoint(program, [...globals, ...targets], size),
  ].join('\n');
  const code = [
    ...(f16 ? ['enable f16;'] : []),
    ...(subgroups ? ['enable subgroups;', 'diagnostic(off, subgroup_uniformity);'] : []),
    ...structs,
    `struct Input { head: ${typeText(head.type)}, rest: array<${typeText(rest.type)}> }`,
    `struct Tally { ${SHARED.map((name) => `all${name}: atomic<i32>`).join(', ')}, own: array<atomic<u32>> }`,
    '@group(0) @binding(0) var<storage, read_write> hashes: array<u32>;',
    `@group(0) @binding(1) var<storage, read_write> out: array<${typeText(out.type)}>;`,
    `@group(0) @binding(2) var<storage, read_write> aside: array<${typeText(aside.type)}>;`,
    '@group(0) @binding(3) var<storage, read_write> tally: Tally;',
    '@group(0) @binding(4) var<storage> input: Input;',
    `@group(0) @binding(5) var<uniform> settings: ${typeText(settings.type)};`,
    '@group(0) @binding(6) var<uniform> zero: u32;',
    ...[tile, spare].map(({ root, type }) => `var<workgroup> ${root}: array<${typeText(type)}, ${lanes}>;`),
    `var<workgroup> counts: array<atomic<i32>, ${lanes}>;`,
    'var<workgroup> total: atomic<u32>;',
    ...[own, mine].map(({ root, type }) => `var<private> ${root}: ${typeText(type)};`),
    ...['me', 'lane', 'place', 'width'].map((name) => `var<private> ${name}: u32;`),
    `var<private> hash = ${seed}u;`,
    'fn note(x: u32) -> u32 { hash = hash * 33 + x; return x; }',
    ...matrixGrids(functions),
    functions,
  ].join('\n');
  const each = (type: Type): number => sizeOf({ kind: 'array', element: type, count: threads + 1 });
  const sizes = [4 * threads, each(out.type), each(aside.type), 4 * (SHARED.length + threads)];
  sizes.push(2 * sizeOf(head.type) + 64 + each(rest.type), 16);
  const buffers = inOrder(...sizes.map((bytes) => words(dice, bytes)), new Uint32Array(4));
  return { code, workgroups: [GROUPS, 1, 1], buffers };
}
