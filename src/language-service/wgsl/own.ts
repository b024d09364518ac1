// The declarations of a module's own files, as entries.
import { pointee, type Type } from '../../wgsl/sema/types.ts';
import { before } from '../text.ts';
import type { SymbolInfo, SymbolInfoKind } from '../types.ts';
import type { WgslSymbol } from './symbols.ts';
import { typeName, type Typing } from './typing.ts';

const LONGEST_SHOWN = 200;

export const ENTRY_KINDS: Record<WgslSymbol['keyword'], SymbolInfoKind> = {
  var: 'variable',
  let: 'variable',
  generic: 'type',
  param: 'variable',
  const: 'constant',
  override: 'constant',
  alias: 'type',
  struct: 'type',
  fn: 'function',
  member: 'field',
};

/** The contract's name that a binding, an override or a uniform's member takes by having that name. */
export function providedFor({ keyword, name, code }: WgslSymbol, provided: SymbolInfo[]): SymbolInfo | undefined {
  const exact = provided.find((entry) => entry.name === name);
  if (/^var\s*<\s*storage/.test(code)) return exact;
  if (keyword !== 'override' && keyword !== 'member' && !/^var\s*<\s*uniform/.test(code)) return undefined;
  const match = exact ?? provided.find((entry) => entry.name.toLowerCase() === name.toLowerCase());
  return match?.kind === 'constant' ? match : undefined;
}

/** The `//` lines directly above a declaration. */
function commentOn({ start, text }: WgslSymbol): string[] {
  const lines = before(text.content, start).split('\n').slice(0, -1);
  while (lines.at(-1)?.trim().startsWith('@')) lines.pop();
  const comment = lines.slice(lines.findLastIndex((line) => !line.trim().startsWith('//')) + 1);
  return comment.length > 0 ? [comment.map((line) => line.replace(/^\s*\/+/, '').trim()).join(' ')] : [];
}

export function ownEntry(one: WgslSymbol, typing: Typing, provided: SymbolInfo[]): SymbolInfo {
  const { keyword, name, at, members, text } = one;
  const definition = text.span(at, at + name.length);
  if (keyword === 'generic') {
    const owner = one.scope!.owner!;
    const help = [`A generic parameter of \`${owner.name}\`: each use gives it a type or a constant integer.`];
    const code = owner.code.slice(0, LONGEST_SHOWN);
    return { name, kind: ENTRY_KINDS.generic, detail: 'generic parameter', code, help, definition };
  }
  const { type, value } = typing.of(one.node);
  const detail = keyword === 'member' ? one.code.replace(/^[^:]*: ?/, '') : keyword === 'struct' ? '' : typeName(type);
  const inferred = detail && keyword !== 'alias' ? one.code.replace(/^([^:=(]*?) ?=/, `$1: ${detail} =`) : one.code;
  const line = inferred.length > LONGEST_SHOWN ? `${inferred.slice(0, LONGEST_SHOWN)}…` : inferred;
  const code = keyword === 'struct' ? `${line} {\n${members.map((member) => `  ${member.code},\n`).join('')}}` : line;
  const help = keyword === 'param' ? [] : commentOn(one);
  if (keyword === 'const' && /^(bigint|number|boolean)$/.test(typeof value))
    help.push(`Its value is ${String(value)}.`);
  const taken = providedFor(one, provided);
  if (taken) help.push(`The contract provides \`${taken.code ?? taken.name}\` for it.`, ...taken.help!.slice(0, 2));
  return { name, kind: ENTRY_KINDS[keyword], detail, code, help, definition };
}

export function membersOf(
  whole: Type,
  declarations: WgslSymbol[],
  entryOf: (one: WgslSymbol) => SymbolInfo,
): SymbolInfo[] {
  const type = pointee(whole);
  if (type.kind === 'struct')
    return (
      declarations.find(({ keyword, name }) => keyword === 'struct' && name === type.name)?.members.map(entryOf) ?? []
    );
  if (type.kind !== 'vector') return [];
  const lanes = 'xyzw'.slice(0, type.size);
  return [...lanes, ...['xy', 'xyz'].filter((run) => run.length < type.size)].map((name) => {
    const detail = typeName(name.length > 1 ? { ...type, size: name.length } : { kind: 'scalar', scalar: type.scalar });
    return { name, kind: 'field', detail, code: `${name}: ${detail}` };
  });
}
