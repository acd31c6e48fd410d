import type { Finding, Problem, Question, ReadOptions } from "../../engine/generated";

export interface Asked extends Question {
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
