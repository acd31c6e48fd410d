/** Checking bytes against a SHA-256. `fetch` does it, since `crypto.subtle` is missing on a plain-HTTP host. */

import { fetchBytes, fetchSiteFile } from "../paths";

function integrityOf(sha256: string): string {
  const bytes = sha256.replace(/../g, (pair) => String.fromCharCode(Number.parseInt(pair, 16)));
  return `sha256-${btoa(bytes)}`;
}

export async function hasDigest(content: Blob, sha256: string): Promise<boolean> {
  const url = URL.createObjectURL(content);
  const response = await fetch(url, { integrity: integrityOf(sha256) }).catch(() => undefined);
  await response?.body?.cancel();
  URL.revokeObjectURL(url);
  return response !== undefined;
}

/** A file in a model's folder, as its manifest describes it. Weights that Python has packed have a blob's URL. */
export async function fetchModelFile(url: string): Promise<Uint8Array<ArrayBuffer>> {
  if (url.startsWith("blob:")) return fetchBytes(url);
  const [manifest, name] = [new URL("manifest.json", url).href, url.slice(url.lastIndexOf("/") + 1)];
  const fetchChecked = async (cache: RequestCache) => {
    const integrity = integrityOf((await digestsIn(manifest, cache))[name] ?? "");
    return fetchSiteFile(url, { cache, integrity });
  };
  const response = await fetchChecked("default").catch(async () => {
    await Promise.all([url, manifest].map(dropCopies));
    return fetchChecked("reload").catch(async () => {
      // If the file cannot be had at all, this says why.
      await fetchSiteFile(url);
      throw new Error(`the site’s ${name} is damaged. Whoever hosts it must build or copy it again.`);
    });
  });
  return new Uint8Array(await response.arrayBuffer());
}

const manifests = new Map<string, Promise<Record<string, string>>>();

function digestsIn(url: string, cache: RequestCache): Promise<Record<string, string>> {
  const read = async () => (await (await fetchSiteFile(url, { cache })).json()).sha256;
  const digests = (cache === "default" && manifests.get(url)) || read();
  manifests.set(url, digests);
  return digests;
}

/** From the offline copy, which fetches whatever it lacks at the next visit. */
async function dropCopies(url: string): Promise<void> {
  try {
    for (const name of await caches.keys()) await (await caches.open(name)).delete(url);
  } catch {
    // A browser that allows no caches has no copy.
  }
}
