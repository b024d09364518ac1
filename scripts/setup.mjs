// Installs what a fresh clone lacks: the packages, and whichever of --browser, --firefox and --f16 is asked for.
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

async function load(path) {
  const { tsImport } = await import('tsx/esm/api');
  return tsImport(path, import.meta.url);
}

function checkSetting(name) {
  const chosen = process.env[name];
  if (chosen && !existsSync(chosen)) stop(`${name} must be the path of a browser, and there is no ${chosen}.`);
}

/** Only as root on Debian. On Ubuntu a browser's package is only a stub for a snap. */
function installFromDebian(name) {
  const isDebian = existsSync('/etc/os-release') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'));
  if (!isDebian || process.getuid() !== 0) return;
  const apt = 'apt-get -qq -o DPkg::Lock::Timeout=300';
  succeeds(`${apt} update; ${apt} install -y --no-install-recommends ${name}`, { DEBIAN_FRONTEND: 'noninteractive' });
}

async function installBrowser() {
  const { findBrowser } = await load('../src/node/browser.ts');
  checkSetting('ASSAY_BROWSER');
  if (!findBrowser()) installFromDebian('chromium');
  if (!findBrowser()) succeeds('npx playwright install chromium --no-shell');
  if (!findBrowser()) {
    stop('No browser could be installed. Install Chrome or Chromium, or set ASSAY_BROWSER to the path of one.');
  }
}

async function installFirefox() {
  const { findFirefox } = await load('./firefox.ts');
  const { TOOLS } = await load('./tools.ts');
  checkSetting('ASSAY_FIREFOX');
  if (!findFirefox()) installFromDebian('firefox-esr');
  if (!findFirefox()) succeeds(`npx @puppeteer/browsers install firefox@stable --path "${TOOLS}"`);
  if (!findFirefox()) stop('Firefox could not be installed. Install it, and set ASSAY_FIREFOX to its path.');
}

/** SwiftShader has no f16, and Dawn rejects Debian's lavapipe. Other systems' GPUs have f16 themselves. */
async function installLavapipe() {
  const { findLavapipe, LAVAPIPE } = await load('./tools.ts');
  if (process.platform !== 'linux' || findLavapipe()) return;
  succeeds(`micromamba create --yes --quiet --prefix "${LAVAPIPE}" --override-channels -c conda-forge mesa-lavapipe`);
  if (!findLavapipe())
    console.error('Lavapipe, which the F16 tests run on, could not be installed. It takes micromamba.');
}

checkNode();
if (!hasPackages() && !succeeds('npm ci --include=dev --no-audit --no-fund --loglevel=error')) {
  stop('The packages could not be installed: see what npm says above.');
}
if (process.argv.includes('--browser')) await installBrowser();
if (process.argv.includes('--firefox')) await installFirefox();
if (process.argv.includes('--f16')) await installLavapipe();
