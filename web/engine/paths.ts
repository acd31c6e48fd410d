/** Where the site's files are, wherever it is mounted. docs/hosting.md shows the layout. */

/** Set by the build. */
declare const VENDOR_FOLDER: string;

/** A file of this release. Every script is bundled into the release's folder, which is named by its hash. */
export const siteUrl = (path: string): string => new URL(path, import.meta.url).href;

/** A file beside index.html. */
export const rootUrl = (path: string): string => siteUrl(`../../${path}`);

export const vendorUrl = (path: string): string => rootUrl(`${VENDOR_FOLDER}/${path}`);

export function fetchSiteFile(url: string | URL, options?: RequestInit): Promise<Response> {
  return fetched(url, fetch(url, options));
}

/** The response, or an error that tells the user what to do. */
export async function fetched(url: string | URL, fetching: Promise<Response>): Promise<Response> {
  const name = new URL(url).pathname.split("/").pop();
  const response = await fetching.catch(() => {
    throw new Error(`${name} could not be fetched. Check the connection, and reload the page.`);
  });
  if (response.ok) return response;
  throw new Error(
    `${name} could not be fetched (HTTP ${response.status}). The site may have been updated: reload the page.`,
  );
}

export async function fetchBytes(url: string): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await (await fetchSiteFile(url)).arrayBuffer());
}
