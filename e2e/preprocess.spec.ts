import { expect, test } from './app.ts';
import { drop, onDisk } from './disk.ts';

const FILES = {
  'contract.fkc.md': `\`\`\`fkc
kernel: twice
accept: { inputs: [{ name: x, dtypes: [F32], shape: [len] }] }
return: { outputs: [{ name: out, shape_rule: same_as(x) }] }
reference: reference.js
cases: [{ dims: { len: 10 } }]
variants:
  - { variant: sum, entry_point: kernel.wgsl, defines: { ADD: true } }
  - { variant: product, entry_point: kernel.wgsl }
  - { variant: linked, entry_point: linked.wesl }
\`\`\``,
  'reference.js': 'export default ({ x, out }) => out.set(x.map((v) => 2 * v));',
  'kernel.wgsl': `#include "lib/macros.inc"

@compute @workgroup_size(WIDTH)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= len) { return; }
#if defined(ADD)
  out[id.x] = x[id.x] + x[id.x];
#else
  out[id.x] = TWICE(x[id.x]); // product
#endif
}`,
  'lib/macros.inc': '#define WIDTH 64\n#define TWICE(v) (2 * (v))\n',
  'lib/math.wesl': 'fn twice(v: f32) -> f32 { return 2 * v; }\n',
  'linked.wesl': `import package::lib::math::twice;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  @if(NEVER) return;
  if (id.x < len) { out[id.x] = twice(x[id.x]); }
}`,
};

test('preprocessed shaders and WESL run from a link, and the editor follows the picked variant', async ({
  app,
  page,
}) => {
  const dimmed = async () => (await app.text.locator('.inactive').allTextContents()).join('').replace(/\s/g, '');
  await app.open(FILES);
  for (const variant of ['sum', 'product', 'linked']) await app.expectVerdict(variant, 'pass');

  await app.tab('kernel.wgsl').click();
  await expect.poll(dimmed).toContain('TWICE');
  await app.result('product').getByRole('button', { name: 'product' }).first().click();
  await expect.poll(dimmed).toBe('out[id.x]=x[id.x]+x[id.x];');
  await app.tab('linked.wesl').click();
  await expect.poll(dimmed).toBe('@if(NEVER)return;');

  await app.tab('kernel.wgsl').click();
  await app.text.getByText('WIDTH').click();
  await app.button('Go to definition').click();
  await expect(app.tab('lib/macros.inc')).toHaveAttribute('aria-selected', 'true');
  await app.replace('2 *', '3 *');
  await app.expectVerdict('product', 'fail');

  await app.append('#include "../more/a.tmpl"');
  await app.expectVerdict('sum', 'error');
  const folder = onDisk({ 'more/a.tmpl': '#include "b"', 'more/b': '', 'more/notes.txt': '' });
  await drop(page, `${folder}/more`);
  await app.expectVerdict('sum', 'pass');
  await expect(app.tab('more/notes.txt')).toBeHidden();
});
