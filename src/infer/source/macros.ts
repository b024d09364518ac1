// Values for the macros that a shader's host would define. A condition stays off unless the code needs its branch: for a
// name or a member that only that branch declares, for a function's `return`, or to use a buffer.
import type { Outcome } from '../../base/outcome.ts';
import { variablesIn } from '../../wgsl/sema/resources.ts';
import { reachable, scopeOf, type NameUse } from '../../wgsl/sema/scope.ts';
import { Semantics } from '../../wgsl/sema/semantics.ts';
import { handleType } from '../../wgsl/sema/textures.ts';
import { pointee } from '../../wgsl/sema/types.ts';
import type { Member, Module, Name, Node } from '../../wgsl/syntax/ast.ts';
import { attributeOf, holds, nodesIn } from '../../wgsl/syntax/tree.ts';
import { DEBUG_PRINT, isBufferFunction, isTypeWord } from '../../wgsl/syntax/words.ts';
import { isBuiltin } from '../../wgsl/validate/names.ts';
import { guess } from '../guess.ts';
import { withoutComments } from './pasted.ts';

export type Defines = ReadonlyMap<string, string>;

/** A shader under some defines. */
export interface Reading {
  module: Outcome<Module>;
  /** The names that its conditions test and that are not defined, and whether one is compared with a number. */
  open: Map<string, { byValue: boolean }>;
}

const MAX_READINGS = 300;
const DECLARATION = /(?:\b(?:fn|struct|const|let|alias|override|var(?:<[^<>]{0,80}>)?)|#[ \t]*define)\s*\b(\w+)/g;

const isMacroName = (name: string): boolean => /^[A-Z][A-Z\d_]+$/.test(name);
const isKnown = (name: string): boolean =>
  isTypeWord(name) || isBuiltin(name) || isBufferFunction(name) || !!handleType(name) || name === DEBUG_PRINT;

export function usedIn(module: Module): { used: Node[]; free: NameUse[] } {
  const entries = module.declarations.filter((one) => one.kind === 'fn' && attributeOf(one, 'compute'));
  const used = [...reachable(module, entries)];
  const uses = used.flatMap((one) => scopeOf(module).usesIn.get(one)!);
  return { used, free: uses.filter(({ name, target }) => !target && !isKnown(name.name)) };
}

function absentMembers(module: Module, used: Node[]): string[] {
  const semantics = new Semantics(module);
  const isAbsent = ({ object, member }: Member): boolean => {
    const type = pointee(semantics.type(object));
    return type.kind === 'struct' ? type.members.every(({ name }) => name !== member) : type.kind === 'scalar';
  };
  return used.flatMap((one) => nodesIn(one, 'member').filter(isAbsent)).map(({ member }) => member);
}

/** Those beside an entry point. An included file may declare more than any one shader uses. */
function idleBuffers(module: Module, used: Node[]): string[] {
  const files = new Set(used.flatMap((one) => (one.kind === 'fn' && attributeOf(one, 'compute') ? one.span.file : [])));
  const idle = variablesIn(module.declarations, 'storage').filter((one) => !used.includes(one));
  return idle.filter(({ span }) => files.has(span.file)).map(({ name }) => name);
}

/** What is missing from the code, each under a key. `declared` has the names of all its branches. */
function gapsIn({ module }: Reading, declared: Set<string>, wantsBuffers: boolean): Set<string> {
  if (!module.ok) return new Set(module.diagnostics.map(({ file, line }) => `error ${file}:${line}`));
  const { used, free } = usedIn(module.value);
  const functions = used.filter((one) => one.kind === 'fn');
  const unfinished = functions.filter(({ result, body }) =>
    result ? !holds(body, ({ kind }) => kind === 'return') : body.body.length === 0,
  );
  return new Set([
    ...(used.length === 0 ? ['entry'] : []),
    ...free.flatMap(({ name }) => (declared.has(name.name) ? `name ${name.name}` : [])),
    ...absentMembers(module.value, used).map((name) => `member ${name}`),
    ...unfinished.map(({ name }) => `body ${name}`),
    ...(wantsBuffers ? idleBuffers(module.value, used).map((name) => `use ${name}`) : []),
  ]);
}

const repeatsName = ({ declarations }: Module): boolean => {
  const names = declarations.flatMap((one) => ('name' in one ? one.name : []));
  return new Set(names).size < names.length;
};

/** Those for f32 first, since every adapter has it. */
function candidatesOf({ open }: Reading, code: string, declared: Set<string>): [string, string][] {
  const rank = (name: string): number => (/F32|FLOAT|SCALAR/.test(name) ? 0 : /F16|SUBGROUP|I?Q\d/.test(name) ? 2 : 1);
  const names = [...open.keys()].filter((name) => !declared.has(name)).sort((a, b) => rank(a) - rank(b));
  return names.flatMap((name): [string, string][] => {
    if (!open.get(name)!.byValue) return [[name, 'true']];
    const compared = Array.from(
      code.matchAll(new RegExp(`\\b${name}\\s*[=><]=?\\s*(\\d+)`, 'g')),
      ([, number]) => number!,
    );
    return [...new Set([...compared, String(guess(name, true) ?? 1)])].map((value) => [name, value]);
  });
}

/** For a macro that the code uses and nothing defines. Undefined for one that can be a param or a tuning parameter. */
function valueFor({ name, position }: NameUse, module: Module, isHole: boolean, open: boolean): string | undefined {
  const parent = nodesIn(module, 'name').find(({ template }: Name) => template.includes(name));
  if (parent?.name.startsWith('texture_storage')) return isMacroName(name.name) || isHole ? 'rgba8unorm' : undefined;
  const isType = position === 'type' || (parent && parent.template.indexOf(name) === Number(parent.name === 'ptr'));
  if (name.name === 'T' && !isHole) return undefined;
  if (isType || (position === 'callee' && /type|^t$/i.test(name.name)))
    return isHole || isMacroName(name.name) ? 'f32' : undefined;
  // Nothing leaves the argument in its brackets.
  if (position === 'callee')
    return isHole || isMacroName(name.name) ? (/act/i.test(name.name) ? 'tanh' : '') : undefined;
  if (!isHole) return undefined;
  const size = nodesIn(module, 'attribute').find(
    (one) => one.name === 'workgroup_size' && holds(one, (node) => node.kind === 'name' && node.name === name.name),
  );
  if (size)
    return size.args.slice(1).every((arg) => arg.kind === 'literal' && parseInt(arg.text) === 1)
      ? '64'
      : size.args[2]?.kind === 'name'
        ? '4'
        : '8';
  if (open) return undefined;
  const whole = guess(name.name, true);
  return String(whole ?? guess(name.name, false) ?? (/work_?group|wg|block|thread/i.test(name.name) ? 64 : 4));
}

/**
 * Gives `given`, and what it adds to them. `holes` are the macros that stand for a template's holes. With `open`, those
 * for plain numbers get no value, and so become dims and params.
 */
export function chooseDefines(
  texts: string[],
  given: Defines,
  holes: string[],
  open: boolean,
  read: (defines: Defines) => Reading,
): Defines {
  const code = withoutComments(texts.join('\n'));
  const declared = new Set(Array.from(code.matchAll(DECLARATION), ([, name]) => name!));
  // A hole on a line of its own is for more code, as is a word in capitals that stands there between statements.
  const dense = code.replace(/\n\s*\n/g, '\n');
  const marks = Array.from(
    dense.replace(/^[ \t]*#.*\n/gm, '').matchAll(/(?<=^|[;}]\n)[ \t]*([A-Z][A-Z\d_]+)[ \t]*(?=\n)/g),
    ([, name]) => name!,
  );
  const empty = [
    ...holes.filter((name) => new RegExp(`(^|[;{}])\\s*${name}[ \\t]*$`, 'm').test(dense)),
    ...marks.filter((name) => !declared.has(name)),
  ];
  const defines = new Map([...empty.map((name) => [name, ''] as const), ...given]);
  let reading = read(defines);
  let left = MAX_READINGS;
  // Whoever gives macros has chosen the branches.
  const wantsBuffers = given.size === 0;
  for (let gaps = gapsIn(reading, declared, wantsBuffers); gaps.size > 0;) {
    let best: { name: string; value: string; reading: Reading; gaps: Set<string> } | undefined;
    for (const [name, value] of candidatesOf(reading, code, declared)) {
      if (defines.has(name) || best?.gaps.size === 0 || left-- <= 0) continue;
      const next = read(new Map([...defines, [name, value]]));
      const now = gapsIn(next, declared, wantsBuffers);
      const sound = next.module.ok ? !repeatsName(next.module.value) : !reading.module.ok && now.size < gaps.size;
      const helps = sound && [...gaps].some((gap) => !now.has(gap));
      if (helps && now.size < (best?.gaps.size ?? Infinity)) best = { name, value, reading: next, gaps: now };
    }
    if (!best) break;
    defines.set(best.name, best.value);
    ({ reading, gaps } = best);
  }
  if (!reading.module.ok) return defines;
  const module = reading.module.value;
  // A type first, since the same name may also be called as a conversion.
  const uses = usedIn(module).free.toSorted(
    (a, b) => Number(a.position === 'callee') - Number(b.position === 'callee'),
  );
  for (const use of new Map(uses.toReversed().map((one) => [one.name.name, one])).values()) {
    const value = valueFor(use, module, holes.includes(use.name.name), open);
    if (value !== undefined && !defines.has(use.name.name)) defines.set(use.name.name, value);
  }
  const numbers = new Set(uses.map(({ name }) => name.name));
  for (const name of holes) if (!defines.has(name) && !numbers.has(name)) defines.set(name, '1');
  return defines;
}
