import { expect, test } from './app.ts';
import { doubling } from './projects.ts';

test('a kernel that is not UTF-8 is named, and is not opened garbled', async ({ app, page }) => {
  const files = doubling();
  await app.open({ ...files, 'kernel.wgsl': Buffer.from(`// 5 µs\n${files['kernel.wgsl']}`, 'latin1') });
  await app.expectVerdict('only', 'error');
  await app.tab('kernel.wgsl').click();
  await expect(page.getByRole('tabpanel', { name: 'kernel.wgsl' })).toContainText('kernel.wgsl is not UTF-8');
});
