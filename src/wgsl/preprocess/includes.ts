// Which file an `#include`, an `#import` or a WESL path means, and so which files a shader may need.
import { LRUCache } from 'lru-cache';
import type { Span } from '../../base/diagnostic.ts';
import { groupBy } from '../../base/maps.ts';
import { normalPath, resolvePath, type FileContent, type Project } from '../../base/project.ts';
import { readImportPaths, type ImportPath } from './import-paths.ts';
import { LIMITS } from './limits.ts';
import { scan, spell, type Directive, type PpToken } from './scanner.ts';

export const isWesl = (path: string): boolean => /\.wesl$/i.test(path);

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** The files of a project or a folder. */
export class Listing {
  private byName: Map<string, string[]> | undefined;

  constructor(private readonly files: Pick<ReadonlyMap<string, unknown>, 'has' | 'keys'>) {}

  has(path: string | undefined): path is string {
    return path !== undefined && this.files.has(path);
  }

  /** The file `written` beside the contract, or else every file whose path ends so. */
  imported(written: string, contract: string): string[] {
    const beside = resolvePath(contract, written);
    if (this.has(beside)) return [beside];
    const ending = `/${normalPath(written)}`;
    this.byName ??= groupBy([...this.files.keys()], nameOf);
    return (this.byName.get(nameOf(ending)) ?? []).filter((path) => `/${path}`.endsWith(ending));
  }

  /** The file of a WESL module. `package` is the contract's folder, and any other package is a folder in that. */
  module(segments: string[], contract: string): string | undefined {
    const folders = segments[0] === 'package' ? segments.slice(1) : segments;
    const roots = segments.length === 1 ? ['package', 'lib'].map((root) => [...folders, root]) : [];
    const stems = [...(folders.length > 0 ? [folders] : []), ...roots].map((parts) => parts.join('/'));
    const paths = stems.flatMap((stem) => [`${stem}.wesl`, `${stem}.wgsl`]);
    return paths.map((path) => resolvePath(contract, path)).find((path) => this.has(path));
  }
}

/** The path that an `#include` writes, between quotes or angle brackets. */
export function includedPath({ args }: Directive): string | undefined {
  const [, quoted, angled] = /^(?:"(.+)"|<(.+)>);?$/.exec(spell(args)) ?? [];
  return quoted ?? angled;
}

/** The paths of an `#import`, unless it is malformed. `NAME.wgsl` and `dir/NAME` are one segment. */
export function importPathsIn({ args }: Directive): ImportPath[] | undefined {
  const written = spell(args).replace(/\s*;$/, '');
  if (/^[\p{XIDC}./-]+$/u.test(written)) return [{ segments: [written], as: written, span: args[0]!.span }];
  const { paths, end } = readImportPaths(args);
  return paths.length > 0 && args.slice(end).every(({ text }) => text === ';') ? paths : undefined;
}

/** The file names that an `#import` may mean. The last segment of several is either an item of a module, or a module. */
export function importedNames({ segments }: ImportPath): string[] {
  return segments.slice(-2).map((segment) => (/\.\w+$/.test(segment) ? segment : `${segment}.wgsl`));
}

/** What WESL calls a file, as seen from the contract. */
export function modulePathOf(path: string, contract: string): string[] {
  const folder = contract.slice(0, contract.lastIndexOf('/') + 1);
  const inside = path.startsWith(folder) ? path.slice(folder.length) : nameOf(path);
  return ['package', ...inside.replace(/\.w[ge]sl$/i, '').split('/')];
}

/** `segments` with `package` and `super` worked out, as written in the module `from`. */
export function absolutePath(segments: string[], from: string[]): string[] {
  if (segments[0] === 'package') return [from[0]!, ...segments.slice(1)];
  const climbs = segments.lastIndexOf('super') + 1;
  return climbs > 0 ? [...from.slice(0, -climbs), ...segments.slice(climbs)] : segments;
}

/** Each path in a WESL file: those that it imports, and those that its code spells out. */
export function weslPathsIn(tokens: PpToken[]): ImportPath[] {
  const imports: ImportPath[] = [];
  const spelled: ImportPath[] = [];
  for (let at = 0; at < tokens.length; at++) {
    if (tokens[at]!.text === 'import') {
      const { paths, end } = readImportPaths(tokens, at + 1);
      for (const path of paths) imports.push(path);
      at = end - 1;
    } else if (tokens[at + 1]?.text === '::') {
      const segments = [tokens[at]!.text];
      for (; tokens[at + 1]?.text === '::' && tokens[at + 2]; at += 2) segments.push(tokens[at + 2]!.text);
      spelled.push({ segments, as: '', span: tokens[at]!.span });
    }
  }
  const byAlias = new Map(imports.map(({ as, segments }) => [as, segments]));
  const whole = spelled.map(({ segments: [first, ...rest], ...path }) => {
    return { ...path, segments: [...(byAlias.get(first!) ?? [first!]), ...rest] };
  });
  return [...imports, ...whole];
}

/** A file that a shader asks for, in any of its branches. */
type Request = { span: Span } & ({ include: string } | { import: string } | { module: string[] });

function findRequests(path: string, text: string, wesl: boolean): Request[] {
  const { items } = scan(text, path);
  if (wesl) {
    const paths = weslPathsIn(items.filter((item) => item.kind !== 'directive'));
    return paths.flatMap(({ segments, span }) => [segments.slice(0, -1), segments].map((module) => ({ module, span })));
  }
  return items.flatMap((item): Request[] => {
    if (item.kind !== 'directive') return [];
    const { name, span } = item;
    const include = name === 'include' && includedPath(item);
    if (include) return [{ include, span }];
    const paths = (name === 'import' && importPathsIn(item)) || [];
    return paths.flatMap(importedNames).map((file) => ({ import: file, span }));
  });
}

/** Every edit resolves the contracts again, and a served folder is listed twice a second. */
const requests = new LRUCache<string, Request[]>({ maxSize: 2 ** 25, sizeCalculation: (_, key) => key.length });

function requestsIn(path: string, text: FileContent | undefined, wesl: boolean): Request[] {
  if (typeof text !== 'string' || !(wesl ? /::|\bimport\b/.test(text) : /#\s*(include|import)/.test(text))) return [];
  const key = `${wesl}\0${path}\0${text}`;
  const found = requests.get(key) ?? findRequests(path, text, wesl);
  requests.set(key, found);
  return found;
}

export interface Included {
  /** Each file that may come in, under some `defines` or other, and the first line that asks for it. */
  found: Map<string, Span>;
  /** What an `#include` names and the listing lacks. */
  missing: Map<string, Span>;
  /** A line that asks for a file past the limit of depth. The search ends there. */
  tooDeep?: Span;
}

/** Follows the includes and imports of `roots`. It yields the files to read next, and is given their contents. */
export function* followIncludes(
  roots: string[],
  contract: string,
  listing: Listing,
): Generator<string[], Included, Project> {
  const included: Included = { found: new Map(), missing: new Map() };
  // A `.wgsl` file is WESL where WESL imports it, and its package is then the one that it was imported from.
  let level = [...new Set(roots)].map((path) => ({ path, module: isWesl(path) ? modulePathOf(path, contract) : null }));
  const seen = new Set(level.map(({ path, module }) => `${path}\0${module?.[0]}`));
  for (let depth = 0; level.length > 0 && depth <= LIMITS.includeDepth; depth++) {
    const contents = yield level.map(({ path }) => path);
    const next: typeof level = [];
    for (const { path: from, module: own } of level) {
      for (const request of requestsIn(from, contents.get(from), own !== null)) {
        const module = 'module' in request ? absolutePath(request.module, own!) : null;
        const paths =
          'include' in request
            ? [resolvePath(from, request.include)]
            : 'import' in request
              ? listing.imported(request.import, contract)
              : [listing.module(module!, contract)];
        for (const path of paths) {
          const key = `${path}\0${module?.[0]}`;
          if (path === undefined || seen.has(key)) continue;
          seen.add(key);
          (listing.has(path) ? included.found : included.missing).set(path, request.span);
          if (listing.has(path)) next.push({ path, module });
        }
      }
    }
    level = next;
  }
  return { ...included, tooDeep: level[0] && included.found.get(level[0].path) };
}

/** The files of a project that `roots` may include. */
export function includedBy(
  project: Project,
  roots: string[],
  contract: string,
  listing = new Listing(project),
): Included {
  const search = followIncludes(roots, contract, listing);
  let step = search.next();
  while (!step.done) step = search.next(project);
  return step.value;
}
