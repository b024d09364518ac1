// What a renamed file changes in shaders: `#include` by its path, and `#import` and WESL by its name.
import type { Fix, Span } from '../../base/diagnostic.ts';
import { contractsOf, kindOf, type Project } from '../../base/project.ts';
import { includedBy, includedPath, importPathsIn, Listing } from '../../wgsl/preprocess/includes.ts';
import { kindOfToken, scan, spanning, spell, type Directive, type PpToken } from '../../wgsl/preprocess/scanner.ts';
import { folderOf, nameOf, type Move } from './move.ts';

type Edits = Fix['edits'];

const stemOf = (path: string): string => nameOf(path).replace(/\.w[ge]sl$/i, '');

/** The first line that asks for `path`, under any contract. */
function askedAt(project: Project, path: string): Span | undefined {
  const shaders = [...project.keys()].filter((one) => kindOf(one) === 'wgsl' && one !== path);
  const listing = new Listing(project);
  // Only a contract's folder decides what an import means.
  for (const folder of new Set(['', ...contractsOf(project).map(folderOf)])) {
    const span = includedBy(project, shaders, `${folder}contract`, listing).found.get(path);
    if (span) return span;
  }
  return undefined;
}

/** An import goes by a file's name, so one is changed only where no other file has that name, before or after. */
function hasOwnName({ before, from, to }: Move): boolean {
  const stems = [stemOf(from), stemOf(to)];
  return ![...before.keys()].some((path) => path !== from && stems.includes(stemOf(path)));
}

function replacing({ args }: Directive, old: string, text: string): Edits {
  const span = spanning(args[0]!.span, args.at(-1)!.span);
  return span.line === span.endLine ? [{ span, text: spell(args).replace(old, () => text) }] : [];
}

function inInclude(move: Move, directive: Directive): Edits {
  const written = includedPath(directive);
  const path = written && move.rewritten(directive.span.file, written);
  return path ? replacing(directive, written, path) : [];
}

/** `#import NAME`, `#import NAME.wgsl` and `#import dir/NAME`. */
function inPlainImport({ from, to }: Move, directive: Directive): Edits {
  const [first, second] = importPathsIn(directive) ?? [];
  const [written, more] = first?.segments ?? [];
  if (written === undefined || more !== undefined || second) return [];
  if (![written, `${written}.wgsl`].some((ending) => `/${from}`.endsWith(`/${ending}`))) return [];
  const path = written.includes('/') ? to : nameOf(to);
  if (!/^[\p{XIDC}./-]+$/u.test(path)) return [];
  return replacing(directive, written, from.endsWith(written) ? path : path.replace(/^([^.]*)\.wgsl$/, '$1'));
}

/** The module's name in a path such as `package::util::scale`, where an item may have the same name. */
function inModulePaths({ from, to }: Move, tokens: PpToken[]): Edits {
  const [old, text] = [stemOf(from), stemOf(to)];
  const isTaken = tokens.some((token, at) => token.text === text && tokens[at + 1]?.text === '::');
  if (kindOfToken(text) !== 'name' || isTaken) return [];
  const parents = ['package', 'super', from.split('/').at(-2)];
  const isModule = (at: number): boolean =>
    tokens[at + 1]?.text === '::' || (tokens[at - 1]?.text === '::' && parents.includes(tokens[at - 2]?.text));
  return tokens.flatMap((token, at) => (token.text === old && isModule(at) ? { span: token.span, text } : []));
}

export function includeEdits(move: Move): Edits {
  const { before, from } = move;
  const byName = hasOwnName(move) && askedAt(before, from) !== undefined;
  return [...before].flatMap(([path, text]) => {
    const isShader = kindOf(path) === 'wgsl' || kindOf(path) === undefined;
    if (!isShader || typeof text !== 'string' || !/#\s*(include|import)|::/.test(text)) return [];
    const { items } = scan(text, path);
    const directives = (name: string): Directive[] =>
      items.filter((item): item is Directive => item.kind === 'directive' && item.name === name);
    const tokens = items.flatMap((item) =>
      item.kind !== 'directive' ? item : item.name === 'import' ? item.args : [],
    );
    return [
      ...directives('include').flatMap((directive) => inInclude(move, directive)),
      ...(byName ? directives('import').flatMap((directive) => inPlainImport(move, directive)) : []),
      ...(byName && move.keepsFolder ? inModulePaths(move, tokens) : []),
    ];
  });
}

/** A line that asked for the file, and in `result` no longer finds it. */
export function includesLeft({ before, from, to }: Move, result: Project, edits: Edits): Span[] {
  const asked = askedAt(before, from);
  if (!asked) return [];
  // With a file back at the old path, whatever still asks for that one shows itself.
  const stale = nameOf(from) === nameOf(to) ? undefined : askedAt(new Map(result).set(from, ''), from);
  // On a line that was changed, that is an item with the old name.
  if (stale && !edits.some(({ span }) => span.file === stale.file && span.line === stale.line)) return [stale];
  return askedAt(result, to) ? [] : [asked];
}
