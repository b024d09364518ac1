// Bundles the command line and the library into lib/. Loading the sources file by file would take longer than a small run.
import { createHash, randomUUID } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { embedded } from './embedded.mjs';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const LIB = join(ROOT, 'lib');
/** A command that is still running may yet load a part of the bundle that it started with. */
const KEPT_BUNDLES = 10;

async function build(outDir, { input, external, ...config }) {
  const vite = await import('vite').catch(() => {
    console.error('assay: A checkout needs its packages first. Run `npm ci --include=dev`.');
    process.exit(2);
  });
  // Vite sets this for its own process, which here goes on to be the command's.
  const { NODE_ENV } = process.env;
  await vite.build({
    configFile: false,
    envDir: false,
    root: ROOT,
    publicDir: false,
    logLevel: 'error',
    plugins: [embedded()],
    ssr: { noExternal: true },
    build: {
      ...config,
      outDir,
      emptyOutDir: true,
      target: 'es2023',
      minify: false,
      license: { fileName: 'THIRD-PARTY-LICENSES.md' },
      rolldownOptions: {
        input,
        external,
        preserveEntrySignatures: 'allow-extension',
        // Importing one name from src/index.ts must not load all the rest.
        treeshake: { moduleSideEffects: (id) => id.includes('node_modules') },
        // All in one folder, since some find a file beside their own.
        output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
      },
    },
  });
  if (NODE_ENV === undefined) delete process.env.NODE_ENV;
}

/** With all packages but the native ones inside. */
async function bundleForNode(outDir) {
  const input = { cli: 'src/cli/main.ts', index: 'src/node/index.ts', 'gpu-process': 'src/node/gpu-process.ts' };
  await build(outDir, { ssr: true, input, external: ['webgpu', 'playwright-core'] });
  cpSync(join(ROOT, 'src/node/sandbox'), join(outDir, 'sandbox'), { recursive: true });
}

/** What a package carries. A page's bundler gets the dependencies as imports, so that it can share them. */
async function bundleForPackage() {
  // tsconfig.types.json fills it again.
  rmSync(join(LIB, 'types'), { recursive: true, force: true });
  await bundleForNode(join(LIB, 'node'));
  const names = Object.keys(JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).dependencies);
  const external = (id) => names.some((name) => id === name || id.startsWith(`${name}/`));
  const input = { index: 'src/browser/index.ts' };
  await build(join(LIB, 'browser'), { lib: { entry: input, formats: ['es'] }, input, external });
}

/** Of all that a bundle for Node is made from. It goes by content, since a file's time may go back or stand still. */
function digestOfSources() {
  const sources = readdirSync(join(ROOT, 'src'), { recursive: true })
    .filter((path) => /\.(ts|m?js|json)$/.test(path) && !/^(app|docs)\b|\.test\.ts$/.test(path))
    .map((path) => join('src', path));
  const installed = 'node_modules/.package-lock.json';
  const hash = createHash('sha256');
  for (const path of [
    ...sources.sort(),
    'package.json',
    'tsconfig.json',
    'scripts/bundle.mjs',
    'scripts/embedded.mjs',
    installed,
  ]) {
    // An editor's lock file may be a link to nothing.
    if (existsSync(join(ROOT, path))) hash.update(`\0${path}\0`).update(readFileSync(join(ROOT, path)));
  }
  return hash.digest('hex').slice(0, 16);
}

function removeOldBundles() {
  const madeAt = (name) => statSync(join(LIB, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const bundles = readdirSync(LIB).filter((name) => name.startsWith('checkout-'));
  for (const name of bundles.sort((a, b) => madeAt(b) - madeAt(a)).slice(KEPT_BUNDLES))
    rmSync(join(LIB, name), { recursive: true, force: true });
}

/**
 * The folder of a bundle of the sources as they are now. It is named after them, and appears whole or not at all, so
 * any number of commands may start at once.
 */
export async function currentBundle() {
  const digest = digestOfSources();
  const folder = join(LIB, `checkout-${digest}`);
  if (existsSync(folder)) return pathToFileURL(`${folder}/`);
  const draft = join(LIB, `draft-${randomUUID()}`);
  try {
    await bundleForNode(draft);
    if (digestOfSources() === digest) renameSync(draft, folder);
  } catch (thrown) {
    // Unless another command was first.
    if (!existsSync(folder)) throw thrown;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  removeOldBundles();
  return currentBundle();
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await bundleForPackage();
