/** Versioned records in IndexedDB, on a shelf for each kind. docs/formats.md gives the stored format. */

import { promisifyRequest } from "idb-keyval";
import { Database } from "./database";
import { announceChange, attempt, NewerFormatError } from "./state";

export interface Stored {
  kind: string;
  key: string;
  title: string;
  /** In milliseconds since 1970, where that is known. */
  saved?: number;
  bytes: number;
  /** Storage refused it, so it lasts until the page closes. */
  unsaved?: boolean;
}

/** What the user can list and clear. No method rejects: a failure goes to `storageProblem`. */
export interface Collection {
  readonly title: string;
  list(): Promise<Stored[]>;
  remove(key: string): Promise<void>;
}

type Label = Stored & { saved: number; format: number };

/** Labels lie apart from values, so that a listing loads no report. Both are keyed by [kind, key]. */
const database = new Database("foldwise", 1, ["labels", "values"]);

export class Shelf<Value = unknown> implements Collection {
  readonly #unsaved = new Map<string, { label: Label; value: Value }>();

  constructor(
    private readonly kind: string,
    private readonly format: number,
    readonly title: string,
  ) {}

  async get<Known extends Value = Value>(key: string): Promise<Known | undefined> {
    if (this.#unsaved.has(key)) return this.#unsaved.get(key)?.value as Known;
    return attempt(`The stored ${this.title.toLowerCase()} could not be opened`, () =>
      database.transact("readonly", async ({ labels, values }) => {
        await this.#refuseNewer(labels, key);
        return promisifyRequest<Known | undefined>(values.get([this.kind, key]));
      }),
    );
  }

  /** False if the value will be gone after a reload. */
  async put(key: string, value: Value, title: string, bytes = sizeOf(value)): Promise<boolean> {
    const label: Label = { kind: this.kind, key, title, saved: Date.now(), bytes, format: this.format };
    const saved = await attempt(`“${title}” could not be stored`, () =>
      database.transact("readwrite", async ({ labels, values }) => {
        await this.#refuseNewer(labels, key);
        values.put(value, [this.kind, key]);
        labels.put(label, [this.kind, key]);
        return true;
      }),
    );
    if (saved) this.#unsaved.delete(key);
    else this.#unsaved.set(key, { label: { ...label, unsaved: true }, value });
    announceChange();
    return saved === true;
  }

  /** At the user's word, and so whatever its format. */
  remove(key: string): Promise<void> {
    return this.#delete(key, false);
  }

  /** For a value that has become empty. Like `put`, it leaves a newer release's record alone. */
  unset(key: string): Promise<void> {
    return this.#delete(key, true);
  }

  async #delete(key: string, sparesNewer: boolean): Promise<void> {
    this.#unsaved.delete(key);
    await attempt(`The stored ${this.title.toLowerCase()} could not be removed`, () =>
      database.transact("readwrite", async ({ labels, values }) => {
        if (sparesNewer) await this.#refuseNewer(labels, key);
        for (const store of [labels, values]) store.delete([this.kind, key]);
      }),
    );
    announceChange();
  }

  /** Newest first. */
  async list(): Promise<(Stored & { saved: number })[]> {
    // An array sorts after every string.
    const ofKind = IDBKeyRange.bound([this.kind], [this.kind, []]);
    const stored = await attempt(`The stored ${this.title.toLowerCase()} could not be listed`, () =>
      database.transact("readonly", ({ labels }) => promisifyRequest<Label[]>(labels.getAll(ofKind))),
    );
    const unsaved = [...this.#unsaved.values()].map(({ label }) => label);
    const others = (stored ?? []).filter(({ key }) => !this.#unsaved.has(key));
    return [...unsaved, ...others].sort((first, second) => second.saved - first.saved);
  }

  async #refuseNewer(labels: IDBObjectStore, key: string): Promise<void> {
    const label = await promisifyRequest<Label | undefined>(labels.get([this.kind, key]));
    if (label && label.format > this.format) throw new NewerFormatError();
  }
}

const sizeOf = (value: unknown): number => new Blob([JSON.stringify(value) ?? ""]).size;

export const reports = new Shelf("reports", 1, "Reports");
export const settings = new Shelf("settings", 1, "Settings");
export const rubrics = new Shelf("rubrics", 1, "Rubrics");
export const reviews = new Shelf("reviews", 1, "Reviews");
