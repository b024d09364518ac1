// The guide's recipe in Node. e2e/export.spec.ts runs it on a page.
import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'vitest';
import { ROOT } from '../cli/paths.ts';
import { tempFolder } from '../cli/testing.ts';
import { exported } from '../export/testing.ts';
import { testPage } from './testing.ts';

testPage('docs/guide/exporting.md', async ({ take }) => {
  const made = await exported({ kernel: 'double', dynamic: ['len'], cases: [{ name: 'small', dims: { len: 10 } }] });
  const cwd = tempFolder({
    [`kernels/${made.stem}.ts`]: made.text('module'),
    'double.ts': take('ts', 'export async function'),
    'node.mts': take('ts', "from 'webgpu'"),
    'package.json': '{ "type": "module" }',
    // This stands for the system's own Vulkan, which a machine with no GPU may lack.
    'vulkan.mts': `import { addSwiftShader } from '${pathToFileURL(join(ROOT, 'src/node/vulkan.ts'))}';
      if (process.platform === 'linux') addSwiftShader();`,
  });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(join(ROOT, 'node_modules/webgpu'), join(cwd, 'node_modules/webgpu'));
  const tsx = join(ROOT, 'node_modules/tsx/dist/cli.mjs');
  const env = { ...process.env, FORCE_COLOR: '0' };
  expect(
    execFileSync(process.execPath, [tsx, '--import', './vulkan.mts', 'node.mts'], { cwd, env, encoding: 'utf8' }),
  ).toBe('[ 2, 4, 6 ]\n');
});
