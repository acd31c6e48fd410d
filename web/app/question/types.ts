import type { Finding, Problem } from "../../engine/generated";
import type { Question, ReadOptions } from "../../engine/types";

export interface Asked extends Question {
  auto_exclude?: boolean;
  limit_wild?: boolean;
  stratify?: boolean;
  holdout?: boolean;
  calendar?: boolean;
  forecast?: boolean;
  /** The page's own note of the key of returning entities, whose rows are split at random unless by time. */
  returning?: string[];
}

/** A remedy as a button. It leads to other reading options, to another question, or to a control. */
export interface Action {
  label: string;
  reading?: ReadOptions;
  question?: Asked;
  control?: string;
}

export interface Advice extends Finding {
  rows: number[];
  actions: Action[];
  /** Its column is left out already, so it asks nothing of the user. */
  settled?: boolean;
}

export interface AdvisedProblem extends Problem {
  findings: Advice[];
  /** In words, where the rows to predict are of several kinds. */
  kinds?: string[];
}
