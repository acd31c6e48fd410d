/** A tournament's names and numbers as people read them. */

import type { Entrant, PlayedTable } from "../../engine/generated";
import { duration } from "../format";

const TRAITS: Record<string, string> = {
  iid: "Random splits",
  grouped: "By group",
  temporal: "In time",
  binary: "Two classes",
  multiclass: "Many classes",
  regression: "Amounts",
};

const ERRORS: Record<string, string> = { roc_auc: "1 − ROC-AUC", log_loss: "Log loss", rmse: "RMSE" };

export const NONE = "–";

/** Of a regime or a task. */
export const traitTitle = (trait: string): string => TRAITS[trait] ?? trait;

export const errorTitle = ({ metric }: PlayedTable): string => ERRORS[metric] ?? metric;

export const rank = (value: number | null): string => value?.toFixed(2) ?? NONE;

export const share = (value: number | null): string =>
  value === null ? NONE : `${(100 * value).toFixed(1)}%`;

export const seconds = (value: number | null): string =>
  value === null ? NONE : value < 0.005 ? "<0.01 s" : duration(value);

export function about({ kind, parts, about }: Entrant): string | null {
  if (kind === "blend") return `A blend of ${parts.join(", ")}`;
  return kind === "predictions" ? `Predictions from ${about}` : about;
}
