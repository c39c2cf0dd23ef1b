import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import { serviceWorker } from './tools/build/service-worker.ts';
import { embedScript } from './tools/build/embed-script.ts';
import { trimFont } from './tools/build/trim-font.ts';

export default defineConfig({
  // Relative addresses let the site work from any sub-path of a static host.
  base: './',
  plugins: [react(), trimFont(), embedScript(), serviceWorker()],
  worker: { format: 'es' },
  // Nothing is inlined, since a strict Content-Security-Policy refuses `data:` addresses.
  build: {
    outDir: 'dist/site',
    emptyOutDir: true,
    assetsInlineLimit: 0,
    target: 'es2023',
    rolldownOptions: { input: ['index.html', 'embed.html'] },
  },
});
