// The app's database, from outside the app.
import { expect, type Page } from '@playwright/test';

/** Runs `request` on one of the app's stores, as another version of the app would. */
export async function onStore(page: Page, request: string, store = 'heads') {
  // Opening the database before the app has would create it, empty.
  await expect.poll(() => page.evaluate('indexedDB.databases()')).toContainEqual({ name: 'assay', version: 2 });
  return page.evaluate(`new Promise((resolve) => {
    indexedDB.open('assay').onsuccess = ({ target: { result } }) => {
      const transaction = result.transaction('${store}', 'readwrite');
      const request = transaction.objectStore('${store}').${request};
      transaction.oncomplete = () => (result.close(), resolve(request.result));
    };
  })`);
}

export async function expectSaved(page: Page, count: number): Promise<void> {
  await expect.poll(() => onStore(page, 'count()')).toBe(count);
}

/** A save may come in the middle of the typing, so a count does not show that the text is there. */
export async function expectStored(page: Page, text: string, store = 'files'): Promise<void> {
  await expect.poll(async () => JSON.stringify(await onStore(page, 'getAll()', store))).toContain(text);
}
