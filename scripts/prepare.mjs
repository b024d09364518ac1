// npm's `prepare`: builds the site and the library that a package carries. It is the only script that an install from
// git runs, but npm also runs it on every `npm ci` in a checkout, where it does nothing.
import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = realpathSync(fileURLToPath(new URL('..', import.meta.url)));
/** Settings of the npm that is packing, which would mislead the one that installs the build's tools. */
const OUTER = /^npm_(package_resolved|config_(global|location|dry_run|allow_scripts|package_lock.*))$/i;

/**
 * To prepare a clone, npm runs `npm install` in it, which inherits `-g`. That puts a link to the clone where the package
 * is to go, and the clone is then deleted. It would displace the dependencies too, were they unpacked by then: they are
 * not, since npm first unpacks a package that bundles one. Both can go once npm stops handing `-g` down.
 */
function undoGlobalLink() {
  const prefix = process.env.npm_config_global_prefix;
  if (!prefix || !basename(ROOT).startsWith('git-clone')) return;
  const place = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'assay');
  if (!existsSync(place) || !lstatSync(place).isSymbolicLink() || realpathSync(place) !== ROOT) return;
  unlinkSync(place);
  mkdirSync(place);
}

/** Output goes to stderr, since `npm pack` prints the file's name on stdout. */
function node(...args) {
  const inherited = Object.entries(process.env).filter(([name]) => !OUTER.test(name));
  const env = { ...Object.fromEntries(inherited), NODE_ENV: 'production' };
  const { status } = spawnSync(process.execPath, args, { cwd: ROOT, env, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

// This names a folder only while npm packs that folder.
if (isAbsolute(process.env.npm_package_resolved ?? '')) {
  undoGlobalLink();
  node('scripts/setup.mjs');
  node('node_modules/vite/bin/vite.js', 'build', '--logLevel', 'error');
  node('scripts/bundle.mjs');
  node('node_modules/typescript/bin/tsc', '-p', 'tsconfig.types.json');
}
