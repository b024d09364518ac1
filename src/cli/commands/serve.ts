import type { Diagnostic } from '../../base/diagnostic.ts';
import { encodeLink } from '../../share/link.ts';
import { payloadProblem } from '../../share/payload.ts';
import { loadFolder, type Folder } from '../folder.ts';
import { CannotStart, type Output } from '../output.ts';
import { startServer, type ServerOptions } from '../server.ts';
import { buildSite, SITE } from '../site.ts';
import { printable } from '../terminal.ts';

/** The link is fetched, not put in an address bar, so its length is no obstacle. */
function loadForApp(folder: string): Folder {
  const loaded = loadFolder(folder);
  const problem = payloadProblem(loaded.project);
  if (problem === undefined) return loaded;
  throw new CannotStart('project-limit', `The app cannot open \`${folder}\`: ${problem}.`, folder);
}

/** Resolves once the server listens, which then keeps the process alive. */
export async function serve(
  folder: string | undefined,
  address: Pick<ServerOptions, 'port' | 'strictPort'>,
): Promise<Output> {
  const diagnostics: Diagnostic[] = folder === undefined ? [] : loadForApp(folder).diagnostics;
  buildSite();
  const projectLink = folder === undefined ? undefined : (): string => encodeLink(loadForApp(folder).project, '');
  const { url } = await startServer({ site: SITE, ...address, projectLink });
  const what = folder === undefined ? 'Assay' : `Assay, with ${printable(folder)} open,`;
  return { document: { url }, lines: () => [`${what} is at ${url}`, 'Ctrl+C stops it.'], diagnostics, folder };
}
