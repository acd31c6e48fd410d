/** A forecast's series: their charts where the values are at hand, and else the worst by row. */

import { createContext } from "preact";
import { useContext, useEffect, useMemo, useState } from "preact/hooks";
import type { Forecast, SeriesChart, SeriesList } from "../../engine/generated";
import { Numbers } from "../Chart";
import { Scrolls } from "../Scrolls";
import { missTitles, SeriesPicker } from "./SeriesPicker";
import { SeriesPlot } from "./SeriesPlot";

export interface SeriesSource {
  series: SeriesList;
  /** Gives null for a series that a report had no room for. */
  chartOf(series: number): Promise<SeriesChart | null>;
}

/** The page provides one while its worker holds the run, and "awaited" until that has answered. */
export const HeldSeries = createContext<SeriesSource | "awaited" | undefined>(undefined);

interface Props {
  forecast: Forecast;
  /** The share of values that a range should hold. */
  level?: number;
}

export function ForecastSeries({ forecast, level }: Props) {
  const own = forecast.series_charts;
  const saved = useMemo(
    () => own && { series: own.series, chartOf: async (at: number) => own.charts[at] ?? null },
    [own],
  );
  const source = useContext(HeldSeries) ?? saved;
  if (source === "awaited") return <div class="forecast-awaited" />;
  return source ? <Charted {...{ forecast, level, source }} /> : <Uncharted forecast={forecast} />;
}

function Charted({ forecast, level, source }: Props & { source: SeriesSource }) {
  const { series } = source;
  const [picked, pick] = useState<number>();
  const chosen = picked ?? series.orders.worst?.[0] ?? 0;
  const [drawn, setDrawn] = useState<{ of: number; in: SeriesList; chart: SeriesChart | null }>();
  useEffect(() => {
    let isLatest = true;
    // It fails only once the run is gone, and this view with it.
    const show = (chart: SeriesChart | null) => isLatest && setDrawn({ of: chosen, in: series, chart });
    source.chartOf(chosen).then(show, () => {});
    return () => {
      isLatest = false;
    };
  }, [source, chosen]);
  const [name = "", isSeveral] = [drawn?.in.names[drawn.of], forecast.series > 1];
  return (
    <div class="forecast-series">
      <div class="forecast-awaited">
        {drawn?.chart && (
          <SeriesPlot
            {...{ name, level, forecast, chart: drawn.chart, periods: drawn.in.periods }}
            sentence={isSeveral ? drawn.chart.sentence : undefined}
          />
        )}
        {drawn?.chart === null && (
          <p role="status">
            This file had no room for the chart of <strong>{name}</strong>. Foldwise’s page draws every
            series.
          </p>
        )}
      </div>
      {isSeveral && <SeriesPicker forecast={forecast} series={series} chosen={chosen} onChoose={pick} />}
    </div>
  );
}

function Uncharted({ forecast }: { forecast: Forecast }) {
  const { worst } = forecast;
  return (
    <div class="result-part forecast-worst">
      {worst.length > 0 && (
        <>
          <h3>The series that miss most, for their size</h3>
          <Scrolls label="The series that miss most">
            <Numbers
              columns={["Series", ...missTitles(forecast)]}
              rows={worst.map((each) => [`That of row ${each.row}`, each.within, each.baseline_within])}
            />
          </Scrolls>
        </>
      )}
      <p class="quiet">
        This report holds no names or values of series, and so no chart of them. To have those, run it again
        in the page, or with <span class="unbroken">--series-charts</span>.
      </p>
    </div>
  );
}
