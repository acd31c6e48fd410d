/** Bring a checkpoint into the browser, from the hub or from a file. It outlives the panel that started it. */

import type { Engine } from "../engine";
import { asFailure, type Failure } from "../failure";
import { Watched } from "../watched";
import { listReleases, type Release } from "./catalog";
import { type Checkpoint, checkpoints } from "./checkpoints";

export interface Adding {
  file: string;
  stage: "downloading" | "checking";
  received: number;
  size: number;
  cancel(): void;
}

/** Room for an official checkpoint in 64-bit floats. Anything larger would only fill the worker's memory. */
const LARGEST_FILE = 300e6;
const STALL_SECONDS = 30;
const BY_HAND = "You can also save the file in another way, and drop it here.";

export const adding = new Watched<Adding | undefined>(undefined);
export const addingFailure = new Watched<Failure | undefined>(undefined);

export function downloadOfficial(engine: Engine, release: Release): Promise<void> {
  return alone(async (stopper) => {
    const show = (received: number) => showProgress(release, "downloading", received, stopper);
    await keep(engine, release.file, await download(release, show, stopper.signal), stopper);
  });
}

export function addFiles(engine: Engine, files: File[]): Promise<void> {
  return alone(async (stopper) => {
    for (const file of files) {
      if (file.size > LARGEST_FILE) throw new Error(`${file.name} is too large for a TabICLv2 checkpoint.`);
      showProgress({ file: file.name, size: file.size }, "checking", file.size, stopper);
      // A File is only a reference, which goes stale when the user moves or changes it.
      await keep(engine, file.name, new Blob([await file.arrayBuffer()]), stopper);
    }
  });
}

async function alone(work: (stopper: AbortController) => Promise<void>): Promise<void> {
  if (adding.value) return;
  const stopper = new AbortController();
  addingFailure.set(undefined);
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

async function download(release: Release, show: (bytes: number) => void, stop: AbortSignal): Promise<Blob> {
  const stall = new AbortController();
  let [received, timer] = [0, 0];
  const advance = (bytes: number) => {
    received += bytes;
    clearTimeout(timer);
    timer = window.setTimeout(() => stall.abort(), STALL_SECONDS * 1000);
    show(received);
  };
  const failed = (cause: string) =>
    new Error(`The official ${release.kind} could not be downloaded: ${cause}. ${BY_HAND}`);
  const broken = (cause: string) => (): never => {
    throw failed(stall.signal.aborted ? `nothing arrived for ${STALL_SECONDS} seconds` : cause);
  };

  advance(0);
  try {
    const signal = AbortSignal.any([stop, stall.signal]);
    const request: RequestInit = {
      signal,
      cache: "no-store",
      credentials: "omit",
      referrerPolicy: "no-referrer",
    };
    const response = await fetch(release.url, request).catch(broken("the hub could not be reached"));
    if (!response.ok || !response.body) throw failed(`the hub refused (HTTP ${response.status})`);
    const [reader, parts] = [response.body.getReader(), [] as BlobPart[]];
    // Whatever is longer than the pinned size fails the hash check, so the rest is not waited for.
    while (received <= release.size) {
      const { value } = await reader.read().catch(broken("the connection broke"));
      if (!value) break;
      parts.push(value);
      advance(value.length);
    }
    await reader.cancel();
    return new Blob(parts);
  } finally {
    clearTimeout(timer);
  }
}

async function keep(engine: Engine, file: string, content: Blob, stopper: AbortController): Promise<void> {
  showProgress({ file, size: content.size }, "checking", content.size, stopper);
  const [releases, url] = [await listReleases(), URL.createObjectURL(content)];
  const { name, kind, digest } = await engine
    .call<Omit<Checkpoint, "content">>("weights.check", { url, file, releases }, stopper.signal)
    .finally(() => URL.revokeObjectURL(url));
  const title = name === "official" ? `Official ${kind}` : name;
  await checkpoints.put(digest, { name, kind, digest, content }, title, content.size);
  // Without this a browser that is short of space may drop the download unasked.
  void navigator.storage?.persist?.();
}
