import { expect, test } from './app.ts';
import { doubling } from './projects.ts';
import { FAULTY, FILL, listen, nosyReference } from './sandbox.ts';

test('a reference reaches no server, storage, page, adapter or worker', async ({ app, page }) => {
  const { server, url, heard } = await listen();
  try {
    await app.open(doubling({ reference: nosyReference(url) }));
    await app.expectPhase('done');
    await expect(app.result('only')).toContainText('pass');

    // Taking the APIs away is one wall. The frame, where they are still there, is the other.
    const frame = page.frames()[1];
    expect(await frame.evaluate('origin')).toBe('null');
    for (const attempt of [`fetch('${url}/frame')`, 'localStorage', `indexedDB.open('assay')`, 'parent.document']) {
      await expect(frame.evaluate(attempt)).rejects.toThrow(/Failed to fetch|SecurityError/);
    }
    await page.evaluate(`fetch('${url}/page').then(() => {})`);
    expect(heard).toEqual(['/page']);
  } finally {
    server.close();
  }
});

test('one call leaves nothing for the next', async ({ app }) => {
  const reference = `if (globalThis.seen) throw new Error('called before');
  globalThis.seen = true;
  export default ({ x, out }) => { ${FILL} }; // first`;
  await app.open(doubling({ reference }));
  await app.expectVerdict('only', 'pass');
  await app.tab('reference.js').click();
  await app.replace('first', 'second');
  await app.expectVerdict('only', 'pass');
});

test('a faulty reference gets a message, with its line where there is one', async ({ app }) => {
  for (const [reference, message] of FAULTY) {
    await app.open(doubling({ reference }));
    await expect(app.result('only')).toContainText(message);
    await app.expectVerdict('only', 'error');
  }
  await app.open(doubling());
  await app.expectVerdict('only', 'pass');
});
