import { fileURLToPath } from 'node:url';

/** Assay's own folder. A bundle lies as deep in it as this file does. */
export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

function isOwnScript(): boolean {
  return process.env.npm_lifecycle_script?.includes('scripts/assay.mjs') ?? false;
}

/**
 * Makes a path on the command line mean what the user meant. npm runs our scripts in ROOT and notes the user's folder
 * in INIT_CWD. Under anyone else's script that variable is merely inherited, and the working folder is the one meant.
 */
export function enterUserFolder(): void {
  if (isOwnScript() && process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);
}

/** What the user types to start Assay. */
export function ownCommand(): string {
  if (isOwnScript()) return 'npm run -s assay --';
  return process.env.npm_lifecycle_event === 'npx' ? 'npx assay' : 'assay';
}
