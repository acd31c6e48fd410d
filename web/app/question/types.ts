import type { Advice, Problem, Question } from "../../engine/generated";

export interface Asked extends Question {
  /** The page's own note of the key of returning entities, whose rows are split at random unless by time. */
  returning?: string[];
}

export interface AdvisedProblem extends Problem {
  findings: Advice[];
  /** In words, where the rows to predict are of several kinds. */
  kinds?: string[];
}
