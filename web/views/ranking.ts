/** The order and the lead that Python chose. A report without a verdict keeps the order of its models. */

import type { ModelReport } from "../engine/generated";
import type { ShownEvaluation } from "./shown";

export const BASELINES = ["constant", "last_value", "seasonal"];

export function rankedModels({ leaderboard, models }: ShownEvaluation): [string, ModelReport][] {
  const names = leaderboard?.length ? leaderboard : Object.keys(models);
  return names.flatMap((name) => (models[name] ? [[name, models[name]]] : []));
}

export const leadModel = (report: ShownEvaluation): string =>
  report.verdict?.best ?? rankedModels(report)[0]?.[0] ?? "";

export const leadMetric = ({ verdict, headline }: ShownEvaluation): string =>
  verdict?.metric ?? headline[0]?.metric ?? "";

export const headlineMetrics = (report: ShownEvaluation): string[] => [
  ...new Set([leadMetric(report), ...report.headline.map(({ metric }) => metric)]),
];
