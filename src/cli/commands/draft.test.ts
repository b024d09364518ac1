import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadFolder } from '../../node/folder.ts';
import { describeCommands } from '../program.ts';
import { tempFolder } from '../testing.ts';

const SHADER = `#import gain
@group(0) @binding(0) var<storage, read_write> data: array<TYPE>;
@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] *= GAIN; }`;

async function draft(folder, ...more) {
  let output;
  const args = ['draft', join(folder, 'scale.wgsl'), '--out', join(folder, 'out'), ...more];
  await describeCommands((given) => (output = given)).parseAsync(args, { from: 'user' });
  return { ...output.document, diagnostics: output.diagnostics };
}

test('writes a project with the files that the shader includes, and overwrites nothing', async () => {
  const folder = tempFolder({ 'scale.wgsl': SHADER, 'lib/gain.wgsl': 'const GAIN = 3;', 'lib/other.wgsl': '' });
  const files = ['contract.fkc.md', 'scale.wgsl', 'lib/gain.wgsl'];
  expect(await draft(folder, '--define', 'TYPE=i32', '--define', 'FAST')).toEqual({ files, diagnostics: [] });
  const { project } = loadFolder(join(folder, 'out'));
  expect([...project.keys()].sort()).toEqual(files.toSorted());
  expect(project.get(files[0])).toContain('defines: { TYPE: i32, FAST: true }');

  writeFileSync(join(folder, 'out', files[0]), 'mine');
  expect(await draft(folder)).toMatchObject({ files: [], diagnostics: [{ code: 'exists', file: files[0] }] });
  expect(readFileSync(join(folder, 'out', files[0]), 'utf8')).toBe('mine');
});

test('names a missing include at its line, and writes nothing', async () => {
  const folder = tempFolder({ 'scale.wgsl': SHADER });
  const diagnostics = [{ file: 'scale.wgsl', line: 1, message: expect.stringContaining('`gain.wgsl`') }];
  expect(await draft(folder)).toMatchObject({ files: [], diagnostics });
  expect(readdirSync(folder)).toEqual(['scale.wgsl']);
  await expect(draft(folder, '--define', '=1')).rejects.toThrow('NAME=VALUE');
  await expect(draft(join(folder, 'nowhere'))).rejects.toThrow('There is no file');
});
