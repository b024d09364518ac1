// The commands that turn a folder into a share link, and back.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { counted } from '../../base/count.ts';
import { error, startOf, warning } from '../../base/diagnostic.ts';
import { digest } from '../../base/digest.ts';
import { contentOf } from '../../base/project.ts';
import { AssayError } from '../../index.ts';
import { loadFolder, placeAt } from '../../node/folder.ts';
import { writeFiles } from '../../node/write.ts';
import { cutWarning } from '../../share/cuts.ts';
import { decodeLink, encodeLink, linkMistake } from '../../share/link.ts';
import type { CommandOutput } from '../output.ts';
import { printable } from '../terminal.ts';

export function link(folder: string, base: string): CommandOutput {
  const { project, diagnostics } = loadFolder(folder);
  const mistake = linkMistake(project);
  if (mistake !== undefined) {
    return { document: { url: null }, diagnostics: [...diagnostics, error('link', mistake, startOf(''))], folder };
  }
  const url = encodeLink(project, base);
  const cut = cutWarning(url);
  const advice = cut ? [warning('link', `${cut} To send this project that way, attach it as a zip.`, startOf(''))] : [];
  return { document: { url }, lines: () => [url], diagnostics: [...diagnostics, ...advice], folder };
}

export async function unpack(url: string, folder: string): Promise<CommandOutput> {
  const opened = decodeLink(url === '-' ? await text(process.stdin) : url);
  if (!opened.ok) throw new AssayError('link', opened.message);

  const root = resolve(folder);
  const files = [...opened.project].map(([path, content]) => ({ path, content, place: placeAt(root, path) }));
  const diagnostics = files.flatMap(({ path, content, place }) => {
    const differs =
      place.is === 'file' && digest(contentOf(path, readFileSync(join(root, place.path)))) !== digest(content);
    const why = place.is === 'barred' ? place.why : differs && `\`${path}\` exists, and differs from the link's`;
    return why ? error('exists', `Nothing was written: ${why}.`, startOf(path)) : [];
  });
  if (diagnostics.length > 0) return { document: { files: [] }, diagnostics, folder };

  // One at a time, as there may be thousands. After a failure, the same command writes the rest.
  for (const { content, place } of files) if (place.is === 'free') writeFiles([[join(root, place.path), content]]);
  const paths = [...opened.project.keys()];
  const lines = (): string[] =>
    [`${counted(paths.length, 'file')} in ${folder}`, ...paths.map((path) => `  ${path}`)].map(printable);
  return { document: { files: paths }, lines, diagnostics };
}
