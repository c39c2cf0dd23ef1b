import { defineConfig } from 'vite';
import manifest from './package.json' with { type: 'json' };

const DEPENDENCIES = Object.keys(manifest.dependencies);

/** The library and the command line, for Node. `vite.config.ts` builds the site. */
export default defineConfig({
  publicDir: false,
  build: {
    outDir: 'dist',
    emptyOutDir: true,
    target: 'node20',
    minify: false,
    ssr: true,
    rolldownOptions: {
      input: { index: 'src/index.ts', cli: 'src/cli/main.ts' },
      external: (id) => id.startsWith('node:') || DEPENDENCIES.some((name) => id === name || id.startsWith(`${name}/`)),
      output: { chunkFileNames: 'chunks/[name]-[hash].js' },
    },
  },
});
