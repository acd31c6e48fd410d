/** The JSON that Python sends and takes, as far as the page uses it. */

/** A whole number, null for the default, or whatever else the user typed. */
export type Count = number | string | null;

export interface Finding {
  code: string;
  column: string | null;
  message: string;
  remedy: string | null;
}

export type ReadOptions = Record<string, unknown> & { types?: Record<string, string> };

export interface Guess {
  option: string;
  column: string | null;
  value: string | number | string[];
  given: boolean;
  ambiguous: boolean;
  choices: string[];
}

export interface TableDescription {
  name: string;
  rows: number;
  digest: string;
  columns: { name: string; type: string; missing: number }[];
  findings: Finding[];
  guesses: Guess[];
  accounting: { total: number; header: number; used: number; skipped: number };
  skipped: { first_row: number; last_row: number; reason: string; text: string }[];
}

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

export interface Problem {
  task: string;
  target: { name: string; classes: string[]; positive: string | null; labelled: number; reason: string };
  features: string[];
  excluded: { column: string; code: string; reason: string }[];
  findings: Finding[];
  protocol: {
    regime: string;
    /** Whether Foldwise chose the regime. Older reports lack this and `copies`. */
    chosen?: boolean;
    copies?: boolean;
    repeats: number;
    folds: number;
    digest: string;
    group: string[];
    time: string | null;
    method: string;
    question: string;
    assumes: string[];
  };
}

export type Precision = "fp32" | "fp16";

export interface RunChoices {
  runner: "auto" | "wasm" | "webgpu";
  weights: string | null;
  settings: { ensemble?: Count; repeats?: Count; compare_random?: boolean };
}

export interface MetricSummary {
  mean: number | null;
  splits: (number | null)[];
  interval?: [number, number] | null;
  undefined: number;
  reason: string | null;
}

export interface ModelReport {
  metrics: Record<string, MetricSummary>;
  split_seconds: number[];
  mean_split_seconds: number;
  rows_per_second: number | null;
}

export interface Report extends Problem {
  table: { name: string };
  headline: { metric: string; reason: string }[];
  models: Record<string, ModelReport>;
  random_split?: {
    models: Record<string, Record<string, { mean: number | null; flattered_by: number | null }>>;
  };
  run: {
    backend: string;
    adapter: string | null;
    why_not_webgpu: string | null;
    why_not_gpu?: string | null;
    lost_gpu?: string | null;
    why_not_fp16?: string | null;
    precision?: Precision | null;
    workers?: number | null;
    threads: number | null;
    weights: string | null;
    ensemble: number | null;
    load_seconds?: number;
    compile_seconds?: number;
    splits: { repeat: number; fold: number }[];
    planned_splits: number;
    partial: boolean;
    quick?: boolean;
    resumed?: { splits: number; seconds: number; backends?: string[] } | null;
  };
}

export interface Progress {
  finished: number;
  splits: number;
  share: number;
  seconds_left: number;
  report: Report | null;
}

export interface MetricMeaning {
  title: string;
  formula: string;
  range: string;
  direction: string;
  unit: string;
  use: string;
  pitfall: string;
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
