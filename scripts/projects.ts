// Serves `virtual:projects`: the examples and lessons in public/, since a static site cannot list a folder.
import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Plugin } from 'vite';
import { titleOf } from '../src/app/workspace/title.ts';
import { pathProblem } from '../src/base/project.ts';

const ID = 'virtual:projects';
const CONTRACT = 'contract.fkc.md';

function list(publicDir: string, shelf: string): { id: string; folder: string; title: string; paths: string[] }[] {
  const folders = readdirSync(join(publicDir, shelf), { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return folders.map(({ name: id }) => {
    const root = join(publicDir, shelf, id);
    const paths = readdirSync(root, { recursive: true, encoding: 'utf8' })
      .map((path) => path.replaceAll(sep, '/'))
      .filter((path) => !pathProblem(path));
    const title = titleOf(new Map([[CONTRACT, readFileSync(join(root, CONTRACT), 'utf8')]]));
    return { id, folder: `${shelf}/${id}`, title, paths };
  });
}

export function projects(): Plugin {
  let publicDir: string;
  return {
    name: 'assay-projects',
    configResolved: (config) => void (publicDir = config.publicDir),
    resolveId: (id) => (id === ID ? `\0${ID}` : undefined),
    load(id) {
      if (id !== `\0${ID}`) return undefined;
      return ['examples', 'lessons']
        .map((shelf) => `export const ${shelf} = ${JSON.stringify(list(publicDir, shelf))};`)
        .join('\n');
    },
  };
}
