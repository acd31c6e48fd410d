/** One series' history, backtest, forecast and range. */

import { useMemo, useState } from "preact/hooks";
import type { Forecast, SeriesChart, Stretch } from "../../engine/generated";
import { Chart, type LegendEntry } from "../Chart";
import { Choice } from "../Choice";
import { FIRST, SECOND } from "../charts/drawing";
import { percent, unrounded } from "../format";
import { BAND_OPACITY, INK, seriesDrawing, valueAt } from "./seriesDrawing";

const BAND = `color-mix(in srgb, ${FIRST} ${100 * BAND_OPACITY}%, transparent)`;
const [RECENT, WHOLE] = ["The latest periods", "The whole history"];
const PERIODS_BEFORE_THE_BACKTEST = 30;

interface Props {
  name: string;
  /** How close this series usually comes, where the report's own sentence is about several. */
  sentence?: string;
  chart: SeriesChart;
  periods: string[];
  forecast: Forecast;
  level?: number;
}

const placesOf = ({ start, values }: Stretch) => values.map((_, at) => start + at);

export function SeriesPlot({ name, sentence, chart, periods, forecast: { unit, period }, level }: Props) {
  const [extent, setExtent] = useState(RECENT);
  const { history, backtest, forecast, set_aside } = chart;
  const places = [history, forecast, set_aside].flatMap(placesOf);
  const [first, last] = places.length > 0 ? [Math.min(...places), Math.max(...places)] : [0, 0];
  const tested = Math.min(last - 2 * forecast.values.length, ...backtest.map(({ start }) => start));
  const recent = tested - PERIODS_BEFORE_THE_BACKTEST;
  const isLong = recent - first > (last - first) / 4;
  const from = isLong && extent === RECENT ? recent : first;
  const range = level ? `${percent(level)} range` : "Range";
  const legend: [Stretch | undefined, LegendEntry][] = [
    [history, { label: "History", color: INK, shape: "line" }],
    [backtest[0], { label: "Backtest", color: SECOND, shape: "dash" }],
    [forecast, { label: "Forecast", color: FIRST, shape: "beads" }],
    [forecast, { label: range, color: BAND }],
    [set_aside, { label: "Set aside as wrong or unfinished", color: INK, shape: "cross" }],
  ];
  const { plot, table } = useMemo(() => {
    const shown = Array.from({ length: last - from + 1 }, (_, at) => from + at);
    const table = tableOf(chart, shown, periods, unit === "%" ? "%" : "");
    const titles = table.rows.map(([label, ...cells]) =>
      [label, ...cells.flatMap((cell, at) => (cell ? `${table.columns[at + 1]}: ${cell}` : []))].join("\n"),
    );
    return {
      table,
      plot: (width: number) => seriesDrawing(chart, { shown, periods, period, unit, titles }, width),
    };
  }, [chart, from]);
  return (
    <Chart
      title={name}
      caption={
        <>
          {sentence && <b aria-live="polite">{sentence} </b>}
          {backtest.length > 0 && "Each part of the backtest was forecast from only what came before it."}
        </>
      }
      legend={legend.filter(([stretch]) => stretch?.values.length).map(([, entry]) => entry)}
      plot={plot}
      table={table}
    >
      <Choice label="Show" value={extent} choices={isLong ? [RECENT, WHOLE] : []} onChange={setExtent} />
    </Chart>
  );
}

function tableOf(chart: SeriesChart, shown: number[], periods: string[], unit: string) {
  const columns = Object.entries({
    Actual: [chart.history],
    "Set aside": [chart.set_aside],
    Backtest: chart.backtest,
    Forecast: [chart.forecast],
    Low: [chart.low],
    High: [chart.high],
  }).filter(([, stretches]) => stretches.some(({ values }) => values.length > 0));
  function cell(stretches: Stretch[], place: number): string {
    const value = stretches.map((each) => valueAt(each, place)).findLast((each) => each !== undefined);
    return value === undefined ? "" : unrounded(value) + unit;
  }
  return {
    columns: ["Period", ...columns.map(([title]) => title)],
    rows: shown.map((place) => [periods[place] ?? "", ...columns.map(([, each]) => cell(each, place))]),
  };
}
