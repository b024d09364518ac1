// Which operand each storage variable and each texture stands for.
import { fail } from '../../base/outcome.ts';
import { bufferNamed, type Environment } from '../environment.ts';
import { isWritable, slotOf, slotSupply, spaceOf, variablesIn } from '../sema/resources.ts';
import { nameSupply, reachable } from '../sema/scope.ts';
import { Semantics } from '../sema/semantics.ts';
import { isHandle, typeText } from '../sema/types.ts';
import type { Fn, Module, Variable } from '../syntax/ast.ts';
import { quote } from '../syntax/parser.ts';
import { takesValues } from './filled.ts';
import { providedUses } from './generate.ts';
import { rename } from './rename.ts';

/** WebGPU's default `maxBindGroups` and `maxBindingsPerBindGroup`. */
const GROUPS = 4;
const BINDINGS = 1000;

/** Matches the variables that `whole` declares: by `bind`, then by name, then in order. */
export function matchStorage(whole: Module, isolated: Module, environment: Environment): Map<string, number> {
  const semantics = new Semantics(whole);
  const textures = variablesIn(whole.declarations, 'handle').filter((one) => semantics.type(one).kind === 'texture');
  const stored = variablesIn(whole.declarations, 'storage');
  const matching = { whole, isolated, environment, semantics };
  return new Map([...matchKind(stored, false, matching), ...matchKind(textures, true, matching)]);
}

/** In order, a texture takes only a texture, and a storage variable only a buffer. */
function matchKind(
  variables: Variable[],
  areTextures: boolean,
  {
    whole,
    isolated,
    environment,
    semantics,
  }: { whole: Module; isolated: Module; environment: Environment; semantics: Semantics },
): Map<string, number> {
  const matched = new Map<string, number>();
  const others: Variable[] = [];
  for (const variable of variables) {
    const index = bufferNamed(variable.name, environment);
    const bound = environment.bound.get(variable.name);
    if (index !== undefined) matched.set(variable.name, index);
    else if (bound && areTextures)
      fail('binding', `\`${variable.name}\` is a texture, so bind it to an operand.`, bound.span);
    else if (!bound || !isWritable(variable)) others.push(variable);
    else fail('binding', `\`${variable.name}\` is writable, so bind it to an operand or make it \`read\`.`, bound.span);
  }
  if (others.length === 0) return matched;

  const generatedIn = (module: Module): (number | undefined)[] =>
    providedUses(module, environment).map((use) => bufferNamed(use.name.name, environment));
  const without = (indices: number[], taken: (number | undefined)[]): number[] =>
    indices.filter((index) => !taken.includes(index));
  const alike = environment.buffers.flatMap(({ texture }, index) => (Boolean(texture) === areTextures ? index : []));
  const left = without(alike, [...matched.values(), ...generatedIn(isolated)]);
  const scarce = others.length > left.length;
  const unnamed = others.filter(
    (variable) => areTextures || !takesValues(variable, semantics.type(variable), environment, scarce),
  );
  // An operand that only another entry point uses by name is taken too, unless that leaves too few.
  const spare = without(left, generatedIn(whole));
  const rank = (variable: Variable): number => {
    const slot = slotOf(variable, semantics);
    return slot ? slot.group * 2 ** 32 + slot.binding : Number.MAX_VALUE;
  };
  unnamed.sort((a, b) => rank(a) - rank(b));
  (spare.length >= unnamed.length ? spare : left)
    .slice(0, unnamed.length)
    .forEach((index, i) => matched.set(unnamed[i]!.name, index));
  return matched;
}

/** WebGPU lets a buffer that is written be bound only once, so its variables become one. Updates `buffers`. */
export function mergeAliases(module: Module, entry: Fn, buffers: Map<string, number>): Module {
  const semantics = new Semantics(module);
  const fresh = nameSupply(module);
  const used = variablesIn(reachable(module, [entry]), 'storage');
  const names = new Map<string, string>();
  const replaced = new Map<unknown, Variable[]>();
  for (const index of new Set(buffers.values())) {
    const group = used.filter((variable) => buffers.get(variable.name) === index);
    const kept = group.findLast(isWritable);
    if (!kept || group.length === 1) continue;
    const odd = group.find((other) => typeText(semantics.type(other)) !== typeText(semantics.type(kept)));
    if (odd) {
      fail('binding', `\`${odd.name}\` and \`${kept.name}\` are one buffer, so they need one type.`, odd.span);
    }
    const name = fresh(group.map((variable) => variable.name).join('_'));
    buffers.set(name, index);
    for (const variable of group) {
      names.set(variable.name, name);
      replaced.set(variable, variable === kept ? [kept] : []);
    }
  }
  if (names.size === 0) return module;
  const renamed = rename(module, names);
  const declarations = renamed.declarations.filter((_, i) => replaced.get(module.declarations[i])?.length !== 0);
  return { ...renamed, declarations };
}

/** Numbers each buffer that has no group and binding, or one that WebGPU does not promise. The rest keep theirs. */
export function numberBindings(module: Module): Module {
  const semantics = new Semantics(module);
  const free = slotSupply(module, semantics);
  const buffers = new Set(variablesIn(module.declarations, 'storage', 'uniform', 'handle'));
  const declarations = module.declarations.map((one) => {
    if (one.kind !== 'variable' || !buffers.has(one)) return one;
    if (spaceOf(one) === 'handle' && !isHandle(semantics.type(one))) return one;
    const slot = slotOf(one, semantics);
    if (slot ? slot.group < GROUPS && slot.binding < BINDINGS : one.attributes.length > 0) return one;
    const { group, binding } = free();
    const [numbered] = quote.declarations(`@group(${group}) @binding(${binding}) var it: u32;`, one.span);
    const others = one.attributes.filter(({ name }) => name !== 'group' && name !== 'binding');
    return { ...one, attributes: [...(numbered as Variable).attributes, ...others] };
  });
  return { ...module, declarations };
}
