import * as Plot from "@observablehq/plot";
import type { Entrant } from "../../engine/generated";
import { Chart } from "../Chart";
import { axis, clipped, FIRST, MARGINS, MUTED, REFERENCE, reference } from "../charts/drawing";
import { BASELINES } from "../ranking";
import { type Point, placeLabels } from "./labels";
import { seconds } from "./wording";

const HEIGHT = 320;
const INSET = 18;
const FRAME = { ...MARGINS, marginLeft: 52 };
/** A baseline takes microseconds, which would leave the others a sliver of the axis. */
const SHORTEST = 0.01;

interface Props {
  /** What the error is. */
  measure: string;
  entrants: Entrant[];
  results: { entrant: string; error: number | null; mean_split_seconds: number | null }[];
  format: (error: number) => string;
  tickFormat?: string;
}

export function ErrorAgainstTime({ measure, entrants, results, format, tickFormat }: Props) {
  const dots = results.flatMap(({ entrant, error, mean_split_seconds: time }) =>
    error === null || time === null ? [] : [{ entrant, error, time, x: Math.max(time, SHORTEST) }],
  );
  if (dots.length === 0) return null;
  const frontier = dots
    .filter((dot) => !dots.some((other) => other.time <= dot.time && other.error < dot.error))
    .toSorted((one, other) => one.time - other.time);
  const powers = dots.map(({ x }) => Math.log10(x));
  const quickest = Math.floor(Math.min(...powers));
  const slowest = Math.max(Math.ceil(Math.max(...powers)), quickest + 1);
  const errors = dots.map(({ error }) => error);
  const [least, most] = [Math.min(...errors), Math.max(...errors)];
  const isTimedElsewhere = ({ name, kind }: Entrant) =>
    kind === "predictions" && dots.some(({ entrant }) => entrant === name);
  const caption = [
    "Down and to the left is better. The time is to learn and to predict.",
    entrants.some(isTimedElsewhere) && "Predictions made elsewhere have the time that their file states.",
    dots.length < results.length &&
      "An entrant without a time, or without a result on some split, is not drawn.",
  ];

  function plot(width: number): Plot.PlotOptions {
    const across = width - FRAME.marginLeft - FRAME.marginRight;
    const down = HEIGHT - FRAME.marginTop - FRAME.marginBottom - 2 * INSET;
    const pixels = dots.map(
      ({ entrant, x, error }): Point => ({
        text: clipped(entrant, 20),
        x: INSET + ((Math.log10(x) - quickest) / (slowest - quickest)) * (across - 2 * INSET),
        y: most > least ? ((most - error) / (most - least)) * down : 0,
      }),
    );
    return {
      ...FRAME,
      height: HEIGHT,
      x: axis("Seconds for a split", {
        type: "log",
        domain: [10 ** quickest, 10 ** slowest],
        ticks: Array.from({ length: slowest - quickest + 1 }, (_, at) => 10 ** (quickest + at)),
        tickFormat: (time) => (time <= SHORTEST ? `≤${SHORTEST}` : String(Number(time.toPrecision(1)))),
        inset: INSET,
      }),
      y: axis(`${measure}, lower is better`, { inset: INSET, ...(tickFormat && { tickFormat }) }),
      marks: [
        Plot.line(frontier, { x: "x", y: "error", curve: "step-after", ...REFERENCE }),
        Plot.dot(dots, {
          x: "x",
          y: "error",
          r: 5,
          fill: ({ entrant }) => (BASELINES.includes(entrant) ? MUTED : FIRST),
          stroke: "var(--card)",
        }),
        ...placeLabels(pixels, across).map(({ text, dx, dy }, at) =>
          Plot.text([dots[at]], {
            x: "x",
            y: "error",
            text: () => text,
            dx,
            dy,
            textAnchor: dx < 0 ? "end" : "start",
            fill: "var(--ink)",
            stroke: "var(--card)",
          }),
        ),
        Plot.tip(
          dots,
          Plot.pointer({
            x: "x",
            y: "error",
            title: ({ entrant, error, time }) => `${entrant}: ${format(error)} in ${seconds(time)}`,
          }),
        ),
      ],
    };
  }

  return (
    <Chart
      title="Error against time"
      caption={caption.filter(Boolean).join(" ")}
      legend={[reference("The least error for the time")]}
      plot={plot}
      table={{
        columns: ["Entrant", measure, "Time for a split"],
        rows: dots.map(({ entrant, error, time }) => [entrant, format(error), seconds(time)]),
      }}
    />
  );
}
