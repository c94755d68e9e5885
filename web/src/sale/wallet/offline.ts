const PAGE = '/vouchers';

/**
 * Stores this page's own files, and starts the worker that serves them without a connection. It gives false where the
 * browser allows neither: without HTTPS, and in some in-app browsers.
 */
export async function keepPageOffline(): Promise<boolean> {
  try {
    const used = document.querySelectorAll<HTMLScriptElement | HTMLLinkElement>('script[src], link[href]');
    const files = [location.origin + PAGE, ...new Set([...used].map((tag) => ('src' in tag ? tag.src : tag.href)))];
    const cache = await caches.open('vouchers');
    await cache.addAll(files);
    const outdated = (await cache.keys()).filter(({ url }) => !files.includes(url));
    await Promise.all(outdated.map((request) => cache.delete(request)));
    await navigator.serviceWorker.register('/vouchers-worker.js', { scope: PAGE });
    await navigator.serviceWorker.ready;
    return true;
  } catch {
    return false;
  }
}
