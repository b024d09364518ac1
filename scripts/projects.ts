// Serves `virtual:projects`: the examples and lessons in public/, since a static site cannot list a folder.
// The gallery's cards are in `virtual:gallery`, which loads with its dialog.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Plugin } from 'vite';
import { titleOf } from '../src/app/workspace/title.ts';
import { contentOf, pathMistake, type Project } from '../src/base/project.ts';
import { cardOf, galleryKernel } from './cards.ts';

const CONTRACT = 'contract.fkc.md';

function read(publicDir: string, shelf: string): { id: string; title: string; project: Project }[] {
  const folders = readdirSync(join(publicDir, shelf), { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return folders.map(({ name: id }) => {
    const root = join(publicDir, shelf, id);
    const paths = readdirSync(root, { recursive: true, encoding: 'utf8' })
      .map((path) => path.replaceAll(sep, '/'))
      .filter((path) => !pathMistake(path) && statSync(join(root, path)).isFile());
    const project = new Map(paths.map((path) => [path, contentOf(path, readFileSync(join(root, path)))]));
    return { id, title: titleOf(new Map([[CONTRACT, readFileSync(join(root, CONTRACT), 'utf8')]])), project };
  });
}

function list(publicDir: string, shelf: string): object[] {
  return read(publicDir, shelf).map(({ id, title, project }) => ({
    id,
    folder: `${shelf}/${id}`,
    title,
    paths: [...project.keys()],
    hasBench: shelf === 'examples' && galleryKernel(project) !== undefined,
  }));
}

function cards(publicDir: string): object[] {
  return read(publicDir, 'examples').map(({ id, title, project }) => ({ id, title, ...cardOf(project) }));
}

/** Each module's exports. */
const MODULES = new Map<string, (publicDir: string) => object>([
  ['virtual:projects', (from) => ({ examples: list(from, 'examples'), lessons: list(from, 'lessons') })],
  ['virtual:gallery', (from) => ({ cards: cards(from) })],
]);

export function projects(): Plugin {
  let publicDir: string;
  return {
    name: 'assay-projects',
    configResolved: (config) => void (publicDir = config.publicDir),
    resolveId: (id) => (MODULES.has(id) ? `\0${id}` : undefined),
    load(id) {
      const exported = id.startsWith('\0') ? MODULES.get(id.slice(1))?.(publicDir) : undefined;
      if (!exported) return undefined;
      return Object.entries(exported)
        .map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};`)
        .join('\n');
    },
  };
}
