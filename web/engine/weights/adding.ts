/** Bring a model's file into the browser, from the hub or from the user. It outlives the panel that started it. */

import type { Engine } from "../engine";
import { asFailure, type Failure } from "../failure";
import { Watched } from "../watched";
import { listCarried, listReleases } from "./catalog";
import { type Checkpoint, checkpoints } from "./checkpoints";
import { download, type PinnedFile, unfinished } from "./download";

export interface Adding {
  file: string;
  stage: "downloading" | "checking";
  received: number;
  size: number;
  cancel(): void;
}

/** Room for an official checkpoint in 64-bit floats. Anything larger would only fill the worker's memory. */
const LARGEST_FILE = 300e6;

export const adding = new Watched<Adding | undefined>(undefined);
export const addingFailure = new Watched<Failure | undefined>(undefined);
export const addingNote = new Watched<string | undefined>(undefined);

export function addPinned(pinned: PinnedFile, about: Pick<Checkpoint, "name" | "kind">): Promise<void> {
  return alone(async (stopper) => {
    const show = (received: number) =>
      showProgress(pinned, received < pinned.size ? "downloading" : "checking", received, stopper);
    const content = await download(pinned, show, stopper.signal);
    await keep({ ...about, digest: pinned.sha256, content });
  });
}

export function addFiles(engine: Engine, files: File[]): Promise<void> {
  return alone(async (stopper) => {
    for (const file of files) {
      if (file.size > LARGEST_FILE) throw new Error(`${file.name} is too large for a TabICLv2 checkpoint.`);
      showProgress({ file: file.name, size: file.size }, "checking", file.size, stopper);
      // A File is only a reference, which goes stale when the user moves or changes it.
      const checkpoint = await identify(
        engine,
        file.name,
        new Blob([await file.arrayBuffer()]),
        stopper.signal,
      );
      if (checkpoint.name !== "compact") await keep(checkpoint);
      else addingNote.set(`${file.name} holds the compact weights, which are already here.`);
    }
  });
}

async function alone(work: (stopper: AbortController) => Promise<void>): Promise<void> {
  if (adding.value) return;
  const stopper = new AbortController();
  addingFailure.set(undefined);
  addingNote.set(undefined);
  try {
    await work(stopper);
  } catch (error) {
    if (!stopper.signal.aborted) addingFailure.set(asFailure(error));
  } finally {
    adding.set(undefined);
  }
}

function showProgress(
  { file, size }: Pick<Adding, "file" | "size">,
  stage: Adding["stage"],
  received: number,
  stopper: AbortController,
): void {
  adding.set({ file, size, stage, received, cancel: () => stopper.abort() });
}

async function identify(engine: Engine, file: string, content: Blob, stop: AbortSignal): Promise<Checkpoint> {
  const [releases, carried] = await Promise.all([listReleases(), listCarried()]);
  const url = URL.createObjectURL(content);
  const { name, kind, digest, config } = await engine
    .call<Omit<Checkpoint, "content">>("weights.check", { url, file, releases, carried }, stop)
    .finally(() => URL.revokeObjectURL(url));
  return { name, kind, digest, config, content };
}

async function keep(checkpoint: Checkpoint): Promise<void> {
  const { name, kind, digest, content } = checkpoint;
  await checkpoints.put(digest, checkpoint, name === "official" ? `Official ${kind}` : name, content.size);
  await unfinished.remove(digest);
  // Without this a browser that is short of space may drop the download unasked.
  void navigator.storage?.persist?.();
}
