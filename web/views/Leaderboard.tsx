import type { ModelReport } from "../engine/generated";
import { BlendWeights } from "./BlendWeights";
import { measured, metricAndDirection, modelTitle, span } from "./format";
import { Whisker } from "./Meter";
import { BASELINES, leadMetric, rankedModels } from "./ranking";
import type { Shown } from "./shown";

const ABOUT: Record<string, string> = {
  blend: "A weighted mix of the other models",
  tabicl: "A neural network, pre-trained on tables",
  trees: "Many sets of if-then rules",
  linear: "A weighted sum of the columns",
  series: "Carries on each series' level, trend and season",
  ets: "Follows a level, a trend and a season",
  theta: "Follows a level, with half the trend",
  drift: "Goes on along the line from first to last",
  intermittent: "The chance of a count, times its size",
  constant: "Baseline: one answer for every row",
  last_value: "Baseline: repeats the latest value",
  seasonal: "Baseline: repeats the last season",
};

export function Leaderboard({ report, meanings }: Shown) {
  const metric = leadMetric(report);
  // They are ranked without any wild rows, so those are the scores to show.
  const models = rankedModels(report).map(([name, model]): [string, ModelReport] => [
    name,
    model.without_wild_rows
      ? { ...model, metrics: model.without_wild_rows, against_constant: undefined }
      : model,
  ]);
  const isTamed = models.some(([, model]) => model.without_wild_rows);
  const ends = models
    .flatMap(([, { metrics }]) => [metrics[metric]?.mean, ...(metrics[metric]?.interval ?? [])])
    .filter((value) => value != null);
  const [least, most] = [Math.min(...ends), Math.max(...ends)];
  const place = (value: number) => (most > least ? (value - least) / (most - least) : 0.5);
  // The verdict allows for several models having had a chance to be lucky, which one comparison does not.
  const isChance = report.verdict?.signal === false && report.verdict.baseline === "constant";
  const isCompared = models.some(([, model]) => model.against_constant);
  return (
    <table class="leaderboard">
      <thead>
        <tr>
          <th scope="col">Model</th>
          <th scope="col">
            {metricAndDirection(metric, meanings)}
            {isTamed && ", without the wild rows"}
          </th>
          {isCompared && <th scope="col">Against a constant guess</th>}
        </tr>
      </thead>
      <tbody>
        {models.map(([name, model]) => {
          const { mean, interval } = model.metrics[metric] ?? {};
          const isCompact = name === "tabicl" && report.run.weights === "compact";
          return (
            <tr key={name} data-model={name}>
              <th scope="row">
                {modelTitle(name)}
                <small>
                  {model.weights ? <BlendWeights weights={model.weights} /> : ABOUT[name]}
                  {isCompact && " (compact)"}
                </small>
              </th>
              <td>
                <div class="leaderboard-score">
                  <span>
                    {measured(mean, metric, meanings)}
                    {interval && <small>{span(interval)}</small>}
                  </span>
                  {mean != null && (
                    <Whisker
                      value={place(mean)}
                      range={interval?.map(place)}
                      muted={BASELINES.includes(name)}
                    />
                  )}
                </div>
              </td>
              {isCompared && (
                <td>
                  <Comparison model={model} metric={metric} isChance={isChance} />
                </td>
              )}
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

function Comparison({ model, metric, isChance }: { model: ModelReport; metric: string; isChance: boolean }) {
  const found = model.against_constant?.metrics[metric];
  if (!found) return null;
  if (found.better === "first" && !isChance) return <span class="result-tag good">Better</span>;
  if (found.better === "second") return <span class="result-tag caution">Worse</span>;
  return <span class="result-tag">{found.interval ? "Unclear" : "Not measured"}</span>;
}
