import { readdirSync } from 'node:fs';
import { GROUPS } from '../src/app/gallery/groups.ts';
import { example, expect, test } from './app.ts';
import { expectAccessible } from './frame.ts';
import { doubling } from './projects.ts';

const examples = readdirSync(new URL('../public/examples/', import.meta.url)).map((id) => {
  const contract = example(id)['contract.fkc.md'];
  return { id, title: /^# (.*)/m.exec(contract)[1], contract };
});
const titlesIn = (groups) => groups.flatMap(({ ids }) => ids.map((id) => examples.find((one) => one.id === id).title));

test('the gallery has a card with a picture for each example, and is searched and opened from the keyboard', async ({
  app,
  page,
}) => {
  const dialog = page.getByRole('dialog', { name: 'Gallery' });
  const [search, headings] = [dialog.getByRole('searchbox'), dialog.getByRole('heading', { level: 4 })];
  await app.open(doubling());
  await app.expectPhase('done');

  const pictures = [];
  page.on('request', (request) => request.url().endsWith('.webp') && pictures.push(request.url()));
  await app.button('Examples').press('Enter');
  await expect(page.getByRole('menuitem')).toHaveText([
    /^Gallery…/,
    'Benchmark this device…',
    ...titlesIn(GROUPS.filter(({ inMenu }) => inMenu)),
  ]);
  await expect(page.getByRole('menuitem').first()).toBeFocused();
  expect(pictures).toEqual([]);
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('heading', { level: 3 })).toHaveText(GROUPS.map(({ heading }) => heading));
  await expect(headings).toHaveText(titlesIn(GROUPS));
  await expect(search).toBeFocused();
  const matmul = dialog
    .getByRole('listitem')
    .filter({ has: page.getByRole('button', { name: 'Matmul', exact: true }) });
  await expect(matmul).toContainText('a[m, k] b[k, n] → c[m, n]');
  await app.button('Machine learning').click();
  await expect(matmul).toBeInViewport();
  await expect(matmul.locator('img')).toHaveJSProperty('naturalWidth', 480);
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await expect(app.button('Examples')).toBeFocused();

  // An example opens on Results all the same.
  await app.show('Lowered');
  await page.setViewportSize({ width: 375, height: 700 });
  await app.pick(/^Gallery/, 'Examples');
  await expect(dialog).toBeInViewport({ ratio: 1 });
  await search.fill('nothing like this');
  await expect(dialog).toContainText('No kernel has all of these words.');

  // One word is from its shapes, and the other names a variant.
  const { title, contract } = examples.find(({ id }) => id === 'sum');
  const variantNames = [...contract.matchAll(/\bvariant: (\w+)/g)].map(([, name]) => name);
  await search.fill(`TOTAL[] ${variantNames.at(-1)}`);
  await expect(headings).toHaveText([title]);
  await expect(dialog.getByRole('list', { name: 'Variants' }).getByRole('listitem')).toHaveText(variantNames);
  await expect(dialog.getByRole('status')).toHaveText(`1 of ${examples.length}`);
  await page.keyboard.press('Tab');
  await expect(app.button(title)).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(dialog).toBeHidden();
  await app.expectVerdict(variantNames[0], 'pass');
});
