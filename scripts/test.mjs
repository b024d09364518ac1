// Runs the unit tests, those that need f16, and the browser tests, and ends with one count over all.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const vitest = (...options) => ({
  args: (report) => [
    'node_modules/vitest/vitest.mjs',
    'run',
    ...options,
    '--reporter=default',
    '--reporter=json',
    `--outputFile=${report}`,
  ],
  count: (report) => ({ passed: report.numPassedTests, failed: report.numFailedTests }),
});

const RUNNERS = {
  vitest: vitest(),
  'vitest on f16': vitest('--mode=f16'),
  playwright: {
    args: () => ['node_modules/@playwright/test/cli.js', 'test', '--reporter=list,json'],
    env: (report) => ({ PLAYWRIGHT_JSON_OUTPUT_FILE: report }),
    count: ({ stats }) => ({ passed: stats.expected, failed: stats.unexpected + stats.flaky }),
  },
};

function run(name, { args, env, count }, report) {
  const { status } = spawnSync(process.execPath, args(report), {
    stdio: 'inherit',
    env: { ...process.env, ...env?.(report) },
  });
  const { passed, failed } = existsSync(report)
    ? count(JSON.parse(readFileSync(report, 'utf8')))
    : { passed: 0, failed: 0 };
  if (failed > 0 || (status === 0 && passed > 0)) return { passed, failed };
  console.log(`${name} ${status === 0 ? 'ran no tests' : 'failed outside any test'}, which counts as one failure.`);
  return { passed, failed: 1 };
}

const folder = mkdtempSync(join(tmpdir(), 'assay-tests-'));
const counts = Object.entries(RUNNERS).map(([name, runner]) => run(name, runner, join(folder, `${name}.json`)));
rmSync(folder, { recursive: true });

const total = (key) => counts.reduce((sum, count) => sum + count[key], 0);
console.log(`\n${total('passed')} passed, ${total('failed')} failed`);
process.exitCode = total('failed') === 0 ? 0 : 1;
