import type { CaseName } from "../../engine/generated";
import { count } from "../format";

/** To one decimal, as the verdict's sentence has it, since a gate can turn on less than a point. */
export function rate(share: number): string {
  if (share > 0 && share < 0.0005) return "<0.1%";
  return share < 1 && share >= 0.9995 ? ">99.9%" : `${Number((100 * share).toFixed(1))}%`;
}

export const likely = (interval: number[]): string => `likely ${interval.map(rate).join(" to ")}`;

export const outOf = (part: number, whole: number): string => `${count(part)} of ${count(whole)}`;

export const caseTitle = (name: CaseName): string => name.case ?? `Row ${name.row_number}`;
