import { join } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin } from 'vite';

const pages = ['admin', 'sale', 'playground'];
const server = 'http://127.0.0.1:8080';

/** Serves each page in development at the address that the Go handler gives it. */
function pageRoutes(): Plugin {
  return {
    name: 'page-routes',
    configureServer({ middlewares }) {
      middlewares.use((request, _response, next) => {
        const page = request.url?.split(/[/?]/)[1] ?? '';
        if (pages.includes(page)) request.url = `/${page}.html`;
        if (['', 'vouchers', 'preview'].includes(page)) request.url = '/sale.html';
        next();
      });
    },
  };
}

export default defineConfig({
  plugins: [react(), pageRoutes()],
  build: {
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1500,
    // The content security policy takes files from this origin, not data: addresses.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    rolldownOptions: { input: pages.map((page) => join(import.meta.dirname, `${page}.html`)) },
  },
  server: {
    // The Host header stays the browser's, so the server's same-origin checks pass.
    proxy: {
      '/graphql': { target: server, ws: true },
      '/pictures': { target: server },
      '/export': { target: server },
    },
  },
});
