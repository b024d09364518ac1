import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import sirv from 'sirv';
import { AssayError } from '../index.ts';
import { STATUS } from '../share/disk.ts';
import { API_PREFIX, FolderApi, type Reply } from './served/api.ts';

export interface ServerOptions {
  /** The built app. */
  site: string;
  port: number;
  /** Whether a port in use is a failure, or a reason to try the next. */
  strictPort: boolean;
  /** The project that the app opens, follows and saves to, as the user wrote it. */
  folder?: string;
}

const LOOPBACK = '127.0.0.1';
const LAST_PORT = 65_535;

/** A page elsewhere can point its own host name at this machine, and would then count as the app's own. */
const OWN_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

function send(response: ServerResponse, { status = 200, body = '', headers }: Reply): void {
  response.writeHead(status, {
    'Content-Type': typeof body === 'string' ? 'text/plain; charset=utf-8' : 'application/octet-stream',
    'Cache-Control': 'no-store',
    'X-Content-Type-Options': 'nosniff',
    'Cross-Origin-Resource-Policy': 'same-origin',
    ...headers,
  });
  response.end(body);
}

function pageFor(site: string, { address }: FolderApi): Reply {
  const meta = `<meta name="assay-project" content="${address}">`;
  return {
    body: readFileSync(join(site, 'index.html'), 'utf8').replace('</head>', `${meta}</head>`),
    // In another site's frame, the visitor could be led to click or type into their own files.
    headers: { 'Content-Type': 'text/html; charset=utf-8', 'Content-Security-Policy': "frame-ancestors 'self'" },
  };
}

async function listen(server: Server, { port, strictPort }: ServerOptions): Promise<void> {
  for (; ; port++) {
    try {
      await once(server.listen(port, LOOPBACK), 'listening');
      return;
    } catch (thrown) {
      const { code, message } = thrown as NodeJS.ErrnoException;
      if (code === 'EADDRINUSE' && !strictPort && port < LAST_PORT) continue;
      const why = code === 'EADDRINUSE' ? `Port ${port} is already in use` : message;
      throw new AssayError('port', `${why}. Choose another port with --port.`);
    }
  }
}

/** Serves the built app on loopback. */
export async function startServer(options: ServerOptions): Promise<{ url: string; close: () => Promise<void> }> {
  const { site, folder } = options;
  const api = folder === undefined ? undefined : new FolderApi(folder);
  // `dev` looks each file up when it is asked for, since a checkout's site may be built again meanwhile.
  const serveSite = sirv(site, { dev: true, etag: true });

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!OWN_HOST.test(request.headers.host ?? '')) {
      return send(response, { status: STATUS.forbidden, body: `Assay answers only as localhost or ${LOOPBACK}.` });
    }
    const url = new URL(request.url!, `http://${LOOPBACK}`);
    if (url.pathname.startsWith(`/${API_PREFIX}`)) {
      return send(response, (await api?.answer(request, url)) ?? { status: STATUS.otherFolder });
    }
    if (api && ['/', '/index.html'].includes(url.pathname)) return send(response, pageFor(site, api));
    // sirv does not check a range, and the app asks for none.
    delete request.headers.range;
    serveSite(request, response);
  }

  const server = createServer((request, response) => void handle(request, response).catch(() => response.destroy()));
  await listen(server, options);
  const close = async (): Promise<void> => {
    const closed = once(server.close(), 'close');
    server.closeAllConnections();
    await closed;
  };
  return { url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`, close };
}
