/** The models that can run here: those that the site carries, and the checkpoints that the browser keeps. */

import { fetchSiteFile, rootUrl, siteUrl } from "../paths";
import { type Kind, listCheckpoints } from "./checkpoints";
import type { PinnedFile } from "./download";

export interface CatalogEntry {
  name: string;
  digest: string;
  config: { max_classes: number };
  /** The URL of its graphs, and of its weights unless it has a checkpoint. */
  folder: string;
  /** The URL of a checkpoint that this browser keeps, which Python converts as it loads. */
  checkpoint?: string;
}

/** An official checkpoint: where it comes from, and the graphs that the site carries for it. */
export interface Release extends PinnedFile, Pick<CatalogEntry, "config" | "folder"> {
  kind: Kind;
}

export const kindOf = (model: CatalogEntry): Kind => (model.config.max_classes ? "classifier" : "regressor");

/** The models that the site carries. The sentence encoder is the one without a config. */
export const listFolders = siteList<CatalogEntry | { name: string; folder: string; config?: undefined }>(
  "index.json",
);
export const listCarried = async (): Promise<CatalogEntry[]> =>
  (await listFolders()).filter((model) => model.config !== undefined);
export const listReleases = siteList<Release>("official.json");

/** The preferred ones first: the user's own, then the official ones, then the compact fallback. */
export async function listModels(): Promise<CatalogEntry[]> {
  const [carried, releases, kept] = await Promise.all([listCarried(), listReleases(), listCheckpoints()]);
  const stored = kept.flatMap(({ name, digest, kind, config, url }) => {
    const graphs = config
      ? [...releases, ...carried].find((each) => agrees(config, each.config))
      : releases.find((release) => release.kind === kind);
    return graphs ? { name, digest, config: graphs.config, folder: graphs.folder, checkpoint: url } : [];
  });
  const rank = ({ name }: CatalogEntry) => ["official", "compact"].indexOf(name);
  return [...carried, ...stored].sort((first, second) => rank(first) - rank(second));
}

/** A later release's configs may have more keys than a stored one. */
const agrees = (stored: object, config: Record<string, unknown>): boolean =>
  Object.entries(stored).every(([key, value]) => config[key] === value);

/** Fetched once, unless that fails. */
export function siteList<Entry extends { folder: string }>(file: string): () => Promise<Entry[]> {
  let entries: Entry[] | undefined;
  return async () => {
    entries ??= (await (await fetchSiteFile(siteUrl(`models/${file}`))).json()) as Entry[];
    return entries.map((entry) => ({ ...entry, folder: rootUrl(`models/${entry.folder}`) }));
  };
}
