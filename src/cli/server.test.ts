import { once } from 'node:events';
import { get } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { startServer } from './server.ts';
import { tempFolder } from './testing.ts';

async function serving(projectLink?: () => string, port = 0) {
  const folder = tempFolder({ 'site/index.html': '<head></head>', 'site/app.js': 'app', 'secret.js': 'secret' });
  const { url, close } = await startServer({ site: join(folder, 'site'), port, strictPort: true, projectLink });
  onTestFinished(close);
  const ask = async (path: string, headers = {}) => {
    const [response] = await once(get(url, { path, headers }), 'response');
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  };
  return { ask, port: Number(new URL(url).port) };
}

test('serves the site, and nothing beside it', async () => {
  const { ask } = await serving();
  expect((await ask('/')).body).toBe('<head></head>');
  expect((await ask('/app.js')).body).toBe('app');
  for (const path of ['/../secret.js', '/%2e%2e/secret.js', '/project.link'])
    expect((await ask(path)).status).toBe(404);
});

test('offers the project, read afresh each time', async () => {
  const links = ['first', 'second'];
  const { ask } = await serving(() => {
    if (links.length === 0) throw new Error('The folder is gone.');
    return links.shift()!;
  });
  expect((await ask('/?x')).body).toBe('<head><meta name="assay-project" content="project.link"></head>');
  expect((await ask('/project.link')).body).toBe('first');
  expect((await ask('/project.link')).body).toBe('second');
  expect(await ask('/project.link')).toMatchObject({ status: 500, body: 'The folder is gone.' });
});

test('lets no other site read it', async () => {
  const { ask } = await serving(() => 'link');
  for (const path of ['/', '/app.js', '/project.link']) {
    expect((await ask(path, { host: 'localhost.example' })).status).toBe(403);
    expect((await ask(path, { origin: 'http://localhost:1' })).headers).not.toHaveProperty(
      'access-control-allow-origin',
    );
  }
});

test('says when its port is taken', async () => {
  await expect(serving(undefined, (await serving()).port)).rejects.toThrow(/already in use.*--port/);
});
