// Installs this tree as a user would, from a tarball into a project and from a git URL globally, and uses each copy.
// The git URL is that of a snapshot in a repository of its own, so the checkout's history plays no part.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { chromium } from '@playwright/test';
import { build, preview } from 'vite';
import playwright from '../playwright.config.ts';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const NOT_SOURCE = ['.git', 'node_modules', 'dist', 'lib', 'test-results'];
const NOT_SHIPPED = /\.test\.|\btesting\.ts$|\.map$|^(e2e|public|src)\/|^lib\/(checkout|draft)-/;
/** Only against a hang. */
const timeout = 15 * 60_000;
// Under a git hook or an npm script, these would point back at the checkout.
const OUTER = /^(GIT_(DIR|WORK_TREE|INDEX_FILE)|npm_(lifecycle|package)_.*|npm_config_(loglevel|local_prefix))$/;
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OUTER.test(name)));

const temp = realpathSync(mkdtempSync(join(tmpdir(), 'assay-release-')));
process.on('exit', () => rmSync(temp, { recursive: true, force: true, maxRetries: 3 }));

function folder(name) {
  mkdirSync(join(temp, name));
  return join(temp, name);
}

function run(cwd, command, ...args) {
  const { status, stdout, stderr, error } = spawnSync(command, args, { cwd, env, timeout, encoding: 'utf8' });
  assert.equal(status, 0, `${[command, ...args].join(' ')} failed:\n${error ?? stdout + stderr}`);
  return stdout;
}

/** When each thing beneath `root` last changed. */
function stamps(root) {
  return new Map(readdirSync(root, { recursive: true }).map((path) => [path, lstatSync(join(root, path)).mtimeMs]));
}

function checkContents(home, modules) {
  const own = [...stamps(home).keys()].filter((path) => !path.startsWith('node_modules'));
  for (const path of own.filter((path) => lstatSync(join(home, path)).isFile())) {
    assert.doesNotMatch(path, NOT_SHIPPED);
    const text = readFileSync(join(home, path), 'latin1');
    assert(!text.includes(temp) && !text.includes('_cacache'), `${path} names the folder that it was built in.`);
  }
  assert(existsSync(join(modules, 'webgpu')));
  for (const name of ['vite', 'tsx', 'react', 'monaco-editor'])
    assert(!existsSync(join(modules, name)), `${name} came along.`);
}

async function get(url, type) {
  const response = await fetch(url, { signal: AbortSignal.timeout(timeout) });
  assert.equal(response.status, 200, `${url} gave status ${response.status}.`);
  assert.match(response.headers.get('content-type'), type);
  return response.text();
}

async function checkServe(bin, cwd, args) {
  const server = spawn(bin, [...args, '--port', '0'], { cwd, env, timeout, stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(server, 'exit');
  try {
    let url;
    for await (const line of createInterface(server.stdout)) if ((url = /http:\S+/.exec(line)?.[0])) break;
    assert(url, 'The server ended without giving its address.');
    const script = /<script[^>]* src="([^"]+)"/.exec(await get(url, /html/));
    assert(script, 'The page names no script.');
    assert.notEqual(await get(new URL(script[1], url), /javascript/), '');
  } finally {
    server.kill('SIGKILL');
    await ended;
  }
}

async function use(name, { bin, home, modules }) {
  checkContents(home, modules);
  const before = stamps(home);
  const cwd = folder(`work with ${name}`);
  const assay = (...args) => JSON.parse(run(cwd, bin, ...args, '--json'));
  const verdicts = ({ results }) => [...new Set(results.map(({ verdict }) => verdict))];

  assay('init', 'first');
  assert.deepEqual(verdicts(assay('run', 'first')), ['pass']);
  assert.deepEqual(verdicts(assay('check', 'first')), ['pass']);
  assert(assay('tune', 'first', '--budget', '1').decisions[0].winner);
  await checkServe(bin, cwd, []);
  await checkServe(bin, cwd, ['serve', 'first']);
  // Taking away the right to write would not stop root.
  assert.deepEqual(stamps(home), before, 'Assay wrote to its own folder, which may be read-only.');
  console.log(`Installed from ${name}: init, run, check, tune and serve work.`);
}

const SCRIPT = `import { open } from 'assay';
const project = await open('first');
const { results } = await project.run({ timing: false });
await project.close();
console.log(JSON.stringify(results.map(({ verdict, medianNs }) => [verdict, medianNs])));
`;

/** The second reference is right only where it can see neither the page nor the network. */
const PAGE = `<!doctype html><script type="module">
import { open } from 'assay';
const files = import.meta.glob('./first/*', { query: '?raw', import: 'default', eager: true });
const blind = 'export default ({ x, out }) => out.set(x.map((v) => (globalThis.fetch || globalThis.document ? 0 : 2 * v)));';
async function verdictOf(source, options) {
  const project = await open(source, options);
  const { results } = await project.run({ timing: false });
  const exported = await project.export({ mode: 'disabled' });
  await project.close();
  return [results[0].verdict, exported.files.some(({ text }) => text.includes('@compute'))];
}
window.verdicts = (async () => {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  return [
    await verdictOf(files),
    await verdictOf({ ...files, './first/reference.js': blind }, { device }),
    await verdictOf({ ...files, './first/reference.js': blind.replace('2 *', '3 *') }, { device }),
  ];
})();
</script>
`;

const TYPED = `import { AssayError, open, type PreparedKernel, type Verdict } from 'assay';
export async function use(device: GPUDevice): Promise<[Verdict, number | null, PreparedKernel, string]> {
  const project = await open({ 'contract.fkc.md': '' }, { device });
  const { results } = await project.run({ case: 'small', timing: false });
  // @ts-expect-error There is no such option.
  await project.check({ timing: false });
  // @ts-expect-error A budget is a number.
  await project.tune({ budget: 'soon' });
  // @ts-expect-error A result has no such field.
  results[0].speed;
  return [results[0].verdict, results[0].medianNs, await project.prepare({ budget: 1 }), new AssayError('usage', '').code];
}
`;

async function verdictsInPage(root) {
  const config = { root, configFile: false, logLevel: 'error' };
  await build(config);
  const server = await preview({ ...config, preview: { host: '127.0.0.1', port: 0 } });
  const browser = await chromium.launch(playwright.use.launchOptions);
  try {
    const page = await browser.newPage();
    await page.goto(server.resolvedUrls.local[0]);
    return await page.evaluate(() => window.verdicts);
  } finally {
    await browser.close();
    await server.close();
  }
}

/** `project` has the package among its dependencies. */
async function useLibrary({ project, bin }) {
  run(project, bin, 'init', 'first');
  const files = { 'script.mjs': SCRIPT, 'index.html': PAGE, 'typed.mts': TYPED };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(project, name), text);
  // It must also end by itself.
  assert.deepEqual(JSON.parse(run(project, process.execPath, 'script.mjs')), [['pass', null]]);
  assert.deepEqual(await verdictsInPage(project), [
    ['pass', true],
    ['pass', true],
    ['fail', false],
  ]);
  const tsc = [join(ROOT, 'node_modules/typescript/bin/tsc'), '--noEmit', '--strict', '--skipLibCheck', 'typed.mts'];
  run(project, process.execPath, ...tsc, '--module', 'nodenext');
  run(project, process.execPath, ...tsc, '--module', 'esnext', '--moduleResolution', 'bundler');
  console.log('Installed from a tarball: the library works in a Node script and a Vite page, and has its types.');
}

function fromTarball() {
  const tarball = join(temp, run(ROOT, 'npm', 'pack', '--silent', '--pack-destination', temp).trim());
  const project = folder('a project');
  writeFileSync(join(project, 'package.json'), '{}');
  run(project, 'npm', 'install', '--no-audit', tarball);
  const modules = join(project, 'node_modules');
  return { project, bin: join(modules, '.bin/assay'), home: join(modules, 'assay'), modules };
}

function fromGit() {
  const source = join(temp, 'source');
  cpSync(ROOT, source, { recursive: true, filter: (path) => !NOT_SOURCE.includes(relative(ROOT, path)) });
  const settings = ['user.name=Assay', 'user.email=assay@example.org', 'commit.gpgSign=false', 'core.hooksPath=none'];
  const git = (...args) => run(source, 'git', ...settings.flatMap((setting) => ['-c', setting]), ...args);
  git('init');
  git('add', '.');
  git('commit', '--quiet', '--message', 'Snapshot');
  const prefix = folder('a prefix');
  run(temp, 'npm', 'install', '--no-audit', '--global', '--prefix', prefix, `git+${pathToFileURL(source)}`);
  const home = join(prefix, 'lib/node_modules/assay');
  return { bin: join(prefix, 'bin/assay'), home, modules: join(home, 'node_modules') };
}

const installed = fromTarball();
await use('a tarball', installed);
await useLibrary(installed);
// A package has the gallery only in its built app.
const benched = run(installed.project, installed.bin, 'bench', '--kernel', 'transpose', '--budget', '10', '--json');
assert.equal(JSON.parse(benched).reports[0].rows[0].kernel, 'transpose');
if (spawnSync('git', ['--version']).error) console.log('Not tried: an install from a git URL, which needs git.');
else await use('a git URL', fromGit());
