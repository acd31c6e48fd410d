/** What the charts share. */

import * as Plot from "@observablehq/plot";
import type { LegendEntry } from "../Chart";
import { amount } from "../format";

export const FIRST = "var(--series-1)";
export const SECOND = "var(--series-2)";
export const MUTED = "var(--series-muted)";

export const REFERENCE = { stroke: MUTED, strokeDasharray: "4 4", strokeWidth: 1.5 };
export const reference = (label: string): LegendEntry => ({ label, color: MUTED, shape: "dash" });

export const diagonal = (low: number, high: number) =>
  Plot.line([low, high], { x: Plot.identity, y: Plot.identity, ...REFERENCE });

export const MARGINS = { marginTop: 26, marginRight: 16, marginBottom: 38, marginLeft: 44 };

export const axis = (label: string, more: Plot.ScaleOptions = {}): Plot.ScaleOptions => ({
  label,
  labelArrow: false,
  grid: true,
  tickSize: 0,
  tickPadding: 6,
  ticks: 5,
  tickFormat: tick,
  ...more,
});

export const shareAxis = (label: string) => axis(label, { domain: [0, 1], tickFormat: ".0%" });

export const timeAxis = (dated: boolean): Plot.ScaleOptions =>
  axis("", dated ? { type: "utc", tickFormat: undefined } : { tickFormat: "~f" });

/** A value of the time column as `timeAxis` takes it. */
export const onTimeAxis = (time: number, dated: boolean) => (dated ? new Date(time * 1000) : time);

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 6 });

function tick(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e15 || size < 1e-4) return amount(value, 2);
  return size >= 10_000 ? COMPACT.format(value).replace("-", "−") : amount(value, 6);
}

/** Short enough for an axis. The table under the chart has the whole of it. */
export function clipped(text: string, most: number): string {
  const letters = [...text.replace(/\s+/g, " ")];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : letters.join("");
}

/** Columns as rows. An undefined value becomes NaN, where Plot leaves a gap. */
export function points<Name extends string>(
  columns: Record<Name, (number | null)[]>,
  ...names: Name[]
): Record<Name, number>[] {
  const length = Math.max(...names.map((name) => columns[name].length));
  const point = (at: number) => names.map((name) => [name, columns[name][at] ?? Number.NaN]);
  return Array.from({ length }, (_, at) => Object.fromEntries(point(at)));
}
