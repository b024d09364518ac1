import react from '@vitejs/plugin-react';
import { parse } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import { embedded } from './scripts/embedded.mjs';
import { projects } from './scripts/projects.ts';

const worker = parse(fileURLToPath(new URL('./src/app/offline/service-worker.ts', import.meta.url)));

// It only builds our own service worker, with the list of the site's files. src/app/main.tsx starts it.
const offline = VitePWA({
  strategies: 'injectManifest',
  srcDir: worker.dir,
  filename: worker.base,
  injectRegister: false,
  manifest: false,
  // That build would otherwise talk on stdout, whatever the main one was told.
  integration: { configureCustomSWViteBuild: (config) => void (config.logLevel = 'warn') },
  injectManifest: { rollupFormat: 'iife', globPatterns: ['**/*'], maximumFileSizeToCacheInBytes: 2 ** 24 },
});

export default defineConfig({
  base: './',
  plugins: [react(), projects(), embedded(), offline],
  worker: { format: 'es', plugins: () => [embedded()] },
  build: {
    // Monaco is one large chunk, which loads after first paint.
    chunkSizeWarningLimit: 4000,
    reportCompressedSize: false,
    // The first browsers with `light-dark()`, which the themes are written in.
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
  },
});
