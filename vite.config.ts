import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin } from 'vite';
import { titleOf } from './src/app/workspace/title.ts';
import { pathProblem } from './src/base/project.ts';

/** Serves `virtual:examples`: the folders of public/examples, since a static site cannot list a folder. */
function examples(): Plugin {
  const ID = 'virtual:examples';
  let root: string;

  function describe(id: string): { id: string; title: string; paths: string[] } {
    const paths = readdirSync(join(root, id), { recursive: true, encoding: 'utf8' })
      .map((path) => path.replaceAll(sep, '/'))
      .filter((path) => !pathProblem(path));
    const contract = 'contract.fkc.md';
    return { id, title: titleOf(new Map([[contract, readFileSync(join(root, id, contract), 'utf8')]])), paths };
  }

  return {
    name: 'assay-examples',
    configResolved: ({ publicDir }) => void (root = join(publicDir, 'examples')),
    resolveId: (id) => (id === ID ? `\0${ID}` : undefined),
    load(id) {
      if (id !== `\0${ID}`) return undefined;
      const folders = readdirSync(root, { withFileTypes: true }).filter((entry) => entry.isDirectory());
      return `export default ${JSON.stringify(folders.map(({ name }) => describe(name)))};`;
    },
  };
}

export default defineConfig({
  base: './',
  plugins: [react(), examples()],
  worker: { format: 'es' },
  build: {
    // Monaco is one large chunk, which loads after first paint.
    chunkSizeWarningLimit: 4000,
    reportCompressedSize: false,
    // The first browsers with `light-dark()`, which the themes are written in.
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
  },
});
