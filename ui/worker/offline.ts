// The service worker. Every file but the page has its content's hash in its name, so a page can only
// ever load the files of its own release. The page comes from the network when that works.

interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

declare const registration: ServiceWorkerRegistration;
declare function skipWaiting(): Promise<void>;

// Sites on GitHub Pages share an origin, so the cache's name holds this site's path.
const prefix = `podium ${registration.scope} `;
const cacheName = prefix + SITE.version;

function on(type: string, handle: (event: WorkerEvent) => void): void {
  self.addEventListener(type, (event) => handle(event as WorkerEvent));
}

async function install(): Promise<void> {
  await (await caches.open(cacheName)).addAll(SITE.files);
  await skipWaiting();
}

async function dropOldReleases(): Promise<void> {
  const old = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== cacheName);
  await Promise.all(old.map((name) => caches.delete(name)));
}

/** How long a server may take over the page before the cached one is shown. */
const PATIENCE = 3000;

/** The server's page, if all of it comes in time. */
async function freshPage(request: Request): Promise<Response> {
  const response = await fetch(request, { cache: "no-cache", signal: AbortSignal.timeout(PATIENCE) });
  if (response.status >= 400) throw new Error(`The server answered ${response.status}.`);
  await response.clone().arrayBuffer();
  return response;
}

async function fetchAndKeep(request: Request): Promise<Response> {
  const response = await fetch(request);
  const copy = response.clone();
  // A full disk only means fetching it again.
  if (response.ok)
    caches
      .open(cacheName)
      .then((cache) => cache.put(request, copy))
      .catch(() => {});
  return response;
}

async function respond(request: Request): Promise<Response> {
  const cached = await caches.match(request, { cacheName });
  if (cached) return cached;
  if (SITE.lazy.some((name) => request.url === registration.scope + name)) return fetchAndKeep(request);
  const { origin, pathname } = new URL(request.url);
  if (![registration.scope, `${registration.scope}index.html`].includes(origin + pathname)) return fetch(request);
  return freshPage(request).catch(() => new Response(SITE.page, { headers: { "Content-Type": "text/html" } }));
}

on("install", (event) => event.waitUntil(install()));
on("activate", (event) => event.waitUntil(dropOldReleases()));
on("fetch", (event) => event.respondWith(respond(event.request)));

export {};
