/** Reports as the views read them. What is optional is missing from running reports or from older ones. */

import type { Finding, MetricMeaning, ModelReport, Problem, Report } from "../engine/types";

export type Meanings = Record<string, MetricMeaning>;

/** Columns of equal length, with null where a value is undefined. */
export type Columns<Name extends string> = Record<Name, (number | null)[]>;

export type ThresholdCurve = Columns<
  "threshold" | "tp" | "fp" | "fn" | "tn" | "precision" | "recall" | "f1" | "accuracy" | "mcc"
>;

export interface ClassCurves {
  roc: Columns<"threshold" | "false_positive_rate" | "true_positive_rate">;
  precision_recall: Columns<"threshold" | "recall" | "precision">;
  calibration: Columns<"low" | "high" | "rows" | "predicted" | "observed">;
  thresholds: ThresholdCurve;
}

export interface NumberCurves {
  calibration: Columns<"rows" | "predicted" | "observed">;
  errors: Columns<"low" | "high" | "rows">;
}

export interface ClassScores {
  support: number;
  tp: number;
  precision: number | null;
  recall: number | null;
  roc_auc: number | null;
  pr_auc: number | null;
}

export interface ConfusionCounts {
  labels: string[];
  matrix: number[][];
}

export interface Coverage {
  level: number;
  covered: number;
  mean_width: number;
}

export interface ModelResult extends ModelReport {
  tested_rows?: number;
  without_wild_rows?: ModelReport["metrics"];
  confusion?: ConfusionCounts | null;
  per_class?: Record<string, ClassScores>;
  curves?: Record<string, ClassCurves> | NumberCurves;
  against_constant?: { metrics: Record<string, { better: "first" | "second" | null; interval: unknown }> };
  weights?: Record<string, number>;
  coverage?: Coverage | null;
}

export interface ModelCharts {
  thresholds?: ThresholdCurve;
  scatter?: Columns<"actual" | "predicted" | "rows"> & { edges: number[]; outside: number };
  errors?: NumberCurves["errors"] & { outside: number; half_within: number; nine_tenths_within: number };
  error_bands?: Columns<"rows" | "predicted" | "low" | "median" | "high">;
  over_time?: Columns<"rows" | "time" | "actual" | "predicted">;
}

export type Part = "training" | "validation" | "test";

export interface SplitName {
  repeat: number;
  fold: number;
}

export interface SplitLayout {
  order: "row" | "group" | "time";
  dated: boolean;
  items: (SplitName & {
    rows: Partial<Record<Part, number>>;
    roles?: string;
    spans?: Partial<Record<Part, [number, number]>>;
  })[];
}

export interface Verdict {
  sentence: string;
  metric: string;
  best: string;
  baseline: string | null;
  signal: boolean | null;
}

export interface ColumnImportance {
  model: string;
  metric: string;
  rows: number;
  columns: { column: string; increase: number; error: number | null }[];
}

export type Run = Partial<Report["run"]> & {
  runner?: string;
  weights_digest?: string | null;
  budget_seconds?: number;
  versions?: Record<string, string | null>;
};

/** What the reports of evaluating and of filling have in common. */
export interface Provenance extends Omit<Problem, "protocol"> {
  table: { name: string; rows?: number; digest?: string };
  run: Run;
  findings: Finding[];
  command?: string | null;
}

export interface EvaluationReport extends Provenance, Pick<Report, "protocol" | "headline" | "random_split"> {
  run: Run & Report["run"];
  models: Record<string, ModelResult>;
  verdict?: Verdict | null;
  leaderboard?: string[];
  importance?: ColumnImportance | null;
  charts?: { splits: SplitLayout; models: Record<string, ModelCharts> } | null;
}

export interface FillReport extends Provenance {
  job: "predict";
  summary: string;
  model: { name: string; reason: string; weights?: Record<string, number> | null };
  predicted: { rows: number; unusual_rows: number; columns: string[] };
  threshold: {
    value: number;
    rule: string;
    flagged: number;
    precision: number | null;
    recall: number | null;
  } | null;
  coverage: Coverage | null;
  evaluation: EvaluationReport | null;
}

export interface Shown {
  report: EvaluationReport;
  meanings: Meanings;
}
