// `#import`, as Vello writes it and, as far as one namespace allows, as Bevy's naga_oil does. A module is found by the
// name of its file and comes in whole, so `a::b::{c}` means `b.wgsl`, and `b::c` in the code is plain `c`.
import { getOrInsert } from '../../base/maps.ts';
import { fail } from '../../base/outcome.ts';
import { resolvePath, type FileRef, type Project } from '../../base/project.ts';
import { didYouMean, listed } from '../../base/suggest.ts';
import type { ImportPath } from './import-paths.ts';
import { importedNames, importPathsIn, Listing } from './includes.ts';
import type { Notes } from './notes.ts';
import { spanning, type Directive, type PpToken } from './scanner.ts';

const DECLARED = /\b(?:fn|struct|const|alias|override|var(?:\s*<[^<>]{0,80}>)?)\s*\b([_\p{XIDS}]\p{XIDC}*)/gu;

export class Imports {
  private readonly listing: Listing;
  /** By file, the items that it imports `as` another name. */
  private readonly aliases = new Map<string, Map<string, string>>();
  private readonly declared = new Map<string, Set<string>>();
  private isUsed = false;

  constructor(
    private readonly project: Project,
    private readonly contract: string,
    private readonly notes: Notes,
  ) {
    this.listing = new Listing(project);
  }

  /** The files that the directive brings in. */
  take(directive: Directive): FileRef[] {
    const { span } = directive;
    const paths = importPathsIn(directive);
    if (!paths) fail('compile', '`#import` needs the name of a file, as in `#import config` for `config.wgsl`.', span);
    this.isUsed = true;
    return paths.map((path) => ({ path: this.fileOf(path, directive), span }));
  }

  private declares(file: string, name: string): boolean {
    const names = (): Set<string> =>
      new Set(Array.from(String(this.project.get(file)).matchAll(DECLARED), ([, found]) => found!));
    return getOrInsert(this.declared, file, names).has(name);
  }

  private fileOf(path: ImportPath, { span }: Directive): string {
    const last = path.segments.at(-1)!;
    const names = importedNames(path);
    const [holders, modules] = [names.length > 1 ? names[0] : undefined, names.at(-1)].map((name) =>
      name === undefined ? [] : this.listing.imported(name, this.contract),
    ) as [string[], string[]];
    const isItem = holders.length > 0 && (modules.length === 0 || holders.some((file) => this.declares(file, last)));
    const [file, other] = isItem ? holders : modules;
    if (other !== undefined) {
      const choices = `This could import any of ${listed(isItem ? holders : modules)}.`;
      fail('compile', `${choices} Put the one that is meant beside the contract, or use \`#include\`.`, span);
    }
    if (file === undefined) {
      // An item starts with a capital more often than a module does, and braces hold items.
      const written = path.segments.length === 2 && /^[a-z]/.test(last) && !path.braced ? names[1]! : names[0]!;
      this.notes.missing.push({ written, path: resolvePath(this.contract, written) ?? null, span });
      const known = [...this.project.keys()].map((one) => one.slice(one.lastIndexOf('/') + 1));
      const rule = names.length > 1 ? ' Assay finds a module by the name of its file.' : '';
      const files = names.map((name) => `\`${name}\``).join(' or ');
      return fail('compile', `The project has no file ${files} to import.${didYouMean(written, known) || rule}`, span);
    }
    if (isItem && path.as !== last) getOrInsert(this.aliases, span.file, () => new Map()).set(path.as, last);
    return file;
  }

  /** The tokens with each `module::item`, and each other name for an item, as the item's own name. */
  unqualified(tokens: PpToken[]): PpToken[] {
    if (!this.isUsed) return tokens;
    const plain: PpToken[] = [];
    // Those of the function at hand. One that is being declared is not in scope yet.
    const locals = new Set<string>();
    let declaring: string | undefined;
    let depth = 0;
    let inStruct = false;
    for (let at = 0; at < tokens.length; at++) {
      const first = tokens[at]!;
      while (tokens[at]!.kind === 'name' && tokens[at + 1]?.text === '::' && tokens[at + 2]?.kind === 'name') at += 2;
      const last = tokens[at]!;
      const before = plain.at(-1)?.text ?? '';
      const isTyped = tokens[at + 1]?.text === ':' && (depth === 0 || inStruct);
      const isParameter = isTyped && !inStruct && /^[(,)]$/.test(before);
      const isDeclared = (depth > 0 && /^(let|var|const)$/.test(before)) || isParameter;
      const isReference = !isDeclared && before !== '.' && !isTyped && !locals.has(last.text);
      const item =
        last !== first ? last.text : isReference ? this.aliases.get(last.span.file)?.get(last.text) : undefined;
      const span = last !== first && !first.macro ? spanning(first.span, last.span) : first.span;
      if (item !== undefined && locals.has(item)) {
        const why = `Assay imports into one namespace, so this means plain \`${item}\`, which a name in this function hides.`;
        fail('compile', `${why} Rename that one.`, span);
      }
      plain.push(item === undefined ? first : { ...first, text: item, span });

      if (isParameter) locals.add(last.text);
      else if (isDeclared) declaring = last.text;
      else if (last.text === ';' && declaring !== undefined) locals.add(declaring);
      depth += Number(last.text === '{') - Number(last.text === '}');
      if (last.text === ';') declaring = undefined;
      inStruct ||= last.text === 'struct';
      if (last.text !== '}' || depth > 0) continue;
      locals.clear();
      inStruct = false;
    }
    return plain;
  }
}
