// Opens "My vouchers" without a connection, from the files that src/sale/wallet/offline.ts stored.
/* global self, caches, fetch, setTimeout */

// A weak signal can keep a request waiting for minutes, with the buyer standing at the till.
const PATIENCE_MS = 3000;

const stored = (request) => caches.match(request, { cacheName: 'vouchers', ignoreSearch: true, ignoreVary: true });

async function newestPage(request) {
  const copy = await stored(request);
  if (!copy) return fetch(request);
  const fresh = fetch(request).then(
    (response) => (response.ok ? response : copy),
    () => copy,
  );
  return Promise.race([fresh, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, copy))]);
}

self.addEventListener('install', () => self.skipWaiting());

self.addEventListener('fetch', (event) => {
  const { request } = event;
  if (request.mode === 'navigate') event.respondWith(newestPage(request));
  else if (request.destination) event.respondWith(stored(request).then((copy) => copy ?? fetch(request)));
});
