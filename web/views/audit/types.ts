/** The reports of `score` and `audit`, as the views read them. docs/audit.md lists the fields. */

import type {
  ClassCurves,
  ClassScores,
  Confusion as ConfusionCounts,
  Finding,
  NumberCurves,
} from "../../engine/generated";

export type Interval = [low: number, high: number];

export interface ScoreReport {
  task: string;
  task_reason: string;
  table: { name: string; rows: number; digest: string };
  settings: { actual: string | null; kind?: string | null; model?: string | null; min_cases?: number | null };
  rows: number;
  findings: Finding[];
  headline: { metric: string; reason: string }[];
  metrics: Record<string, number | null>;
  undefined: Record<string, string>;
  notes: Record<string, string>;
  intervals: Record<string, Interval>;
  uncertainty?: { level: number; reason: string | null };
  classes?: string[];
  positive?: string | null;
  confusion?: ConfusionCounts | null;
  per_class?: Record<string, ClassScores>;
  curves?: Record<string, ClassCurves> | NumberCurves;
  clusters?: Record<string, number>;
  queries?: number;
  k?: number;
  command?: string;
}

export interface Rate {
  pass_rate: number;
  interval: Interval;
}

export interface Rates {
  measured: Rate;
  weighted: Rate | null;
}

export interface CaseName {
  row: number;
  case: string | null;
  /** As a spreadsheet shows it. */
  row_number: number;
}

export type Fault = "absent" | "too_thin" | "under_represented";

export interface ClassResult {
  class: string;
  cases: number;
  passed: number;
  pass_rate: number | null;
  interval: Interval | null;
  share: number;
  workload_share: number | null;
  composition: Fault[];
  more_cases: number;
}

export type Cause = "composition" | "labels" | "model" | "unclear";

export interface Diagnosis {
  class: string;
  cause: Cause;
  checks: Record<"composition" | "labels", "pass" | "fail" | "unknown">;
  evidence: string[];
  next_step: string;
}

export interface CriterionResult {
  name: string;
  type: "count" | "percent";
  decides: boolean;
  graded: number;
  cleared?: number;
  average?: number | null;
  minimum: number | null;
  misses: number;
  hard_fails: number;
  missed_cases: CaseName[];
}

export interface Readiness extends Rate {
  verdict: "ready" | "not_ready" | "inconclusive" | null;
  threshold: number | null;
  passed: number;
  sentence: string;
  reasons: string[];
  hard_fails: (CaseName & { criterion: string })[];
  drags: {
    criteria: { criterion: string; failed: number; cost: number }[];
    classes: { class: string; failed: number; cost: number }[];
  };
}

export type Reason = "conflict" | "likely_wrong" | "disputed" | "hard_fail" | "failed" | "random_pass";

export interface QueueEntry extends CaseName {
  class: string | null;
  passed: boolean;
  reason: Reason;
  given: string;
  predicted: string | null;
  suggested: string | null;
  probability: number | null;
  missed: string[];
}

export interface Decision extends Pick<CaseName, "row" | "case"> {
  given: string;
  label: string;
  note: string | null;
}

export interface RelabelLog {
  format: 1;
  table: ScoreReport["table"];
  entries: Decision[];
}

export type RelabelSide = Rates & { passed: number; relabelled_passed: number };

export interface Relabel {
  reviewed: number;
  changed: number;
  passes: { reviewed: number; changed: number };
  before: RelabelSide;
  after: RelabelSide;
  log: RelabelLog;
}

/** An audit in which something says when a case passes. Any other is only a `ScoreReport`. */
export interface AuditReport extends ScoreReport {
  cases: {
    count: number;
    trials: number;
    rule: string;
    unsteady: number;
    level: number;
    unit: string;
    units: number;
  };
  by_class: ClassResult[];
  pass_rates: Rates;
  review: { warning: string; queue: QueueEntry[]; waiting: number };
  relabel: Relabel | null;
  diagnosis: Diagnosis[];
  criteria: CriterionResult[];
  readiness: Readiness;
}

export const isAudit = (report: ScoreReport): report is AuditReport => "cases" in report && !!report.cases;
