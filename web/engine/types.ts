/** The JSON that Python takes, as far as the page uses it. */

/** A whole number, null for the default, or whatever else the user typed. */
export type Count = number | string | null;

export type ReadOptions = Record<string, unknown> & { types?: Record<string, string> };

export interface Question {
  target: string;
  task?: string | null;
  positive?: string | null;
  group?: string[];
  time?: string | null;
  exclude?: string[];
  keep?: string[];
  folds?: Count;
  shares?: string | null;
  horizon?: string | null;
  gap?: string | null;
  regime?: "auto" | "iid";
}

export type Precision = "fp32" | "fp16";

export interface RunChoices {
  runner: "auto" | "wasm" | "webgpu";
  weights: string | null;
  settings: { ensemble?: Count; repeats?: Count; compare_random?: boolean };
}

export interface CatalogEntry {
  name: string;
  digest: string;
  config: { max_classes: number };
  /** The URL of its graphs, and of its weights unless it has a checkpoint. */
  folder: string;
  /** The URL of a checkpoint that this browser keeps, which Python converts as it loads. */
  checkpoint?: string;
}
