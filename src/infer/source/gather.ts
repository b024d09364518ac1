// The files that a shader includes, from among those that were given with it.
import { getOrInsert } from '../../base/maps.ts';
import { resolvePath, type Project } from '../../base/project.ts';
import { includedBy, isWesl } from '../../wgsl/preprocess/includes.ts';
import { Modules } from './modules.ts';

export const CONTRACT_FILE = 'contract.fkc.md';

const partsOf = (path: string): string[] =>
  path
    .toLowerCase()
    .replace(/\.w[ge]sl$/, '')
    .split('/')
    .reverse();

export function relativePath(from: string, to: string): string {
  const [ours, theirs] = [from.split('/').slice(0, -1), to.split('/')];
  const shared = [...ours, null].findIndex((folder, i) => folder !== theirs[i]);
  return [...ours.slice(shared).map(() => '..'), ...theirs.slice(shared)].join('/');
}

/** A project cannot reach above its folder, so such an include is sought inside it. Some hosts write no quotes, or `use`. */
export function withInnerIncludes(written: string, file: string): string {
  const spelled = written.replace(/^use[ \t]+([\w./-]+\.wgsl);/gm, '#include $1');
  const text = spelled.replace(/^([ \t]*#include[ \t]+)<?([\w./-]+\.\w+)>?/gm, '$1"$2"');
  return text.replace(/^([ \t]*#[ \t]*include[ \t]*")((?:\.\.\/)+)(?=(.*)")/gm, (whole, head, up, rest) =>
    resolvePath(file, up + rest) === undefined ? head : whole,
  );
}

export class Gatherer {
  readonly files = new Map<string, string>();
  private readonly modules: Modules;
  /** Where each given file was first put for an include. */
  private readonly places = new Map<string, string>();

  /** `convert` makes a file's text what the project should hold. */
  constructor(
    private readonly given: Project,
    private readonly entry: string,
    private readonly convert: (text: string, path: string) => string,
  ) {
    this.modules = new Modules(given);
  }

  /** Adds the file, and all that it may include under any defines. */
  add(path: string, text: string): void {
    const { files, given } = this;
    this.put(path, text);
    // Those that are gathered have been converted, and may so ask for other names.
    const both = {
      get: (one: string) => files.get(one),
      has: (one: string) => files.has(one) || given.has(one),
      keys: () => new Set([...files.keys(), ...given.keys()]).keys(),
    } as unknown as Project;
    for (let count = 0; count < files.size;) {
      count = files.size;
      const { found, missing } = includedBy(both, [this.entry], CONTRACT_FILE);
      for (const one of found.keys()) this.include(one, one);
      for (const one of missing.keys()) this.include(this.likeliest(one), one);
    }
  }

  /** Adds a file that is not where the shader looks for it, and tells whether there was one. */
  seek(path: string): boolean {
    const text = this.files.has(path) ? undefined : this.given.get(this.likeliest(path) ?? '\0');
    if (typeof text === 'string') this.add(path, text);
    return typeof text === 'string';
  }

  private put(path: string, text: string): void {
    this.files.set(path, this.convert(text, path));
    for (const [from, to] of this.modules.importedBy(text, path)) this.copy(from, to);
  }

  /** A host may look in several folders, so one file can be asked for under two paths. It must still come in once. */
  private include(from: string | undefined, to: string): void {
    if (from === undefined || this.files.has(to)) return;
    const first = getOrInsert(this.places, from, () => to);
    if (first === to || isWesl(this.entry)) this.copy(from, to);
    else this.files.set(to, `#include "${relativePath(to, first)}"\n`);
  }

  private copy(from: string | undefined, to: string): void {
    const text = from === undefined || this.files.has(to) ? undefined : this.given.get(from);
    if (typeof text === 'string') this.put(to, text);
  }

  /** The file whose path is most like `wanted`, unless two are. Dropped files come without their folders. */
  private likeliest(wanted: string): string | undefined {
    const parts = partsOf(wanted);
    const scored = [...this.given.keys()].flatMap((path) => {
      const theirs = partsOf(path);
      const ending = [...parts, null].findIndex((part, i) => part !== theirs[i]);
      const shared = theirs.filter((part) => parts.includes(part) || partsOf(this.entry).includes(part)).length;
      return ending > 0 && path !== this.entry ? { path, score: ending + shared / (1 + theirs.length) } : [];
    });
    const [best, next] = scored.sort((a, b) => b.score - a.score);
    return best && best.score !== next?.score ? best.path : undefined;
  }
}
