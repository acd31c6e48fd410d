/** What a workbench and the views of its jobs know of each other. */

import type { ComponentType } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Engine } from "../engine/engine";
import type { EvaluationReport, Finding, Offer, PredictReport, ReadOptions } from "../engine/generated";
import type { Meanings } from "../views/shown";
import type { Choosing } from "./ModelOptions";
import type { OpenTable, Reading } from "./open/useTable";
import type { Remedies } from "./question/AdviceList";
import type { Asking } from "./question/useProblem";
import type { AnyReport } from "./results/reports";

/** Another use for the predictions, such as writing them to the sheet. */
export type PredictionAction = ComponentType<{ engine: Engine; report: PredictReport; file: File }>;

export interface Bench {
  engine: Engine;
  opened: OpenTable;
  reread(options: ReadOptions): Promise<boolean>;
  rereadFor: Reading["rereadFor"];
  asking: Asking;
  choosing: Choosing;
  offer?: Offer;
  remedies: Remedies;
  meanings: Meanings;
  shownFindings: Finding[];
  busy: boolean;
  predictionActions: PredictionAction[];
  /** The finished one, while the worker holds its predictions. */
  evaluation?: EvaluationReport;
  /** Opens another tab, which goes on from the evaluation. */
  handTo(tab: string, evaluation: EvaluationReport): void;
}

/** What the rest of the page must know of the work. */
export interface Activity {
  isRunning?: boolean;
  task?: string;
  report?: AnyReport;
  evaluation?: EvaluationReport;
}

/** A view lasts as long as its table, so that it keeps its state while another is shown. */
export interface ViewProps {
  bench: Bench;
  isShown: boolean;
  /** A new object each time that an evaluation is handed to it. */
  handed?: { evaluation: EvaluationReport };
  onActivity(activity: Activity): void;
}

export const useActivity = (onActivity: ViewProps["onActivity"], activity: Activity) =>
  useLayoutEffect(() => onActivity(activity), Object.values(activity));
