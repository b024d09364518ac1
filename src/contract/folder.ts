// Which files of a folder are its project: the contracts, the files that they name, and what those include. A host lists
// the folder's names, and reads what it is asked for here. It reads nothing more, since the rest may be huge or secret.
import { LRUCache } from 'lru-cache';
import { error, isError, startOf, warning, type Diagnostic, type Span } from '../base/diagnostic.ts';
import { groupBy } from '../base/maps.ts';
import { capture } from '../base/outcome.ts';
import {
  kindOf,
  normalPath,
  PROJECT_LIMITS,
  resolvePath,
  type FileContent,
  type FolderProject,
  type Project,
} from '../base/project.ts';
import { nearest } from '../base/suggest.ts';
import { followIncludes, Listing } from '../wgsl/preprocess/includes.ts';
import type { Field } from './field.ts';
import { outlineMarkdown } from './markdown.ts';
import { parseYaml } from './yaml.ts';

/** Text that may name files: a value of a section, or with no span all of a contract that does not parse. */
interface Mention {
  text: string;
  span?: Span;
}

const ENDING = /\.(w[ge]sl|m?js|np[yz]|safetensors|png|jpe?g|gif|webp|avif|bmp)(?![\p{L}\p{N}_/-]|\.\w)/giu;
const PROSE_KEYS = new Set(['blurb', 'note', 'notes', 'hints']);
/** Backups, leftovers of a merge or a download, and what is rendered from a contract. */
const BY_PRODUCT = /(~|#|\.(bak|orig|rej|swp|tmp|html|pdf)|Zone\.Identifier)$/i;
/** A name amid other text may hold this many spaces and the like. */
const MAX_GAPS = 8;
/** Each suggestion goes through all the folder's names. */
const MAX_SUGGESTIONS = 20;

/** A served folder is listed twice a second. */
const mentions = new LRUCache<string, Mention[]>({ maxSize: 2 ** 25, sizeCalculation: (_, key) => key.length });

/** Whether the file is not a contract, but is named so nearly like one that it was likely meant to be. */
export function isAlmostContract(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (kindOf(name) || BY_PRODUCT.test(name)) return false;
  if (/\.fkc($|[^a-z]|md$)|(^|[-_, ])fkc\.(md|markdown)(\.txt)?$/i.test(name)) return true;
  const [, middle] = /\.([a-z]{2,4})\.(md|markdown)(\.txt)?$/i.exec(name) ?? [];
  return middle !== undefined && nearest(middle, ['fkc']) !== undefined;
}

export function almostContract(path: string): Diagnostic {
  const message = `\`${path}\` is not read as a contract, since its name does not end in \`.fkc.md\`. Rename it if it is one.`;
  return warning('file-skipped', message, startOf(path));
}

/** An operand may be called `notes` too, and its data is a mapping. */
function isIgnored(key: string, value: Field): boolean {
  return key.startsWith('x-') || (PROSE_KEYS.has(key) && value.entries().length === 0);
}

/** Under any key but those of prose, so that a misspelt key or a rejected section loses no file. */
function valuesIn(field: Field): Mention[] {
  const { text } = field;
  if (text !== undefined) return text.search(ENDING) < 0 ? [] : [{ text, span: field.span }];
  const parts = field.isList ? field.items() : field.entries().flatMap(([key, at]) => (isIgnored(key, at) ? [] : at));
  return parts.flatMap(valuesIn);
}

function parseMentions(path: string, text: string): Mention[] {
  const { blocks, diagnostics } = outlineMarkdown(path, text);
  if (blocks.length === 0 || diagnostics.some(isError) || blocks.some(({ closed }) => !closed)) return [{ text }];
  const values = capture(() => blocks.flatMap((block) => valuesIn(parseYaml(block, []).root)));
  return values.ok ? values.value : [{ text }];
}

function mentionsIn(path: string, content: FileContent): Mention[] {
  // Not UTF-8. Without its zeros, UTF-16 shows its plain names.
  if (typeof content !== 'string') return [{ text: new TextDecoder().decode(content).replaceAll('\0', '') }];
  if (content.search(ENDING) < 0) return [];
  const key = `${path}\0${content}`;
  const found = mentions.get(key) ?? parseMentions(path, content);
  mentions.set(key, found);
  return found;
}

/** For each file ending in `text`, the longest name before it that is one of `known`. */
function* filesIn(text: string, from: string, known: Pick<ReadonlySet<string>, 'has'>): Generator<string> {
  for (const { index, 0: ending } of text.matchAll(ENDING)) {
    const line = text
      .slice(Math.max(0, index - 2 * PROJECT_LIMITS.pathLength), index + ending.length)
      .split(/[\r\n]/)
      .at(-1)!;
    const starts = [...line.matchAll(/[\s"'`,:=*<([{]+/g)].slice(-MAX_GAPS).map((gap) => gap.index + gap[0].length);
    const paths = [0, ...starts].map((start) => resolvePath(from, line.slice(start)));
    const path = paths.find((path) => path !== undefined && known.has(path));
    if (path !== undefined) yield path;
  }
}

type Search = Generator<string[], FolderProject, Project>;

/** Yields the files that it needs next, as the listing spells them, and is given their contents. */
function* search(listing: string[]): Search {
  const spellings = groupBy([...new Set(listing)], normalPath);
  const files = new Listing(spellings);
  const contracts = [...spellings.keys()].filter((path) => kindOf(path) === 'contract');
  const wanted = new Set(contracts);
  const missing = new Map<string, Span>();
  const contents = new Map<string, FileContent | undefined>();

  function* read(paths: string[]): Generator<string[], Project, Project> {
    const unread = [...new Set(paths)].filter((path) => !contents.has(path));
    const given = unread.length > 0 ? yield unread.map((path) => spellings.get(path)![0]!) : undefined;
    for (const path of unread) contents.set(path, given!.get(spellings.get(path)![0]!));
    return contents as Project;
  }

  yield* read(contracts);
  for (const contract of contracts) {
    const named: string[] = [];
    for (const { text, span } of mentionsIn(contract, contents.get(contract) ?? '')) {
      const found = [...filesIn(text, contract, spellings)];
      for (const path of found) named.push(path);
      const path = span && found.length === 0 && resolvePath(contract, text.split('::')[0]!.trim());
      if (path) missing.set(path, span);
    }
    const includes = followIncludes(
      named.filter((path) => kindOf(path) === 'wgsl'),
      contract,
      files,
    );
    let step = includes.next();
    while (!step.done) step = includes.next(yield* read(step.value));
    for (const path of [...named, ...step.value.found.keys()]) wanted.add(path);
    for (const [path, span] of step.value.missing) missing.set(path, span);
  }

  const diagnostics = listing.filter(isAlmostContract).map(almostContract);
  const others = [...spellings.keys()].filter((path) => !wanted.has(path));
  for (const [path, span] of [...missing].slice(0, MAX_SUGGESTIONS)) {
    const meant = nearest(
      path,
      others.filter((other) => kindOf(other) === kindOf(path)),
    );
    if (meant === undefined) continue;
    diagnostics.push(warning('file-skipped', `The folder has no file \`${path}\`. Did you mean \`${meant}\`?`, span));
  }
  for (const path of wanted) {
    if (spellings.get(path)!.length === 1) continue;
    const message = `Two files are called \`${path}\`, and their names differ only in how accents are encoded. Rename or delete one.`;
    diagnostics.push(error('file-skipped', message, startOf(path)));
    wanted.delete(path);
  }
  return { paths: listing.filter((path) => wanted.has(normalPath(path))), diagnostics };
}

/**
 * `listing` has the paths of a folder's files, less those that are passed over. `read` gives the contents of some of
 * them, and may leave out those that it cannot read. No file is asked for twice.
 */
export function folderProject(listing: string[], read: (paths: string[]) => Project): FolderProject {
  const steps = search(listing);
  let step = steps.next();
  while (!step.done) step = steps.next(read(step.value));
  return step.value;
}

export async function folderProjectAsync(
  listing: string[],
  read: (paths: string[]) => Promise<Project>,
): Promise<FolderProject> {
  const steps = search(listing);
  let step = steps.next();
  while (!step.done) step = steps.next(await read(step.value));
  return step.value;
}
