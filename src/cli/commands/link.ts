import { error, startOf } from '../../base/diagnostic.ts';
import { loadFolder } from '../../node/folder.ts';
import { encodeLink, linkProblem } from '../../share/link.ts';
import type { Output } from '../output.ts';

export function link(folder: string, base: string): Output {
  const { project, diagnostics } = loadFolder(folder);
  const problem = linkProblem(project);
  if (problem !== undefined) {
    return { document: { url: null }, diagnostics: [...diagnostics, error('link', problem, startOf(''))], folder };
  }
  const url = encodeLink(project, base);
  return { document: { url }, lines: () => [url], diagnostics, folder };
}
