/** The models' files that this browser keeps, byte for byte as they came, under their SHA-256. */

import { Shelf, type Stored } from "../storage/shelves";
import { storageProblem } from "../storage/state";
import { hasDigest } from "./integrity";

export type Kind = "classifier" | "regressor";

export interface Checkpoint {
  /** "official", or the name of the user's own file. */
  name: string;
  /** Of TabICL. Another model's file has none. */
  kind?: Kind;
  /** Without one, it has the official sizes. */
  config?: object;
  digest: string;
  content: Blob;
}

export const checkpoints = new Shelf<Checkpoint>("checkpoints", 2, "Weights");

type Sound = Checkpoint & { url: string };

/** Each is checked once, and keeps one URL for as long as it is stored: Python knows a loaded model by that. */
const opened = new Map<string, Promise<Sound | undefined>>();

/** Those that still have their SHA-256. Adding a damaged one again replaces it. */
export async function listCheckpoints(): Promise<Sound[]> {
  const labels = new Map((await checkpoints.list()).map((label) => [`${label.key} ${label.saved}`, label]));
  for (const [version, gone] of opened) {
    if (labels.has(version)) continue;
    // Until then the browser cannot free the removed file's space.
    void gone.then((checkpoint) => checkpoint && URL.revokeObjectURL(checkpoint.url));
    opened.delete(version);
  }
  const opening = [...labels].map(([version, label]) => {
    if (!opened.has(version)) opened.set(version, open(label));
    return opened.get(version);
  });
  return (await Promise.all(opening)).filter((checkpoint) => checkpoint !== undefined);
}

async function open({ key, title }: Stored): Promise<Sound | undefined> {
  const checkpoint = await checkpoints.get(key);
  if (!checkpoint) return undefined;
  if (await hasDigest(checkpoint.content, key)) {
    return { ...checkpoint, url: URL.createObjectURL(checkpoint.content) };
  }
  storageProblem.set(
    `The stored weights “${title}” are damaged, and are not used. Download or add them again.`,
  );
  return undefined;
}
