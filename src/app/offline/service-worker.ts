// Keeps a copy of each release of the site. While there is a network, only files with a hash in their name come from it.
// A new worker waits until every tab of the old one has closed, so no tab is reloaded or loses the chunks it has yet to load.
import { digestData } from '../../base/digest.ts';

interface Lasting extends Event {
  waitUntil(work: Promise<unknown>): void;
}

interface Fetching extends Event {
  request: Request;
  respondWith(response: Promise<Response>): void;
}

/** TypeScript cannot load a worker's types beside the DOM's. */
declare const self: {
  /** The build writes the site's files here. */
  __WB_MANIFEST: { url: string; revision: string | null }[];
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void> };
  addEventListener(type: 'install' | 'activate', listener: (event: Lasting) => void): void;
  addEventListener(type: 'fetch', listener: (event: Fetching) => void): void;
};

const FILES = self.__WB_MANIFEST;
const PATHS = FILES.map(({ url }) => url);
const PAGE = 'index.html';
const NETWORK_LIMIT_MS = 1500;
const SLOW_FOR_MS = 30_000;
const { scope } = self.registration;

/** One host may have several Assays, each under its own path. */
const PREFIX = `assay ${scope} `;
const CACHE = PREFIX + digestData(FILES).slice(0, 16);

const topOf = (path: string): string => path.split('/', 1)[0]!;

/** By folder and not by file, since this worker also serves the tabs of later releases. */
const OURS = new Set(PATHS.map(topOf));

/** Oldest first. */
async function releases(): Promise<string[]> {
  return (await caches.keys()).filter((name) => name.startsWith(PREFIX));
}

/** The page goes in last, so a release is never opened from a copy that lacks a part. */
async function copySite(): Promise<void> {
  const fresh = (path: string): Request => new Request(scope + path, { cache: 'no-cache' });
  const page = await fetch(fresh(PAGE));
  const html = await page.text();
  // `assay serve DIR` may now have the address that a plain site had.
  if (!page.ok || html.includes('name="assay-project"')) throw new Error('This page is not to be kept.');
  const cache = await caches.open(CACHE);
  await cache.addAll(PATHS.filter((path) => path !== PAGE).map(fresh));
  // Made anew, since a browser refuses a page that came by a redirect.
  await cache.put(scope + PAGE, new Response(html, { headers: page.headers }));
}

async function dropOlder(): Promise<void> {
  const names = await releases();
  await Promise.all(names.slice(0, Math.max(0, names.indexOf(CACHE))).map((name) => caches.delete(name)));
}

async function copyOf(path: string): Promise<Response | undefined> {
  for (const cacheName of (await releases().catch(() => [])).reverse()) {
    const copy = await caches.match(scope + path, { cacheName, ignoreVary: true });
    if (copy) return copy;
  }
  return undefined;
}

/** A connection may also stall after its headers. */
async function fetchWhole(request: Request): Promise<Response> {
  const response = await fetch(request);
  await response.clone().arrayBuffer();
  return response;
}

let slowAt = -Infinity;

/** Undefined if the network is slow. The files that a slow page asks for next do not wait for it all over again. */
async function inTime(fetched: Promise<Response>, path: string): Promise<Response | undefined> {
  if (path !== PAGE && Date.now() - slowAt < SLOW_FOR_MS) return undefined;
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, NETWORK_LIMIT_MS));
  const response = await Promise.race([fetched, late]);
  if (!response) slowAt = Date.now();
  else if (response.ok) slowAt = -Infinity;
  return response;
}

async function networkFirst(request: Request, path: string): Promise<Response> {
  const fetched = fetchWhole(request).catch(() => Response.error());
  const response = await inTime(fetched, path);
  const failed = !response || response.type === 'error' || response.status >= 500;
  // An open tab may ask for an example's file that a later release has dropped.
  const missed = failed || (response.status === 404 && path !== PAGE);
  return (missed && (await copyOf(path))) || fetched;
}

self.addEventListener('install', (event) => event.waitUntil(copySite()));

// The claim is for the first visit, whose tab started without a worker.
self.addEventListener('activate', (event) => event.waitUntil(dropOlder().then(() => self.clients.claim())));

self.addEventListener('fetch', (event) => {
  const { request } = event;
  if (request.method !== 'GET' || !request.url.startsWith(scope)) return;
  const path = request.url.slice(scope.length).split(/[?#]/, 1)[0] || PAGE;
  if (topOf(path) === 'assets') event.respondWith(copyOf(path).then((copy) => copy ?? fetch(request)));
  else if (OURS.has(topOf(path))) event.respondWith(networkFirst(request, path));
});
