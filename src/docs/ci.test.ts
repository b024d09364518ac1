// The guide's recipes for CI, each on a right kernel and then on a wrong one.
import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect } from 'vitest';
import { parse } from 'yaml';
import { currentBundle } from '../../scripts/bundle.mjs';
import { ROOT } from '../cli/paths.ts';
import { commitAll, inFolder, tempFolder } from '../cli/testing.ts';
import { DOUBLE, project } from '../engine/testing.ts';
import { testPage } from './testing.ts';

/** Right on the written case, whose length is 10. */
const WRONG = DOUBLE.replace('id.x < len', 'id.x < min(len, 10)');

testPage('docs/guide/ci.md', async ({ take }) => {
  const cwd = tempFolder({
    ...inFolder('kernels/old', project()),
    'kernels.test.js': take('js', 'vitest'),
    'package.json': '{ "type": "module" }',
    // These stand for `npm ci`. scripts/release.mjs installs the real package.
    'node_modules/assay/package.json': '{ "type": "module", "exports": "./index.js" }',
    'node_modules/assay/index.js': `export * from '${await currentBundle()}index.js';`,
    'bin/npx': `#!/bin/sh\nshift\nexec "${process.execPath}" "${join(ROOT, 'scripts/assay.mjs')}" "$@"`,
  });
  chmodSync(join(cwd, 'bin/npx'), 0o755);
  symlinkSync(join(ROOT, 'node_modules/vitest'), join(cwd, 'node_modules/vitest'));
  commitAll(cwd);
  commitAll(cwd, inFolder('kernels/new', project()));

  const env = { ...process.env, NO_COLOR: '1', PATH: join(cwd, 'bin') + delimiter + process.env.PATH };
  const run = (command, ...args) => {
    const { status, stdout, stderr } = spawnSync(command, args, { cwd, env, encoding: 'utf8' });
    return { status, output: stdout + stderr };
  };
  const { steps } = parse(take('yaml', 'runs-on')).jobs.kernels;
  const [install, test, compare] = steps.flatMap((step) => step.run ?? []);
  const junit = () => readFileSync(join(cwd, steps.at(-1).with.path), 'utf8');
  const vitest = () => run(process.execPath, join(ROOT, 'node_modules/vitest/vitest.mjs'), 'run');
  const ended = (status, pattern) => ({ status, output: expect.stringMatching(pattern) });
  expect(install).toBe('npm ci');

  expect(run('bash', '-ec', test)).toEqual(ended(0, /2 of 2 folders passed/));
  expect(junit()).toContain('<testsuites name="assay" tests="4" failures="0" errors="0">');
  // No test may depend on a time, so the limit is one that no noise reaches.
  expect(run('bash', '-ec', compare.replace('1.1', '1000'))).toEqual(ended(0, /new \/ old time/));
  expect(vitest()).toEqual(ended(0, /2 passed/));

  writeFileSync(join(cwd, 'kernels/new/k.wgsl'), WRONG);
  expect(run('bash', '-ec', test)).toEqual(ended(1, /These did not: kernels\/new/));
  expect(junit()).toContain('failures="1"');
  expect(vitest()).toEqual(ended(1, /1 failed \| 1 passed[^]*k.wgsl:\d+ unwritten/));
});
