/** Split files in IndexedDB, exactly as the desktop writes them, under keys that Python makes. */

import { createStore, del, get, set } from "idb-keyval";

const store = createStore("foldwise-splits", "files");
/** What this page has kept, so that splits hold until it closes even where storage is full or blocked. */
const kept = new Map<string, string>();

/** Resolves to undefined if storage fails, which it may also do by throwing at once. */
async function attempt<Result>(action: () => Promise<Result>): Promise<Result | undefined> {
  try {
    return await action();
  } catch {
    return undefined;
  }
}

export async function loadSplits(key: string): Promise<string | undefined> {
  return kept.get(key) ?? attempt(() => get<string>(key, store));
}

/** False if the splits will be gone after a reload. */
export async function saveSplits(key: string, text: string): Promise<boolean> {
  const saved = await attempt(() => set(key, text, store).then(() => true));
  if (saved) kept.delete(key);
  else kept.set(key, text);
  return saved === true;
}

export async function forgetSplits(key: string): Promise<void> {
  kept.delete(key);
  await attempt(() => del(key, store));
}
