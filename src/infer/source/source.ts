// From the files that were given to a shader that Assay can read: its own text made plain, the files that it includes,
// and values for its macros.
import { startOf } from '../../base/diagnostic.ts';
import { fail, unwrap } from '../../base/outcome.ts';
import { notUtf8, pathMistake, type Project } from '../../base/project.ts';
import { listed } from '../../base/suggest.ts';
import { isWesl } from '../../wgsl/preprocess/includes.ts';
import type { Notes } from '../../wgsl/preprocess/notes.ts';
import { parsePreprocessed, preprocess } from '../../wgsl/preprocess/preprocess.ts';
import { loadWesl } from '../../wgsl/preprocess/wesl/load.ts';
import type { Module } from '../../wgsl/syntax/ast.ts';
import { CONTRACT_FILE, Gatherer, withInnerIncludes } from './gather.ts';
import { chooseDefines, type Defines, type Reading } from './macros.ts';
import { separateModules, withoutUnusedImports } from './modules.ts';
import { includePreludes } from './preludes.ts';
import { withoutOwnDirectives, withPlainStatements } from './statements.ts';
import { addParentheses, standardize, withPlainSpellings } from './standard.ts';
import { cleaned, looksLikeWesl, pastedText, respell, withoutComments } from './pasted.ts';
import { Template } from './template.ts';
import { isToy, ToyConverter, type Toy } from './toys.ts';

const MAX_LENGTH = 2 ** 18;
const MAX_ROUNDS = 32;

export interface DraftRequest {
  /** The shader, among the files. By default the first with an entry point. A text that was pasted has the name ''. */
  file?: string;
  /** An empty value defines a macro as nothing, `true` as 1, and `false` keeps it undefined. */
  defines?: Record<string, string>;
}

export interface Source {
  file: string;
  /** The shader, and all that it may include. */
  files: Map<string, string>;
  module: Module;
  defines: Defines;
  /** The names in `defines` that the request gave. */
  given: Set<string>;
  /** The names that conditions test, and that stay undefined. */
  undefined: string[];
  template: Template;
  /** Each reserved word that the shader used as a name, by the name that it has now. */
  respelled: Map<string, string>;
  /** Sentences on what else was changed in the code. */
  edits: string[];
  toy?: Toy;
}

const hasEntry = (text: unknown): boolean =>
  typeof text === 'string' && withoutComments(text).search(/@compute|@stage\(compute/) >= 0;

function fileFor(path: string, text: string): string {
  const stem = path.replace(/\.(w[ge]sl|[cm]?[jt]s|md|txt)$/i, '');
  const name = `${stem}.${isWesl(path) || looksLikeWesl(text) ? 'wesl' : 'wgsl'}`;
  // A `::` would end the name in `entry_point`, and such a path has a mistake.
  return stem && !pathMistake(name) ? name : `kernel${name.slice(-'.wgsl'.length)}`;
}

function read(files: Project, file: string, defines: Defines): Reading & { notes: Notes } {
  const span = startOf(CONTRACT_FILE);
  const roots = [{ path: file, span: startOf(file) }];
  const settings = new Map(
    [...defines]
      .filter(([, value]) => value !== 'false')
      .map(([name, value]) => [name, { value: value === 'true' ? '1' : value, span }]),
  );
  const preprocessed = preprocess(files, roots, { contract: CONTRACT_FILE, defines: settings });
  const { notes } = preprocessed;
  const modules = parsePreprocessed(preprocessed, roots);
  return {
    module: modules.ok ? { ok: true, value: modules.value[0]! } : modules,
    open: new Map([...notes.tested].filter(([, { defined }]) => !defined)),
    notes,
  };
}

/** The same, once the files that it lacks have been sought, and what naga would pass over has been put right. */
function readAll(gatherer: Gatherer, file: string, defines: Defines): ReturnType<typeof read> {
  const { files } = gatherer;
  for (let round = 0; ; round++) {
    const reading = read(files, file, defines);
    const { module, notes } = reading;
    if (module.ok || round === MAX_ROUNDS) return reading;
    const text = files.get(file)!;
    const found = notes.missing.filter(({ path }) => path !== null && gatherer.seek(path)).length > 0;
    if (found || addParentheses(files, module.diagnostics)) continue;
    if (files.set(file, withoutUnusedImports(text, file, notes.missing)).get(file) === text) return reading;
  }
}

/**
 * It fails where the shader cannot be read, and then adds to `missing` the files that would help. With `openHoles`, a
 * template's holes for numbers get no values.
 */
export async function readSource(
  given: Project,
  request: DraftRequest,
  missing: string[],
  openHoles = false,
): Promise<Source> {
  const path = request.file ?? [...given.keys()].find((one) => hasEntry(given.get(one))) ?? [...given.keys()][0] ?? '';
  const content = given.get(path) ?? '';
  if (typeof content !== 'string') return fail('compile', notUtf8(path), startOf(path));
  if (content.length > MAX_LENGTH)
    fail('compile', `A contract is drafted for at most ${MAX_LENGTH / 1024} KiB of WGSL.`, startOf(fileFor(path, '')));
  const text = pastedText(content);
  const file = fileFor(path, text);
  const asked = new Map(Object.entries(request.defines ?? {}));

  const toy = isToy(text) ? new ToyConverter() : undefined;
  const dropped = new Set<string>();
  const gatherer = new Gatherer(given, file, (one, at) => {
    const plain = withPlainSpellings(withInnerIncludes(withPlainStatements(cleaned(one), at), at));
    return toy ? toy.convert(plain, at) : withoutOwnDirectives(plain, dropped);
  });
  const { files } = gatherer;
  gatherer.add(file, text);
  const host = toy?.finish([...files.values()]);
  if (host) files.set(file, `${files.get(file)!.trimEnd()}\n${host.prelude}`);
  const template = new Template([...files.values()], asked);
  for (const [name, one] of files) files.set(name, template.convert(one));
  const { text: spelled, respelled } = respell(files.get(file)!);
  files.set(file, spelled);

  await loadWesl(files);
  const wanted = [...asked].filter(([name]) => !template.filled.has(name) || template.macros.has(name));
  const named = new Map(wanted.map(([name, value]) => [template.macros.get(name) ?? name, value]));
  const start = new Map([...(host?.defines ?? []), ...named]);
  const holes = [...template.macros.values()];
  const choose = (): Defines =>
    chooseDefines([...files.values()], start, holes, openHoles, (some) => readAll(gatherer, file, some));
  const first = choose();
  const joined = isWesl(file)
    ? []
    : includePreludes(given, gatherer, file, () => readAll(gatherer, file, first).module);
  const defines = joined.length > 0 ? choose() : first;
  const { notes } = readAll(gatherer, file, defines);
  missing.push(...new Set(notes.missing.flatMap(({ path }) => path ?? [])));
  const renamed = isWesl(file) || missing.length > 0 ? [] : separateModules(files, file, notes);
  const edits = standardize(files, file, unwrap(read(files, file, defines).module));
  if (renamed.length > 0) edits.push(`Items of modules that would clash in one namespace are now ${listed(renamed)}.`);
  if (joined.length > 0)
    edits.push(`The shader uses names that it does not declare, so it now includes ${listed(joined)}.`);
  if (dropped.size > 0) edits.push(`Directives that only its host knows are now comments: ${listed(dropped)}.`);
  const { module, open } = read(files, file, defines);
  const source = { file, files, module: unwrap(module), defines, template, respelled, edits, toy: toy?.toy };

  // Only now, since a message counts the lines as they were pasted.
  files.set(file, `${files.get(file)!.replace(/^\n+/, '').trimEnd()}\n`);
  return { ...source, given: new Set(named.keys()), undefined: [...open.keys()] };
}
