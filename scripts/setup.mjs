// Installs what a fresh clone lacks: the packages and, with --browser, a browser.
// It runs before anything is installed, so it imports only Node's own modules until it has installed the rest.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

function stop(message) {
  console.error(message);
  process.exit(1);
}

/** Through a shell, which Windows needs to find npm. Output goes to stderr, as stdout may be promised to JSON. */
function succeeds(command, env = {}) {
  console.error(`> ${command}`);
  return spawnSync(command, { shell: true, stdio: ['ignore', 2, 2], env: { ...process.env, ...env } }).status === 0;
}

function checkNode() {
  const least = readJson('package.json').engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(least, 'en', { numeric: true }) < 0) {
    stop(`Assay needs Node ${least} or later, and this is ${process.versions.node}. See https://nodejs.org.`);
  }
}

function hasPackages() {
  // npm writes this record of what it installed last of all.
  const record = 'node_modules/.package-lock.json';
  if (!existsSync(record)) return false;
  const installed = readJson(record).packages;
  return Object.entries(readJson('package-lock.json').packages).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
}

async function installBrowser() {
  const { tsImport } = await import('tsx/esm/api');
  const { findBrowser } = await tsImport('../src/node/browser.ts', import.meta.url);
  const chosen = process.env.ASSAY_BROWSER;
  if (chosen && !existsSync(chosen)) stop(`ASSAY_BROWSER must be the path of a browser, and there is no ${chosen}.`);
  if (findBrowser()) return;

  // On Ubuntu the package is only a stub for a snap.
  const isDebian = existsSync('/etc/os-release') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'));
  if (isDebian && process.getuid() === 0) {
    const apt = 'apt-get -qq -o DPkg::Lock::Timeout=300';
    succeeds(`${apt} update; ${apt} install -y --no-install-recommends chromium`, {
      DEBIAN_FRONTEND: 'noninteractive',
    });
  }
  if (!findBrowser()) succeeds('npx playwright install chromium --no-shell');
  if (!findBrowser()) {
    stop('No browser could be installed. Install Chrome or Chromium, or set ASSAY_BROWSER to the path of one.');
  }
}

checkNode();
if (!hasPackages() && !succeeds('npm ci --include=dev --no-audit --no-fund --loglevel=error')) {
  stop('The packages could not be installed: see what npm says above.');
}
if (process.argv.includes('--browser')) await installBrowser();
