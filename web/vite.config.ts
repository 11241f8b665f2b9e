import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

// One script and one style sheet, with the font inside, which `src/browse/page.ts` puts into one document.
export default defineConfig({
  root: import.meta.dirname,
  plugins: [react()],
  define: { 'process.env.NODE_ENV': '"production"' },
  logLevel: 'warn',
  build: {
    outDir: '../dist/web',
    emptyOutDir: true,
    lib: {
      entry: 'main.tsx',
      name: 'unrepeat',
      formats: ['iife'],
      fileName: () => 'app.js',
      cssFileName: 'app',
    },
    cssTarget: ['chrome123', 'firefox121', 'safari17.5'],
    license: { fileName: 'LICENSES.md' },
    reportCompressedSize: false,
  },
});
