// Folders on disk, and what of them reaches a link.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Page } from '@playwright/test';
import { decodeLink } from '../src/share/link.ts';
import { expect, test, type App, type Files } from './app.ts';

export function onDisk(files: Files) {
  const folder = test.info().outputPath('dropped');
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

/** A drag from the desktop, which a script's own DataTransfer cannot imitate for a folder. It ends on a new element. */
export async function drop(page: Page, ...files: string[]) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await session.send('Input.dispatchDragEvent', { type, x: 1000, y: type === 'drop' ? 500 : 5, data });
}

/** The files in the link that Share makes, which its sheet must list. */
export async function sharedFiles(app: App) {
  await app.button('Share').click();
  const link = await app.page.getByRole('textbox', { name: 'Link' }).inputValue();
  const paths = [...decodeLink(link).project.keys()].sort();
  await expect(app.page.getByRole('list', { name: 'Files in the link' }).getByRole('listitem')).toHaveText(paths);
  await app.page.keyboard.press('Escape');
  return paths;
}
