import type { PanelName } from '../src/app/session/tabs.ts';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { App, example, expect, linkTo, test as base } from './app.ts';
import { doubling } from './projects.ts';

const PATH = '/some/other/path/';

interface Host {
  url: string;
  /** Turns the built site's file into what is served, or into a 404 with null. */
  release: (path: string, body: string) => string | null;
  /** It drops every connection. Playwright's own offline mode does not reach a service worker's requests. */
  down: boolean;
  /** It answers nothing, or only 502. */
  fault?: 'hang' | 502;
  asked: string[];
}

const test = base.extend<{ host: Host }>({
  host: async ({ baseURL }, use) => {
    const host: Host = { url: '', release: (_, body) => body, down: false, asked: [] };
    const server = createServer(async ({ url, socket }, response) => {
      if (host.down || !url.startsWith(PATH)) return socket.destroy();
      if (host.fault) return host.fault === 502 && response.writeHead(502).end('Bad gateway');
      const path = url.slice(PATH.length).split('?')[0] || 'index.html';
      host.asked.push(path);
      const built = await fetch(baseURL + path);
      const body = host.release(path, Buffer.from(await built.arrayBuffer()).toString('latin1'));
      // Nothing stays in the browser's own cache, which would pass for the service worker's.
      const headers = { 'Content-Type': built.headers.get('Content-Type') ?? '', 'Cache-Control': 'no-store' };
      response.writeHead(body === null ? 404 : built.status, headers).end(body ?? '', 'latin1');
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    host.url = `http://127.0.0.1:${server.address().port}${PATH}`;
    await use(host);
    server.close().closeAllConnections();
  },
});

test.use({ serviceWorkers: 'allow' });

async function firstVisit(app: App, host: Host) {
  await app.page.goto(host.url + linkTo(doubling()));
  await app.expectVerdict('only', 'pass');
  await expect(app.page.getByText('Ready for offline use')).toBeVisible();
  await expect.poll(() => app.page.evaluate('navigator.serviceWorker.controller?.state')).toBe('activated');
}

/** Resolves to the state that the host's present worker ends up in. */
function update({ page }: App) {
  return page.evaluate(async () => {
    const registration = await (await navigator.serviceWorker.ready).update();
    const worker = registration.installing ?? registration.waiting;
    while (worker?.state === 'installing') await new Promise((resolve) => (worker.onstatechange = resolve));
    return worker?.state ?? 'redundant';
  });
}

async function expectPanel(app: App, name: PanelName, text: string) {
  await app.show(name);
  await expect(app.page.getByRole('tabpanel', { name })).toContainText(text);
}

test('after one visit, everything works with no network', async ({ app, page, host }) => {
  await firstVisit(app, host);
  host.down = true;
  // The page and its worker both load script for these, and both started before the service worker.
  await expectPanel(app, 'Resolved', '1 record');

  await page.reload();
  await expect(page.getByRole('tabpanel', { name: 'Resolved' })).toContainText('1 record');
  await app.show('Results');
  await app.replace('2 * x[i]', '3 * x[i]');
  await app.expectVerdict('only', 'fail');
  await expectPanel(app, 'Lowered', '3 * x[i]');
  await app.show('Results');
  await app.pick(/^Vector add/i, 'Examples');
  await app.expectVerdict('simple', 'pass');
  await expect(page.getByRole('tablist', { name: 'Files' }).getByRole('tab')).toHaveCount(
    Object.keys(example('vector-add')).length,
  );
  await app.button('Learn').click();
  await page.getByRole('menuitem').first().click();
  await expect(page.getByRole('region', { name: 'Lesson text' })).toContainText(/\w+ \w+/);
  await app.expectPhase('done');
  await expect(app.alert).toHaveCount(0);

  const kept = host.asked.filter((path) => path !== 'service-worker.js');
  expect(kept.some((path) => path.startsWith('lessons/'))).toBe(true);
  const missing = await page.evaluate(async (paths) => {
    const found = await Promise.all(
      paths.map((path) =>
        fetch(path).then(
          ({ ok }) => ok,
          () => false,
        ),
      ),
    );
    return paths.filter((_, i) => !found[i]);
  }, kept);
  expect(missing).toEqual([]);

  host.down = false;
  for (const fault of [502, 'hang']) {
    host.fault = fault;
    await page.reload();
    await expect(page.getByRole('region', { name: 'Lesson text' })).toContainText('Fahrenheit');
  }
});

test('a new release shows at once in a new tab, and leaves an open one whole', async ({ app, page, context, host }) => {
  await firstVisit(app, host);
  await page.evaluate('window.sameLoad = true');
  // The old chunks are gone from the host, and from the new worker’s list.
  host.release = (path, body) => {
    if (path.startsWith('assets/')) return null;
    if (path === 'service-worker.js') return body.replaceAll('"assets/', '"favicon.svg?');
    return path === 'index.html' ? '<!doctype html><title>Release 2</title>' : body;
  };
  const later = await context.newPage();
  await later.goto(host.url);
  await expect(later).toHaveTitle('Release 2');
  expect(await update(app)).toBe('installed');

  await expectPanel(app, 'Resolved', '1 record');
  expect(await page.evaluate('window.sameLoad')).toBe(true);
  host.down = true;
  await later.reload();
  await expect(later).toHaveTitle('Release 2');
});

test('a served folder’s page is never kept, hidden or given a service worker', async ({ app, page, host }) => {
  const plain = host.release;
  const served = (path, body) => {
    if (path === 'service-worker.js') return `${body}// changed`;
    return path === 'index.html'
      ? body.replace('</head>', '<meta name="assay-project" content="folder/"></head>')
      : body;
  };
  const meta = page.locator('meta[name="assay-project"]');
  host.release = served;
  await page.goto(host.url + linkTo(doubling()));
  await app.expectPhase('done');
  await expectPanel(app, 'Layout', 'Memory');
  expect(host.asked).not.toContain('service-worker.js');

  host.release = plain;
  await page.goto('about:blank');
  await firstVisit(app, host);
  host.release = served;
  await page.reload();
  await expect(meta).toHaveCount(1);
  expect(await update(app)).toBe('redundant');
  host.down = true;
  await page.reload();
  await app.expectVerdict('only', 'pass');
  await expect(meta).toHaveCount(0);
});
