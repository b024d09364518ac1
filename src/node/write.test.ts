import { spawnSync } from 'node:child_process';
import { linkSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { BLANK } from '../base/blank.ts';
import { ROOT } from '../cli/paths.ts';
import { tempFolder } from '../cli/testing.ts';
import { encodeLink } from '../share/link.ts';
import { writeFiles } from './write.ts';

/** Runs a command that may write no file of over `blocks` times 512 bytes. */
function assay(blocks: number | 'unlimited', ...args: string[]) {
  const command = [process.execPath, join(ROOT, 'scripts/assay.mjs'), ...args, '--json'];
  const { status, stdout } = spawnSync('sh', ['-c', `ulimit -f ${blocks}; exec "$@"`, 'sh', ...command]);
  return { status, ...JSON.parse(stdout.toString()) };
}

const contents = (folder: string) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]));

const FAILED = {
  status: 2,
  diagnostics: [{ message: expect.stringMatching(/could not be written: it would pass the limit/) }],
};

describe.skipIf(process.platform === 'win32')('where a write fails,', { timeout: 300_000 }, () => {
  // A checkout may have to write its bundle first.
  beforeAll(() => void assay('unlimited', '--version'));

  test('export leaves the earlier export whole, and replaces it later', () => {
    const large = [...BLANK].map(([path, text]) => [path, `${text}`.replace(/len: \d+/, 'len: 300000')]);
    const folder = tempFolder(Object.fromEntries(large));
    const out = tempFolder();
    const args = ['export', folder, '--mode', 'disabled', '--out', out];
    expect(assay('unlimited', ...args).status).toBe(0);
    const before = contents(out);
    writeFiles([[join(folder, 'kernel.wgsl'), `${BLANK.get('kernel.wgsl')}`.replace('{\n', '{\n  let spare = 1;\n')]]);

    // The shader fits, as does the code that a software adapter compiles it to, and the page is cut short.
    expect(assay(1024, ...args)).toMatchObject(FAILED);
    expect(contents(out)).toEqual(before);
    expect(assay('unlimited', ...args).status).toBe(0);
    expect(contents(out)).not.toEqual(before);
  });

  test('init leaves nothing in its own way', () => {
    const folder = tempFolder();
    expect(assay(0, 'init', folder)).toMatchObject(FAILED);
    expect(contents(folder)).toEqual({});
    expect(assay('unlimited', 'init', folder).status).toBe(0);
  });

  test('unpack leaves only whole files, and writes the rest later', () => {
    const files = { 'a.wgsl': 'a', 'b.wgsl': 'b'.repeat(5000) };
    const folder = tempFolder();
    const link = encodeLink(new Map(Object.entries(files)), '');
    expect(assay(1, 'unpack', link, folder)).toMatchObject(FAILED);
    expect(contents(folder)).toEqual({ 'a.wgsl': 'a' });
    expect(assay('unlimited', 'unpack', link, folder).status).toBe(0);
    expect(contents(folder)).toEqual(files);
  });
});

test('a write does not reach through a hard link', () => {
  const folder = tempFolder({ a: 'old' });
  linkSync(join(folder, 'a'), join(folder, 'b'));
  writeFiles([[join(folder, 'a'), 'new']]);
  expect(contents(folder)).toEqual({ a: 'new', b: 'old' });
});
