// `assay test` as CI runs it, and commands that are cut short.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DOUBLE, project } from '../../engine/testing.ts';
import { ROOT } from '../paths.ts';
import { assay, inFolder, json, tempFolder } from '../testing.ts';

const SIMULATOR = ['--adapter', 'simulator'];

test('tests every folder, and says which one each result and diagnostic is of', () => {
  const cwd = tempFolder({ ...inFolder('a', project({ reference: undefined })), ...inFolder('b', project()) });
  const { status, results, audits, diagnostics } = json(cwd, ['test', 'a', 'b', '--junit', 'out/j.xml', ...SIMULATOR]);
  expect(status).toBe(1);
  expect(new Set(results.map(({ folder, verdict }) => `${folder} ${verdict}`))).toEqual(
    new Set(['a unverified', 'b pass']),
  );
  expect(audits).toMatchObject([{ folder: 'a' }, { folder: 'b' }]);
  expect(diagnostics).toMatchObject([{ folder: 'a', file: 'contract.fkc.md', code: 'unverified' }]);
  expect(readFileSync(join(cwd, 'out/j.xml'), 'utf8')).toMatch(
    /name="a" tests="2" failures="2"[^]*name="b" tests="2" failures="0"/,
  );

  // The report of the run before must not stand for this one.
  expect(json(cwd, ['test', 'b', 'c', '--junit', 'out/j.xml'])).toMatchObject({
    status: 2,
    diagnostics: [{ code: 'not-found' }],
  });
  expect(readFileSync(join(cwd, 'out/j.xml'), 'utf8')).toContain('tests="1" failures="0" errors="1"');
});

test('a folder that cannot start does not hide the others', () => {
  const cwd = tempFolder({ ...inFolder('a', project()), ...inFolder('b', project({ wgsl: { only: DOUBLE } })) });
  const { status, stdout } = assay(cwd, ['test', 'a', 'b', '--variant', 'only', ...SIMULATOR]);
  expect([status, stdout]).toEqual([1, expect.stringMatching(/no variant `only`[^]*✓ pass[^]*1 of 2 folders passed/)]);
});

/** Holds the process that runs kernels after its first failure on a generated case, and then tells the command's stderr. */
const HOLD = `const send = process.send?.bind(process);
const isLast = (message) => message?.event?.result?.generated && message.event.result.verdict === 'fail';
let held = false;
if (send) process.send = (message) => {
  if (held) return;
  held = isLast(message);
  send(message, () => isLast(message) && Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0));
};
const { emit } = require('node:child_process').ChildProcess.prototype;
require('node:child_process').ChildProcess.prototype.emit = function (name, message, ...rest) {
  if (name === 'message' && isLast(message)) setImmediate(() => console.error('held'));
  return emit.call(this, name, message, ...rest);
};`;

async function cutShort(signal, args) {
  const wgsl = DOUBLE.replace('id.x < len', 'id.x < min(len, 10)');
  const cwd = tempFolder({ ...inFolder('p', project({ wgsl })), ...inFolder('q', project()), 'hold.cjs': HOLD });
  const env = { ...process.env, FORCE_COLOR: '0', NODE_OPTIONS: `--require ${JSON.stringify(join(cwd, 'hold.cjs'))}` };
  const child = spawn(process.execPath, [join(ROOT, 'scripts/assay.mjs'), ...args], { cwd, env, detached: true });
  const output = child.stdout.toArray();
  await once(child.stderr, 'data');
  process.kill(-child.pid, signal);
  const [status] = await once(child, 'exit');
  return { cwd, status, stdout: Buffer.concat(await output).toString() };
}

test.runIf(process.platform !== 'win32')('a check prints what it has on Ctrl-C', async () => {
  const { status, stdout } = await cutShort('SIGINT', ['check', 'p', ...SIMULATOR]);
  expect([status, stdout]).toEqual([1, expect.stringMatching(/✓ pass[^]*so far: .*1 fail[^]*error unwritten/)]);
});

test.runIf(process.platform !== 'win32')('a test reports what it has at a time limit', async () => {
  const args = ['test', 'p', 'q', '--json', '--junit', 'j.xml', ...SIMULATOR];
  const { cwd, status, stdout } = await cutShort('SIGTERM', args);
  const { results, diagnostics } = JSON.parse(stdout);
  expect([status, results[0].verdict, results.at(-1).verdict]).toEqual([1, 'pass', 'fail']);
  expect(diagnostics).toMatchObject(['p', 'q'].map((folder) => ({ folder, code: 'stopped' })));
  expect(readFileSync(join(cwd, 'j.xml'), 'utf8')).toContain('tests="4" failures="1" errors="2"');
});
