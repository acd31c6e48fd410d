/** The reports that the page can show, and telling one from any other file. */

import { EngineError } from "../../engine/engine";
import type { EvaluationReport, FillReport } from "../../views/types";

export type AnyReport = EvaluationReport | FillReport;

const FORMAT = 1;

export const isFill = (report: AnyReport): report is FillReport =>
  "job" in report && report.job === "predict";

export function reportTitle(report: AnyReport): string {
  const what = isFill(report) ? "Filling of" : "Evaluation of";
  const marks = [report.run.quick && "quick", report.run.partial && "partial"].filter(Boolean).join(", ");
  return `${what} “${report.target.name}” in ${report.table.name}${marks && ` (${marks})`}`;
}

export const mayBeReport = (file: File): boolean => file.name.toLowerCase().endsWith(".json");

export function parseReport(name: string, text: string): AnyReport {
  const refusal = (why: string) => new EngineError({ kind: "input", message: `${name} ${why}` });
  let report: Partial<AnyReport> & {
    format?: unknown;
    splits?: unknown;
    models?: unknown;
    predicted?: unknown;
  };
  try {
    report = JSON.parse(text) ?? {};
  } catch {
    throw refusal("is not whole JSON, so it may have been cut off. Save or download it again.");
  }
  if (report.splits) {
    throw refusal("is a split file. Open its table, then import it under “How the rows are split”.");
  }
  if (typeof report.format === "number" && report.format > FORMAT) {
    throw refusal("was made by a newer Foldwise. Update this one to open it.");
  }
  if (
    report.format !== FORMAT ||
    !report.table ||
    !report.target ||
    !report.run ||
    !(report.models ?? report.predicted)
  ) {
    throw refusal("is not a report of evaluating or filling a column. A table must be CSV or a workbook.");
  }
  return report as AnyReport;
}
