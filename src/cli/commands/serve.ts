// The command that serves the app, which a checkout first builds.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { AssayError } from '../../index.ts';
import { loadFolder } from '../../node/folder.ts';
import type { CommandOutput } from '../output.ts';
import { ROOT } from '../paths.ts';
import { startServer, type ServerOptions } from '../server.ts';
import { printable } from '../terminal.ts';

const SITE = join(ROOT, 'dist');
const PAGE = join(SITE, 'index.html');
const SOURCE_FILES = ['index.html', 'vite.config.ts', 'package-lock.json'];
const SOURCE_FOLDERS = ['src', 'public', 'scripts'];
const NOT_PACKED =
  "This copy of Assay lacks the app, which the package's `prepare` script builds. Install it again, with scripts allowed.";

function changedAt(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function isStale(): boolean {
  // Folders count too: removing a file changes only its folder.
  const beneath = SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).map((path) => join(folder, path)),
  );
  const builtAt = changedAt(PAGE);
  return [...SOURCE_FILES, ...SOURCE_FOLDERS, ...beneath].some((path) => changedAt(join(ROOT, path)) > builtAt);
}

/** In a checkout, builds the app unless SITE is newer than its sources. A package has SITE in their place. */
function buildSite(): void {
  if (!existsSync(join(ROOT, 'vite.config.ts'))) {
    if (existsSync(PAGE)) return;
    throw new AssayError('build', NOT_PACKED);
  }
  if (!isStale()) return;
  const vite = join(ROOT, 'node_modules/vite/bin/vite.js');
  if (!existsSync(vite)) throw new AssayError('build', 'Building the app needs `npm ci --include=dev` first.');
  process.stderr.write('Building the app…\n');
  // A process of its own gives the bundler's memory back, and keeps its words off stdout.
  const { status } = spawnSync(process.execPath, [vite, 'build', '--logLevel', 'error'], {
    cwd: ROOT,
    env: { ...process.env, NODE_ENV: 'production' },
    stdio: ['ignore', process.stderr, process.stderr],
  });
  if (status !== 0) throw new AssayError('build', 'The app could not be built. `npm run build` says why.');
}

/** Resolves once the server listens, which then keeps the process alive. */
export async function serveApp(
  folder: string | undefined,
  address: Pick<ServerOptions, 'port' | 'strictPort'>,
): Promise<CommandOutput> {
  const diagnostics = folder === undefined ? [] : loadFolder(folder).diagnostics;
  buildSite();
  const { url } = await startServer({ site: SITE, ...address, folder });
  const saving = folder === undefined ? [] : [`It follows ${printable(folder)}, and saves your edits there.`];
  const lines = (): string[] => [`Assay is at ${url}`, ...saving, 'Ctrl+C stops it.'];
  return { document: { url }, lines, diagnostics, folder };
}
