import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, test } from './app.ts';
import { doubling } from './projects.ts';

const FILL = 'x.forEach((value, i) => (out[i] = 2 * value));';

test('a reference reaches no server, storage, page, adapter or worker', async ({ app, page }) => {
  const heard: string[] = [];
  const server = createServer((request, response) => {
    heard.push(request.url);
    response.writeHead(200, { 'Access-Control-Allow-Origin': '*', 'Content-Type': 'text/javascript' }).end();
  });
  server.on('upgrade', (request, socket) => (heard.push(request.url), socket.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;

  const reference = `const tries = {
    fetch: () => fetch('${url}/fetch', { mode: 'no-cors' }),
    import: () => import('${url}/import.js'),
    importScripts: () => importScripts('${url}/script.js'),
    XMLHttpRequest: () => new XMLHttpRequest(),
    WebSocket: () => new WebSocket('${url.replace('http', 'ws')}/socket'),
    localStorage: () => localStorage.length,
    indexedDB: () => indexedDB.open('assay'),
    caches: () => caches.keys(),
    page: () => parent.document,
    postMessage: () => postMessage(0),
    WebGPU: () => navigator.gpu.requestAdapter(),
    WebGL: () => new OffscreenCanvas(1, 1),
    Worker: () => Worker.name,
    eval: () => Function('return 1')(),
  };
  export default async function ({ x, out }) {
    const reached = [];
    for (const [name, attempt] of Object.entries(tries)) try { await attempt(); reached.push(name); } catch {}
    if (reached.length > 0) throw new Error('reached ' + reached);
    ${FILL}
  }`;
  try {
    await app.open(doubling({ reference }));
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
  const faults = [
    ['\n\nexport default () => { let = = 1; };', /could not be loaded: SyntaxError.*reference\.js:3/],
    ['\nimport fs from "node:fs";\nexport default () => {};', /cannot import.*reference\.js:2/],
    ['\n\n\nimport "./other.js";', /cannot import.*reference\.js:4/],
    ['export function twice() {}', /no export default function. It exports twice/],
    ['export default ({ y }) => {\n  y[0] = 1;\n};', /threw TypeError.*reference\.js:2/],
    ['export default () => { throw null; };', /threw null/],
    ['export default () => { throw { why: 7 }; };', /threw \{"why":7\}/],
    ['export default (all) => { all.out = [1]; };', /replaced out/],
    ['export default ({ out }) => { out.buffer.transfer(); };', /did not leave its outputs usable/],
    ['export default () => { for (;;); };', /did not return within/],
  ];
  for (const [reference, message] of faults) {
    await app.open(doubling({ reference }));
    await expect(app.result('only')).toContainText(message);
    await app.expectVerdict('only', 'error');
  }
  await app.open(doubling());
  await app.expectVerdict('only', 'pass');
});
