/** The reports that the page can show. */

import type { ShownEvaluation, ShownPrediction } from "../../views/shown";

export type AnyReport = ShownEvaluation | ShownPrediction;

export const isPrediction = (report: AnyReport): report is ShownPrediction =>
  "job" in report && report.job === "predict";

export function reportTitle(report: AnyReport): string {
  const what = isPrediction(report) ? `${report.forecast ? "Forecast" : "Filling"} of` : "Evaluation of";
  const marks = [report.run.quick && "quick", report.run.partial && "partial"].filter(Boolean).join(", ");
  return `${what} “${report.target.name}” in ${report.table.name}${marks && ` (${marks})`}`;
}

/** JSON is a table if it starts as records do: in an array, one to a line, or under a key. Ours names its format. */
export async function mayBeReport(file: File): Promise<boolean> {
  if (!file.name.toLowerCase().endsWith(".json")) return false;
  const start = await file.slice(0, 2 ** 16).text();
  const isRecords = /^\s*\[\s*\{|^\s*\{.*\}\s*\n\s*\{/.test(start);
  return !(isRecords || (/:\s*\[\s*\{/.test(start) && !/"(format"\s*:\s*\d|splits")/.test(start)));
}

/** A report that names controls comes with a copy that names flags, as any saved one does. */
export const asSaved = <Report extends object>(report: Report & { as_saved?: Report }): Report =>
  report.as_saved ?? report;

export function asPartial<Report extends AnyReport>(report: Report & { as_saved?: Report }): Report {
  const saved = report.as_saved && { as_saved: asPartial(report.as_saved) };
  return { ...report, ...saved, run: { ...report.run, partial: true } };
}
