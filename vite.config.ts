import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import { projects } from './scripts/projects.ts';

export default defineConfig({
  base: './',
  plugins: [react(), projects()],
  worker: { format: 'es' },
  build: {
    // Monaco is one large chunk, which loads after first paint.
    chunkSizeWarningLimit: 4000,
    reportCompressedSize: false,
    // The first browsers with `light-dark()`, which the themes are written in.
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
  },
});
