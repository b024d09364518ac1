// The modules of naga_oil, which Bevy and others import by `#import a::b`. There each has a namespace and is found by
// its `#define_import_path`, where Assay has one namespace and goes by the names of files.
import { getOrInsert, groupBy } from '../../base/maps.ts';
import type { Project } from '../../base/project.ts';
import type { ImportPath } from '../../wgsl/preprocess/import-paths.ts';
import { importPathsIn } from '../../wgsl/preprocess/includes.ts';
import type { Notes } from '../../wgsl/preprocess/notes.ts';
import { scan } from '../../wgsl/preprocess/scanner.ts';
import { replaceInCode, withoutComments, wordsIn } from './pasted.ts';

const GLOBAL = /^(?:@\w+(?:\([^)]*\))?\s*)*(?:fn|struct|const|alias|override|var(?:<[^<>]*>)?)\s+(\w+)/gm;
const LOCAL = /\b(?:let|var)\s+(\w+)|[(,]\s*(\w+)\s*:(?!:)/g;

const namesIn = (text: string, pattern: RegExp): Set<string> =>
  new Set(Array.from(withoutComments(text).matchAll(pattern), ([, one, other]) => (one ?? other)!));
export const globalsIn = (text: string): Set<string> => namesIn(text, GLOBAL);
const stemOf = (path: string): string => path.replace(/^.*\/|\.\w+$/g, '');

function importsIn(text: string, file: string): ImportPath[] {
  return scan(text, file).items.flatMap((item) =>
    item.kind === 'directive' && item.name === 'import' ? (importPathsIn(item) ?? []) : [],
  );
}

/** Finds modules by their declared paths, among the files that were given. */
export class Modules {
  private declared?: Map<string, string>;

  constructor(private readonly given: Project) {}

  /** Each module that `text` imports by a declared path: where it was given, and the name that Assay will look for. */
  importedBy(text: string, file: string): [from: string, to: string][] {
    return importsIn(text, file).flatMap(({ segments }): [string, string][] => {
      const path = [segments, segments.slice(0, -1)].find((one) => one.length > 1 && this.paths().has(one.join('::')));
      return path ? [[this.paths().get(path.join('::'))!, `${path.at(-1)}.wgsl`]] : [];
    });
  }

  private paths(): Map<string, string> {
    return (this.declared ??= new Map(
      [...this.given.keys()].flatMap((file) => {
        const text = /\.wgsl$/i.test(file) ? this.given.get(file) : undefined;
        const [, path] = (typeof text === 'string' && /^\s*#define_import_path\s+([\w:]+)/m.exec(text)) || [];
        return path ? [[path, file] as const] : [];
      }),
    ));
  }
}

/** naga_oil passes over an import that nothing uses, even if its module is not there. */
export function withoutUnusedImports(text: string, file: string, missing: Notes['missing']): string {
  const code = withoutComments(text).replace(/^\s*#.*/gm, '');
  const imports = importsIn(text, file);
  const isQualified = ({ as }: ImportPath): boolean => code.includes(`${as}::`);
  if (!imports.some(isQualified)) return text;
  const lines = text.split('\n');
  for (const { span } of missing.filter((one) => one.span.file === file && one.span.line === one.span.endLine)) {
    const own = imports.filter((one) => one.span.line === span.line);
    if (own.length > 0 && own.every(({ as }) => !wordsIn(code).has(as)))
      lines[span.line - 1] = `// ${lines[span.line - 1]}`;
  }
  return lines.join('\n');
}

/** Outside comments, and neither as a member nor after a `::`. */
function renamed(text: string, names: Map<string, string>): string {
  const member = /\bstruct\s+(\w+)(\s*\{[^}]*\})|#(?:import|define_import_path)\b.*|(?<![.\w]|::)\w+(?!\w|::)/g;
  return replaceInCode(text, member, ({ 0: whole, 1: struct, index }) => {
    if (!struct) return names.get(whole) ?? text.slice(index, index + whole.length);
    // The match has no comments, and the text has.
    return text
      .slice(index, index + whole.length)
      .replace(/(?<![.\w]|::)\w+(?!\w|\s*:)/g, (word) => names.get(word) ?? word);
  });
}

/** Puts its module's name before each item that would clash with another name. Gives the new names. */
export function separateModules(files: Map<string, string>, entry: string, notes: Notes): string[] {
  const active = [...notes.files];
  const isActive = ({ span: { file, line } }: ImportPath): boolean =>
    !notes.inactive.some((one) => one.file === file && one.line <= line && line <= one.endLine);
  const imports = new Map(active.map((file) => [file, importsIn(files.get(file)!, file).filter(isActive)]));
  if (!active.some((file) => withoutComments(files.get(file)!).includes('::'))) return [];
  const globals = new Map(active.map((file) => [file, globalsIn(files.get(file)!)]));
  const locals = new Map(active.map((file) => [file, namesIn(files.get(file)!, LOCAL)]));
  const byStem = groupBy(active, stemOf);
  const changes = new Map<string, Map<string, string>>();
  for (const file of active.filter((one) => one !== entry)) {
    const clashes = (name: string): boolean =>
      active.some(
        (other) =>
          other !== file &&
          (globals.get(other)!.has(name) || (locals.get(other)!.has(name) && files.get(other)!.includes(`::${name}`))),
      );
    for (const name of [...globals.get(file)!].filter(clashes))
      getOrInsert(changes, file, () => new Map()).set(name, `${stemOf(file).replace(/\W/g, '_')}_${name}`);
  }
  const changeOf = (module: string | undefined, item: string): string | undefined =>
    changes.get(byStem.get(module ?? '')?.[0] ?? '')?.get(item);
  for (const file of changes.size > 0 ? active : []) {
    const own = new Map(changes.get(file));
    const aliases = new Map(imports.get(file)!.map(({ as, segments }) => [as, segments.at(-1)!]));
    for (const { as, segments } of imports.get(file)!) {
      const name = changeOf(segments.at(-2), segments.at(-1)!);
      if (name) own.set(as, name);
    }
    const text = replaceInCode(
      renamed(files.get(file)!, own),
      /#(?:import|define_import_path)\b.*\S|\b(\w+)::(\w+)(?!\w|::)/g,
      ([whole, module, item]) => {
        const name = module && changeOf(aliases.get(module) ?? module, item!);
        return name ? `${module}::${name}` : whole;
      },
    );
    files.set(file, text);
  }
  return [...changes.values()].flatMap((names) => [...names.values()]);
}
