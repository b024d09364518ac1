import { once } from 'node:events';
import * as fs from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { digest } from '../base/digest.ts';
import { startServer } from './server.ts';
import { tempFolder } from './testing.ts';

async function serving(files?: object, options = {}) {
  const inProject = Object.entries(files ?? {}).map(([path, content]) => [`p/${path}`, content]);
  const site = { 'site/index.html': '<head></head>', 'site/app.js': 'app' };
  const outer = tempFolder({ ...site, 'secret.js': 'secret', ...Object.fromEntries(inProject) });
  const folder = files && join(outer, 'p');
  const { url, close } = await startServer({
    site: join(outer, 'site'),
    port: 0,
    strictPort: true,
    folder,
    ...options,
  });
  onTestFinished(close);
  const ask = async (path: string, headers = {}, method = 'GET', body?: string) => {
    const [response] = await once(request(url, { path, headers, method, agent: false }).end(body), 'response');
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  };
  const api = `/${/name="assay-project" content="(.*?)"/.exec((await ask('/?x')).body)?.[1]}`;
  const own = { origin: url.slice(0, -1), 'x-assay-token': (await ask(`${api}token`)).body };
  const at = (path: string, over?: string) =>
    `${api}file?${new URLSearchParams({ path, ...(over !== undefined && { over: digest(over) }) })}`;
  return {
    ...{ ask, api, own, at, outer, folder, port: Number(new URL(url).port) },
    list: async (...holds: string[]) =>
      Object.fromEntries(JSON.parse((await ask(`${api}files`, own, 'POST', JSON.stringify(holds))).body)),
    put: (path: string, body: string, over?: string) => ask(at(path, over), own, 'PUT', body),
    remove: (path: string, over?: string) => ask(at(path, over), own, 'DELETE'),
    onDisk: (path: string) => fs.readFileSync(join(folder, path), 'utf8'),
  };
}

test('serves the site, and nothing beside it', async () => {
  const { ask } = await serving();
  expect((await ask('/')).body).toBe('<head></head>');
  expect(await ask('/app.js', { range: 'bytes=2-1' })).toMatchObject({
    body: 'app',
    headers: { 'content-type': 'text/javascript' },
  });
  for (const path of ['/../secret.js', '/%2e%2e/secret.js', '/..%2fsecret.js', '/%00', '/%'])
    expect((await ask(path)).status).toBe(404);
});

test('says when its port is taken, or takes the next', async () => {
  const { port } = await serving();
  await expect(serving(undefined, { port })).rejects.toThrow(/already in use.*--port/);
  expect((await serving(undefined, { port, strictPort: false })).port).toBeGreaterThan(port);
});

test('lists the folder as it is now', async () => {
  const { list, ask, at, own, folder } = await serving({ 'a.wgsl': 'a', 'b.js': 'b', 'notes.md': '', '.env.js': '' });
  const held = ['a.wgsl', 'b.js', 'c.js', 'notes.md', '.env.js', '../secret.js'];
  expect(await list()).toEqual({});
  expect(await list(...held)).toEqual({ 'a.wgsl': digest('a'), 'b.js': digest('b') });
  fs.writeFileSync(join(folder, 'a.wgsl'), 'A');
  fs.renameSync(join(folder, 'b.js'), join(folder, 'c.js'));
  expect(await list(...held)).toEqual({ 'a.wgsl': digest('A'), 'c.js': digest('b') });
  expect(await ask(at('a.wgsl'), own)).toMatchObject({ body: 'A', headers: { 'x-assay-tag': digest('A') } });
});

test('a file of any ending is served once a shader includes it, or the page has made it', async () => {
  const { list, put, onDisk } = await serving({ 'c.fkc.md': 'a.wgsl', 'a.wgsl': '', 'b.inc': 'b' });
  expect((await put('b.inc', 'B', 'b')).status).toBe(422);
  await put('a.wgsl', '#include "b.inc"', '');
  await put('new.inc', 'new');
  expect(await list('new.inc')).toMatchObject({ 'b.inc': digest('b'), 'new.inc': digest('new') });
  await put('b.inc', 'B', 'b');
  expect(onDisk('b.inc')).toBe('B');
});

test('writes to a file under the name that the disk has for it', async () => {
  const [composed, decomposed] = ['\u00e9/\u00e8.wgsl', 'e\u0301/e\u0300.wgsl'];
  const { list, put, onDisk, folder } = await serving({ 'c.fkc.md': composed, [decomposed]: 'old' });
  expect((await list())[composed]).toBe(digest('old'));
  expect((await put(composed, 'new')).status).toBe(412);
  await put(composed, 'new', 'old');
  await put('\u00e9/more.wgsl', 'more');
  expect([onDisk(decomposed), onDisk('e\u0301/more.wgsl')]).toEqual(['new', 'more']);
  expect(fs.readdirSync(folder)).toHaveLength(2);
});

test.runIf(process.platform === 'linux')('takes neither of two files with one name', async () => {
  const { ask, api, own, put } = await serving({ 'c.fkc.md': '\u00e9.js', '\u00e9.js': 'a', 'e\u0301.js': 'a' });
  for (const reply of [await ask(`${api}files`, own, 'POST', '[]'), await put('\u00e9.js', 'b', 'a')]) {
    expect(reply).toMatchObject({ status: 422, body: expect.stringContaining('two files are called') });
  }
});

test('says so when the folder has gone, and does not make it again', async () => {
  const { ask, api, own, put, folder } = await serving({ 'a.wgsl': 'a' });
  fs.rmSync(folder, { recursive: true });
  expect(await ask(`${api}files`, own, 'POST', '[]')).toMatchObject({
    status: 422,
    body: expect.stringMatching(/moved or deleted/),
  });
  expect((await put('b.wgsl', '')).status).toBe(422);
  expect(fs.existsSync(folder)).toBe(false);
});

test('writes and deletes only over the text that the page knows', async () => {
  const { put, remove, onDisk, folder } = await serving({ 'a.wgsl': 'disk' });
  for (const over of [undefined, 'older']) {
    expect((await put('a.wgsl', 'page', over)).status).toBe(412);
    expect((await remove('a.wgsl', over)).status).toBe(412);
  }
  expect(onDisk('a.wgsl')).toBe('disk');
  await put('k/new #1.wgsl', 'new');
  expect(onDisk('k/new #1.wgsl')).toBe('new');
  await remove('a.wgsl', 'disk');
  expect(fs.readdirSync(folder, { recursive: true })).toEqual(['k', join('k', 'new #1.wgsl')]);
});

test('replaces a file whole, and keeps its mode, BOM and line ends, through a rename too', async () => {
  const { put, remove, onDisk, folder } = await serving({ 'a.wgsl': '\ufeffa\r\nb\r\n', 'lf.js': 'a\n' });
  fs.chmodSync(join(folder, 'a.wgsl'), 0o660);
  const reader = fs.openSync(join(folder, 'a.wgsl'), 'r');
  await put('a.wgsl', 'µ\nc\n', 'a\nb\n');
  expect(fs.readFileSync(reader, 'utf8')).toBe('\ufeffa\r\nb\r\n');
  fs.closeSync(reader);
  expect(onDisk('a.wgsl')).toBe('\ufeffµ\r\nc\r\n');
  expect(fs.statSync(join(folder, 'a.wgsl')).mode & 0o777).toBe(0o660);

  await remove('a.wgsl', 'µ\nc\n');
  await put('b.wgsl', 'µ\nc\n');
  await put('lf.js', 'b\r\n', 'a\n');
  expect([onDisk('b.wgsl'), onDisk('lf.js')]).toEqual(['\ufeffµ\r\nc\r\n', 'b\n']);
});

test('offers a file that is not UTF-8 as its bytes, and refuses to write one that is too large', async () => {
  const { list, ask, at, own } = await serving({ 'a.wgsl': new Uint8Array([0xb5]) });
  expect((await list('a.wgsl'))['a.wgsl']).toBe(digest(new Uint8Array([0xb5])));
  expect((await ask(at('b.wgsl'), { ...own, 'content-length': 2 ** 23 }, 'PUT')).body).toMatch(/may be 4 MiB/);
});

test('reads and writes nothing but project files of its folder', async () => {
  const { ask, at, own, put, remove, outer, folder } = await serving({ '.git/x.js': 'secret', 'notes.md': 'secret' });
  const links = { 'out.js': '../secret.js', 'dangling.js': '../made.js', up: '..' };
  for (const [path, target] of Object.entries(links)) fs.symlinkSync(target, join(folder, path));
  const state = () => [
    fs.readdirSync(outer),
    fs.readdirSync(folder),
    fs.readFileSync(join(outer, 'secret.js'), 'utf8'),
  ];
  const before = state();
  const paths = ['../secret.js', '..\\secret.js', 'k/../../made.js', join(outer, 'secret.js'), '.git/x.js', 'notes.md'];
  for (const path of [...paths, 'node_modules/x.js', 'out.js', 'dangling.js', 'up/secret.js', 'up/made.js', '']) {
    const replies = [ask(at(path), own), put(path, 'x'), put(path, 'x', 'secret'), remove(path, 'secret')];
    expect([path, ...(await Promise.all(replies)).map(({ status }) => status)]).toEqual([path, 404, 422, 422, 422]);
  }
  expect(state()).toEqual(before);
});

test('answers only its own page', async () => {
  const { ask, api, at, own, onDisk } = await serving({ 'a.wgsl': 'a' });
  const other = await serving({ 'a.wgsl': 'a' });
  const write = async (headers) => (await ask(at('a.wgsl', 'a'), headers, 'PUT', 'b')).status;
  const strangers = [
    { host: 'localhost.example', origin: 'http://localhost.example' },
    { origin: other.own.origin },
    { origin: 'null' },
    { 'sec-fetch-site': 'same-site' },
  ];
  for (const stranger of strangers) {
    expect(await write({ ...own, ...stranger })).toBe(403);
    for (const method of ['GET', 'OPTIONS']) {
      const { status, headers } = await ask(`${api}token`, stranger, method);
      expect([status, headers['access-control-allow-origin']]).toEqual([403, undefined]);
    }
  }
  for (const path of ['/', '/app.js']) expect((await ask(path, strangers[0])).status).toBe(403);
  expect(await write({ 'x-assay-token': own['x-assay-token'] })).toBe(403);
  expect(await write({ origin: own.origin })).toBe(401);
  expect(await write({ ...other.own, origin: own.origin })).toBe(401);
  expect((await ask(at('a.wgsl'))).status).toBe(401);
  expect((await ask(other.at('a.wgsl', 'a'), own, 'PUT', 'b')).status).toBe(410);
  expect((await ask('/')).headers['content-security-policy']).toBe("frame-ancestors 'self'");
  expect(onDisk('a.wgsl')).toBe('a');
  expect(await write(own)).toBe(200);
});
