import { readFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { preview, type Connect, type PreviewServer } from 'vite';
import { CannotStart } from './output.ts';

export interface ServerOptions {
  /** The built app. */
  site: string;
  port: number;
  /** Whether a port in use is a failure, or a reason to try the next. */
  strictPort: boolean;
  /** The link of the project that the app should open. It is asked again for each request. */
  projectLink?: () => string;
}

const LOOPBACK = '127.0.0.1';
const LINK_PATH = 'project.link';

function send(response: ServerResponse, status: number, type: string, body: string): void {
  response.writeHead(status, {
    'Content-Type': `${type}; charset=utf-8`,
    'Cache-Control': 'no-store',
    'X-Content-Type-Options': 'nosniff',
    'Cross-Origin-Resource-Policy': 'same-origin',
  });
  response.end(body);
}

/** A page elsewhere can point its own host name at this machine, and would then be allowed to read the project. */
const refuseForeignHosts: Connect.NextHandleFunction = (request, response, next) => {
  if (/^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i.test(request.headers.host ?? '')) next();
  else send(response, 403, 'text/plain', `Assay answers only as localhost or ${LOOPBACK}.`);
};

function offerProject(site: string, projectLink: () => string): Connect.NextHandleFunction {
  return (request, response, next) => {
    const path = request.url?.split('?')[0];
    if (path === '/' || path === '/index.html') {
      const page = readFileSync(join(site, 'index.html'), 'utf8');
      const meta = `<meta name="assay-project" content="${LINK_PATH}">`;
      send(response, 200, 'text/html', page.replace('</head>', `${meta}</head>`));
    } else if (path === `/${LINK_PATH}`) {
      try {
        send(response, 200, 'text/plain', projectLink());
      } catch (thrown) {
        send(response, 500, 'text/plain', (thrown as Error).message);
      }
    } else next();
  };
}

/** Serves the built app on loopback. */
export async function startServer(options: ServerOptions): Promise<{ url: string; close: () => Promise<void> }> {
  const { site, port, strictPort, projectLink } = options;
  const configurePreviewServer = ({ middlewares }: PreviewServer): void => {
    middlewares.use(refuseForeignHosts);
    if (projectLink) middlewares.use(offerProject(site, projectLink));
  };
  const server = await preview({
    configFile: false,
    envDir: false,
    root: site,
    appType: 'mpa',
    logLevel: 'silent',
    build: { outDir: '.' },
    preview: { host: LOOPBACK, port, strictPort, cors: false },
    plugins: [{ name: 'assay', configurePreviewServer }],
  }).catch((thrown: Error) => {
    throw new CannotStart('port', `${thrown.message}. Choose another port with --port.`);
  });
  const address = server.httpServer.address() as AddressInfo;
  return { url: `http://${LOOPBACK}:${address.port}/`, close: () => server.close() };
}
