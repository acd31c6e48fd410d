/** The sentence encoder: where its files come from, and whether they are here. */

import type { EncoderEntry } from "../generated";
import { listFolders, siteList } from "./catalog";
import { listCheckpoints } from "./checkpoints";
import type { PinnedFile } from "./download";

export interface EncoderRelease {
  name: string;
  /** Of its graph, which the site carries. */
  folder: string;
  model: PinnedFile;
  vocabulary: PinnedFile;
}

const listReleases = siteList<EncoderRelease>("encoder.json");

export const encoderRelease = async (): Promise<EncoderRelease> =>
  (await listReleases())[0] as EncoderRelease;

export const filesOf = ({ model, vocabulary }: EncoderRelease): PinnedFile[] => [vocabulary, model];

/** The name that a file has once it is saved from the hub. */
export const savedName = ({ file }: PinnedFile): string => file.slice(file.lastIndexOf("/") + 1);

/** The copy that `foldwise serve` carries, or else the browser's. Null if there is neither. */
export async function findEncoder(): Promise<EncoderEntry | null> {
  const [release, folders, kept] = await Promise.all([encoderRelease(), listFolders(), listCheckpoints()]);
  const carried = folders.find(({ name, config }) => name === release.name && !config);
  const urlOf = (pinned: PinnedFile) =>
    carried ? carried.folder + savedName(pinned) : kept.find(({ digest }) => digest === pinned.sha256)?.url;
  const [model, vocabulary] = [urlOf(release.model), urlOf(release.vocabulary)];
  return model && vocabulary ? { folder: release.folder, model, vocabulary } : null;
}
