import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { sealed } from '../../export/seal.ts';
import { ROOT } from '../paths.ts';
import { tempFolder } from '../testing.ts';

const PROJECT = {
  'p/k.fkc.md': `\`\`\`fkc
kernel: twice
accept: { inputs: [{ name: x, dtypes: [F32], shape: [len] }] }
return: { outputs: [{ name: out, shape: [len] }] }
reference: k.js
cases: [{ name: small, dims: { len: 16 } }, { name: other, dims: { len: 8 } }]
variants: [{ variant: scaled, entry_point: k.wgsl, tune: { BY: [3, 2] } }]
\`\`\``,
  'p/k.js': 'export default ({ x, out }) => out.set(x.map((v) => 2 * v));',
  'p/k.wgsl':
    '@compute @workgroup_size(8) fn main(@builtin(global_invocation_id) id: vec3u) { out[id.x] = BY * x[id.x]; }',
};

function assay(cwd, ...args) {
  const command = [join(ROOT, 'scripts/assay.mjs'), 'export', 'p', ...args];
  const { status, stdout } = spawnSync(process.execPath, command, { cwd, encoding: 'utf8' });
  return { status, stdout, ...(args.includes('--json') && JSON.parse(stdout)) };
}

it('tunes, writes, replaces its own files and no others', () => {
  const folder = tempFolder(PROJECT);
  const out = join(folder, 'p/.assay/export');
  const first = assay(folder, '--json');
  expect(first).toMatchObject({
    status: 0,
    diagnostics: [{ code: 'passed-over', severity: 'warning', message: expect.stringContaining('`scaled BY=3`') }],
    export: { case: 'small', config: { BY: 2 }, source: 'tuned' },
  });
  const names = ['twice-small.html', 'twice-small.ts', 'twice-small.wgsl'];
  expect(first.files.map(({ path }) => join(folder, path)).sort()).toEqual(names.map((name) => join(out, name)));

  writeFileSync(join(out, 'twice-small.1.wgsl'), sealed('.wgsl', '// From when it had two steps.\n'));
  writeFileSync(join(out, 'twice-small.2.wgsl'), '// Mine.\n');
  const second = assay(folder, '--mode', 'cache-only');
  expect(second.stdout).toMatch(/Choice +the tuned winner[^]*twice-small\.ts[^]*one of 2 cases/);
  expect(readdirSync(out).sort()).toEqual(['twice-small.2.wgsl', ...names]);

  appendFileSync(join(out, 'twice-small.ts'), '// Mine.\n');
  const before = names.map((name) => readFileSync(join(out, name), 'utf8'));
  const third = assay(folder, '--json', '--variant', 'scaled', '--set', 'BY=2');
  expect(third).toMatchObject({ status: 1, files: [], diagnostics: [{ code: 'exists' }] });
  expect(names.map((name) => readFileSync(join(out, name), 'utf8'))).toEqual(before);
}, 300_000);

it('writes nothing of a wrong kernel, or through a link', () => {
  const folder = tempFolder(PROJECT);
  const wrong = assay(folder, '--json', '--variant', 'scaled', '--set', 'BY=3', '--out', 'out');
  expect(wrong).toMatchObject({ status: 1, export: null, diagnostics: [{ code: 'not-right' }, { code: 'mismatch' }] });
  expect(existsSync(join(folder, 'out'))).toBe(false);
  expect(assay(folder, '--set', 'BY=2').status).toBe(2);
  symlinkSync(folder, join(folder, 'p/.assay'), 'junction');
  expect(assay(folder, '--json')).toMatchObject({
    status: 2,
    diagnostics: [{ message: expect.stringContaining('is a link') }],
  });
}, 300_000);
