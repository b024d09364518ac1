// The files of a served folder that were made or opened in the page. They stay in its project though no contract names them.
import * as z from 'zod/mini';

const PATHS = z.array(z.string());

const keyFor = (folder: string): string => `assay.made.${folder}`;

export function readMade(folder: string): Set<string> {
  try {
    return new Set(PATHS.parse(JSON.parse(localStorage.getItem(keyFor(folder)) ?? '[]')));
  } catch {
    return new Set();
  }
}

/** Notes that these files have come and gone, beside what other tabs have noted. */
export function noteMade(folder: string, added: string[], gone: string[]): void {
  const paths = [...new Set([...readMade(folder), ...added])].filter((path) => !gone.includes(path));
  try {
    localStorage.setItem(keyFor(folder), JSON.stringify(paths));
  } catch {
    // The files are on disk all the same, and show again once a contract names them.
  }
}
