import * as Plot from "@observablehq/plot";
import type { Coverage, ModelCharts, NumberCurves } from "../../engine/generated";
import { Chart } from "../Chart";
import { amount, count, counted, moment, percent } from "../format";
import {
  axis,
  diagonal,
  FIRST,
  MARGINS,
  onTimeAxis,
  points,
  REFERENCE,
  reference,
  SECOND,
  timeAxis,
} from "./drawing";

type Drawn = Required<ModelCharts>;

interface Props {
  target: string;
  curves: NumberCurves;
  charts: ModelCharts | undefined;
  coverage: Coverage | null | undefined;
  dated: boolean;
}

const ROOMY = { ...MARGINS, marginLeft: 52 };
const between = (low: number, high: number) => `${amount(low, 6)} to ${amount(high, 6)}`;
const beyond = (rows = 0) => (rows ? ` Not drawn: ${counted(rows, "row")} far outside.` : "");

export const coverageSentence = ({ level, covered, mean_width }: Coverage): string =>
  `The ranges around the predictions aim to hold ${percent(level)} of the actual values. In testing they held ${percent(covered)}, and were ${amount(mean_width)} wide on average.`;

/** How predicted numbers miss. A report without `charts` has coarser curves, which stand in. */
export function Misses({ target, curves, charts = {}, coverage, dated }: Props) {
  const { scatter, errors, error_bands, over_time } = charts;
  return (
    <>
      {(errors || coverage) && (
        <p class="result-lead">
          {errors &&
            `Half of the predictions of “${target}” are within ${amount(errors.half_within)} of the actual value, and 9 in 10 within ${amount(errors.nine_tenths_within)}. `}
          {coverage && coverageSentence(coverage)}
        </p>
      )}
      <div class="charts">
        {scatter ? <Scatter {...scatter} /> : <Averages {...curves.calibration} />}
        <Histogram {...(errors ?? curves.errors)} />
        {error_bands && error_bands.rows.length > 1 && <Bands {...error_bands} />}
        {over_time && over_time.rows.length > 1 && <OverTime line={over_time} dated={dated} />}
      </div>
    </>
  );
}

function Scatter({ edges, outside, ...columns }: Drawn["scatter"]) {
  const edge = (at: number) => edges[at] ?? Number.NaN;
  const cells = points(columns, "actual", "predicted", "rows").map(({ actual, predicted, rows }) => ({
    x1: edge(actual),
    x2: edge(actual + 1),
    y1: edge(predicted),
    y2: edge(predicted + 1),
    rows,
  }));
  const domain = [edge(0), edge(edges.length - 1)] as const;
  return (
    <Chart
      title="Predicted against actual"
      caption={`A perfect model puts every row on the dashed line. Above it, the prediction was too high.${beyond(outside)}`}
      legend={[{ label: "Rows; stronger is more", color: FIRST }, reference("Perfect")]}
      plot={() => ({
        ...ROOMY,
        x: axis("Actual", { domain }),
        y: axis("Predicted", { domain }),
        opacity: { type: "sqrt", range: [0.1, 1] },
        marks: [
          Plot.rect(cells, {
            x1: "x1",
            x2: "x2",
            y1: "y1",
            y2: "y2",
            fill: FIRST,
            fillOpacity: "rows",
            title: ({ x1, x2, y1, y2, rows }) =>
              `${counted(rows, "row")}\nActual ${between(x1, x2)}\nPredicted ${between(y1, y2)}`,
            tip: true,
          }),
          diagonal(...domain),
        ],
      })}
      table={{
        columns: ["Actual", "Predicted", "Rows"],
        rows: cells.map(({ x1, x2, y1, y2, rows }) => [between(x1, x2), between(y1, y2), count(rows)]),
      }}
    />
  );
}

function Averages(calibration: NumberCurves["calibration"]) {
  const bins = points(calibration, "rows", "predicted", "observed");
  const values = bins.flatMap(({ predicted, observed }) => [predicted, observed]);
  return (
    <Chart
      title="Predicted against actual"
      caption="Each dot is the average of rows with a like prediction. Above the dashed line, they were too high."
      legend={[reference("Perfect")]}
      plot={() => ({
        ...ROOMY,
        x: axis("Actual"),
        y: axis("Predicted"),
        marks: [
          diagonal(Math.min(...values), Math.max(...values)),
          Plot.dot(bins, { x: "observed", y: "predicted", fill: FIRST, r: 4 }),
        ],
      })}
      table={{
        columns: ["Predicted", "Actual", "Rows"],
        rows: bins.map(({ rows, predicted, observed }) => [amount(predicted), amount(observed), count(rows)]),
      }}
    />
  );
}

function Histogram({ outside, ...columns }: NumberCurves["errors"] & { outside?: number }) {
  const bins = points(columns, "low", "high", "rows");
  return (
    <Chart
      title="How large the misses are"
      caption={`The residuals. A narrow pile around 0 is good. A pile to one side means a lean that way.${beyond(outside)}`}
      legend={[{ label: "Rows", color: FIRST }, reference("No miss")]}
      plot={() => ({
        ...ROOMY,
        x: axis("Predicted − actual", { grid: false }),
        y: axis("Rows", { tickFormat: (rows) => (Number.isInteger(rows) ? count(rows) : "") }),
        marks: [
          Plot.rectY(bins, {
            x1: "low",
            x2: "high",
            y: "rows",
            fill: FIRST,
            insetRight: 1,
            title: ({ low, high, rows }) => `${counted(rows, "row")}\nMissed by ${between(low, high)}`,
            tip: true,
          }),
          Plot.ruleX([0], { ...REFERENCE, stroke: "var(--ink)" }),
        ],
      })}
      table={{
        columns: ["Predicted − actual", "Rows"],
        rows: bins.map(({ low, high, rows }) => [between(low, high), count(rows)]),
      }}
    />
  );
}

function Bands(columns: Drawn["error_bands"]) {
  const bands = points(columns, "rows", "predicted", "low", "median", "high");
  return (
    <Chart
      title="Where the misses are"
      caption="The residuals by size of prediction. Trust a prediction less where the band is wide or leaves 0."
      legend={[
        { label: "Middle miss", color: FIRST, shape: "line" },
        { label: "8 in 10 rows", color: `color-mix(in srgb, ${FIRST} 25%, transparent)` },
      ]}
      plot={() => ({
        ...ROOMY,
        x: axis("Predicted"),
        y: axis("Predicted − actual", { nice: true }),
        marks: [
          Plot.areaY(bands, { x: "predicted", y1: "low", y2: "high", fill: FIRST, fillOpacity: 0.25 }),
          Plot.ruleY([0], REFERENCE),
          Plot.line(bands, {
            x: "predicted",
            y: "median",
            stroke: FIRST,
            strokeWidth: 2,
            title: ({ predicted, low, high }) =>
              `Predicted about ${amount(predicted)}\n8 in 10 miss by ${amount(low)} to ${amount(high)}`,
            tip: true,
          }),
        ],
      })}
      table={{
        columns: ["Predicted", "Middle miss", "8 in 10 rows", "Rows"],
        rows: bands.map(({ rows, predicted, low, median, high }) => [
          amount(predicted),
          amount(median),
          `${amount(low)} to ${amount(high)}`,
          count(rows),
        ]),
      }}
    />
  );
}

function OverTime({ line, dated }: { line: Drawn["over_time"]; dated: boolean }) {
  const periods = points(line, "rows", "time", "actual", "predicted");
  const x = ({ time }: { time: number }) => onTimeAxis(time, dated);
  return (
    <Chart
      wide
      title="Over time"
      caption="Each point is the average of neighbouring rows, predicted from earlier ones only. Look for periods where the lines part."
      legend={[
        { label: "Actual", color: FIRST, shape: "line" },
        { label: "Predicted", color: SECOND, shape: "dash" },
      ]}
      plot={() => ({
        ...ROOMY,
        marginTop: 12,
        x: timeAxis(dated),
        y: axis("", { nice: true }),
        marks: [
          Plot.line(periods, {
            x,
            y: "actual",
            stroke: FIRST,
            strokeWidth: 2,
            title: ({ time, actual, predicted }) =>
              `Around ${moment(time, dated)}\nActual ${amount(actual)}\nPredicted ${amount(predicted)}`,
            tip: "x",
          }),
          Plot.line(periods, { x, y: "predicted", stroke: SECOND, strokeWidth: 2, strokeDasharray: "5 4" }),
        ],
      })}
      table={{
        columns: ["Around", "Actual", "Predicted", "Rows"],
        rows: periods.map(({ rows, time, actual, predicted }) => [
          moment(time, dated),
          amount(actual),
          amount(predicted),
          count(rows),
        ]),
      }}
    />
  );
}
