import { kindOf, pathMistake, PROJECT_LIMITS } from '../base/project.ts';

export interface ListedFile {
  path: string;
  /** In bytes; text is UTF-8. */
  size: number;
}

/** A size for a message, rounded up so that one just past a limit does not read as the limit. */
export function mebibytes(bytes: number): string {
  return `${Math.ceil((10 * bytes) / 2 ** 20) / 10} MiB`;
}

/** Cut short, since an untrusted name may be of any length. */
export function quoted(path: string): string {
  return `\`${path.length > 80 ? `${path.slice(0, 80)}…` : path}\``;
}

/** A clause for a message. */
export function spelledTwice(path: string): string {
  return `two files are called ${quoted(path)}, and their names differ only in how accents are encoded`;
}

/** Two paths that cannot both be on one disk, where the disk ignores letter case and Unicode form. */
export function clashOf(paths: string[]): string | undefined {
  const seen = new Map<string, { spelling: string; isFile: boolean }>();
  for (const path of paths) {
    const ends = [...path.matchAll(/\/|$/g)].map((match) => match.index);
    for (const end of ends) {
      const [spelling, isFile] = [path.slice(0, end), end === path.length];
      const key = spelling.normalize('NFC').toLowerCase();
      const other = seen.get(key);
      if (other === undefined) seen.set(key, { spelling, isFile });
      else if (other.isFile !== isFile) return `${quoted(spelling)} is both a file and a folder`;
      else if (other.spelling !== spelling) {
        return `${quoted(other.spelling)} and ${quoted(spelling)} differ only in letter case or in how accents are encoded`;
      } else if (isFile) return `${quoted(path)} is listed twice`;
    }
  }
  return undefined;
}

/** Why files of these names and sizes would be too much for a project: a clause for a message. */
export function limitMistake(entries: ListedFile[]): string | undefined {
  const { files, textBytes, totalBytes } = PROJECT_LIMITS;
  if (entries.length > files) return `it has more than ${files} files, the most that a project may have`;
  const long = entries.find(({ path, size }) => kindOf(path) !== 'data' && size > textBytes);
  if (long) return `${quoted(long.path)} is ${mebibytes(long.size)}, and a text file may be ${mebibytes(textBytes)}`;
  const total = entries.reduce((sum, { size }) => sum + size, 0);
  if (total > totalBytes) return `its files take ${mebibytes(total)}, and a project may take ${mebibytes(totalBytes)}`;
  return undefined;
}

/** Why these files could not be written out as a project on every system: a clause for a message. */
export function listingMistake(entries: ListedFile[]): string | undefined {
  const paths = entries.map(({ path }) => path);
  const bad = paths.find(pathMistake);
  if (bad !== undefined) return `the path ${quoted(bad)} ${pathMistake(bad)}`;
  return limitMistake(entries) ?? clashOf(paths);
}
