import { expect, test } from './app.ts';
import { doubling } from './projects.ts';

test('a slider keeps its scale while it is slid, and takes that of a typed number', async ({ app, page }) => {
  const [slider, field] = (['slider', 'spinbutton'] as const).map((role) => page.getByRole(role, { name: 'd0' }));
  await app.open(doubling());
  await slider.press('End');
  await expect(field).toHaveValue('256');
  await expect(slider).toHaveAttribute('max', '256');
  for (const [typed, max] of [
    ['5000', '16384'],
    ['10', '64'],
  ]) {
    await field.fill(typed);
    await field.press('Enter');
    await expect(slider).toHaveAttribute('max', max);
  }
});
