// A Vite plug-in that fills src/export/embedded/texts.ts with the text of the runtime, and of the files beside it.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const RUNTIME = ['formula', 'textures', 'program', 'choose', 'encode', 'binder', 'binding', 'kernel'].map(
  (name) => `../../runtime/${name}`,
);
const CLOCKS = ['statistics', 'passes', 'timestamps', 'wall-clock', 'stopwatch'];
const TIMING = [...CLOCKS, 'copies', 'launch', 'sampler', 'sampling', 'compare', 'rounds'].map(
  (name) => `timing/${name}`,
);
const SHARED = [...TIMING, 'tensor/half', 'tensor/match', 'tensor/texture', 'gpu/texels'].map(
  (name) => `../../${name}`,
);
const PLAYER = ['surface', 'rebinder', 'frames', 'animator'].map((name) => `../../play/${name}`);
const PAGE_PARTS = [...RUNTIME, ...SHARED, ...PLAYER, 'data', 'resources', 'verify', 'time', 'play', 'page'];

/** The files are joined into one scope. */
const flatten = (path) =>
  readFileSync(path, 'utf8')
    .replaceAll('\r\n', '\n')
    .replace(/^import [^;]*;\n/gm, '')
    .replace(/^export /gm, '');

export function embedded() {
  return {
    name: 'assay-embedded',
    async load(id) {
      if (!id.endsWith('/src/export/embedded/texts.ts')) return undefined;
      const paths = PAGE_PARTS.map((name) => join(dirname(id), `${name}.ts`));
      for (const path of paths) this.addWatchFile(path);
      const sources = paths.map(flatten);
      const { transformWithOxc } = await import('vite');
      const { code } = await transformWithOxc(sources.join('\n'), 'page.ts', { target: 'es2022', sourcemap: false });
      if (/<\/script|<!--/i.test(code)) this.error("The page's script holds text that would end its <script> element.");
      return `export const RUNTIME_SOURCE = ${JSON.stringify(sources.slice(0, RUNTIME.length).join('\n'))};\nexport const PAGE_SCRIPT = ${JSON.stringify(code)};`;
    },
  };
}
