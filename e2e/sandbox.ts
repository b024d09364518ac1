// References that try the sandbox, for the tests in both browsers.
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';

export const FILL = 'x.forEach((value, i) => (out[i] = 2 * value));';

/** A server on this machine that lets any origin in, and the paths that it has been asked for. */
export async function listen(): Promise<{ server: Server; url: string; heard: string[] }> {
  const heard: string[] = [];
  const server = createServer((request, response) => {
    heard.push(request.url);
    response.writeHead(200, { 'Access-Control-Allow-Origin': '*', 'Content-Type': 'text/javascript' }).end();
  });
  server.on('upgrade', (request, socket) => (heard.push(request.url), socket.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  return { server, url, heard };
}

/** It is right only if it reaches nothing. */
export function nosyReference(url: string): string {
  return `const tries = {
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
}

/** Each with what its message says, and then its place. */
export const FAULTY: [string, RegExp][] = [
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
