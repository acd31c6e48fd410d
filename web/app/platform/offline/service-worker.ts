/**
 * Serves the site from a copy. Releases share no script's URL, so a new one takes over as soon as it is whole:
 * a tab that was open before goes on asking for its own files, and gets them from its own release's copy.
 */

import { copyModels, copyRelease, MODEL_INDEX, NAME, PAGE, siteUrl } from "./copy";
import type { CopyReport } from "./protocol";

interface WorkerEvent extends MessageEvent {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

/** TypeScript cannot have the types of a page and of a service worker in one project. */
declare const self: {
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
  skipWaiting(): Promise<void>;
  clients: { claim(): Promise<void> };
};

const INDEX_PATIENCE_MS = 2000;
/** Isolation gives WASM its threads, which a static host's own headers rarely do. */
const ISOLATION = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};
/** Those threads start from a file, so they do not inherit the page's policy. */
const SCRIPT_POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

self.addEventListener("install", (event) => event.waitUntil(copyRelease().then(() => self.skipWaiting())));

self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("message", (event) => {
  const reply = (isWhole: boolean) => () =>
    event.ports[0]?.postMessage({ release: NAME, isWhole } satisfies CopyReport);
  event.waitUntil(copyRelease().then(reply(true), reply(false)));
});

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const url = request.url.replace(/[?#].*/, "");
  if (request.method !== "GET" || !url.startsWith(siteUrl("./"))) return;
  if (url === MODEL_INDEX) event.respondWith(freshIndex(event));
  else event.respondWith(copied(url === siteUrl("./") ? PAGE : url, request));
});

async function copied(url: string, request: Request): Promise<Response> {
  const copy = (await caches.match(url, { cacheName: NAME })) ?? (await caches.match(url));
  if (!copy) return fetch(request);
  const headers = new Headers(copy.headers);
  for (const [name, value] of Object.entries(ISOLATION)) headers.set(name, value);
  if (url.endsWith(".js")) headers.append("Content-Security-Policy", SCRIPT_POLICY);
  // Made anew also because a page may not be answered with a response that was redirected.
  return new Response(copy.body, { headers });
}

/** `foldwise serve` offers other weights from one start to the next, so the host is asked first. */
async function freshIndex(event: WorkerEvent): Promise<Response> {
  try {
    const index = await fetch(MODEL_INDEX, {
      cache: "no-cache",
      signal: AbortSignal.timeout(INDEX_PATIENCE_MS),
    });
    // Some hosts answer for a missing file with a page.
    const listed = await index.json();
    if (!index.ok) return copied(MODEL_INDEX, event.request);
    event.waitUntil(copyModels(listed));
    return Response.json(listed);
  } catch {
    return copied(MODEL_INDEX, event.request);
  }
}
