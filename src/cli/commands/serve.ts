import { loadFolder } from '../../node/folder.ts';
import type { Output } from '../output.ts';
import { startServer, type ServerOptions } from '../server.ts';
import { buildSite, SITE } from '../site.ts';
import { printable } from '../terminal.ts';

/** Resolves once the server listens, which then keeps the process alive. */
export async function serve(
  folder: string | undefined,
  address: Pick<ServerOptions, 'port' | 'strictPort'>,
): Promise<Output> {
  const diagnostics = folder === undefined ? [] : loadFolder(folder).diagnostics;
  buildSite();
  const { url } = await startServer({ site: SITE, ...address, folder });
  const saving = folder === undefined ? [] : [`It follows ${printable(folder)}, and saves your edits there.`];
  const lines = (): string[] => [`Assay is at ${url}`, ...saving, 'Ctrl+C stops it.'];
  return { document: { url }, lines, diagnostics, folder };
}
