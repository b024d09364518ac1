import { expect, test } from './app.ts';
import { doubling } from './projects.ts';

test('a notice leaves by itself unless it is in use or reports a loss, and with its project', async ({ app, page }) => {
  const notice = (hasText) => page.locator('.notice', { hasText });
  const wait = () => page.clock.fastForward(60_000);
  await page.clock.install();
  await app.open({ ...doubling(), 'spare.wgsl': '' });
  await app.expectPhase('done');
  await app.pick('Duplicate');
  await notice('a copy').hover();
  // Time that is skipped while a job runs would count against the worker.
  await expect(app.outcome('only')).toContainText('checked:');
  await wait();
  await notice('a copy').getByRole('button', { name: 'Go back' }).focus();
  await page.mouse.move(0, 0);
  await wait();
  await expect(notice('a copy')).toBeVisible();

  await app.tab('spare.wgsl').click();
  await app.button('Delete file').click();
  await app.expectPhase('done');
  await wait();
  expect(await notice('a copy').count()).toBe(0);
  await expect(notice('spare.wgsl')).toBeVisible();

  await app.pick('Duplicate');
  await notice('a copy').getByRole('button', { name: 'Go back' }).click();
  await expect(page).toHaveTitle(/^Doubling copy ·/);
  await expect(page.locator('.notice')).toHaveCount(0);
});
