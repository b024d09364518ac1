import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Assay's own folder. */
export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/**
 * What a path on the command line means. npm runs our scripts in ROOT and notes the user's folder in INIT_CWD.
 * Under anyone else's script that variable is merely inherited, and the working folder is the one meant.
 */
export function userPath(path: string): string {
  const { INIT_CWD = '', npm_lifecycle_script: script = '' } = process.env;
  return resolve(script.includes('scripts/assay.mjs') ? INIT_CWD : '', path);
}
