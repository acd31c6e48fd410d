import * as Plot from "@observablehq/plot";
import type { ModelReport } from "../../engine/generated";
import { Chart } from "../Chart";
import { count, duration, metricAndDirection, modelTitle, score, splitTitle } from "../format";
import { BASELINES, leadMetric, rankedModels } from "../ranking";
import type { Shown, ShownEvaluation } from "../shown";
import { axis, clipped, FIRST, MARGINS, MUTED } from "./drawing";

export function ScoreSpread({ report, meanings }: Shown) {
  const metric = leadMetric(report);
  return (
    <PerSplit
      report={report}
      title="How much the score varies"
      caption="Each split tests on other rows. The wider the dots scatter, the more a score owes to luck."
      x={axis(metricAndDirection(metric, meanings))}
      of={({ metrics }) => ({ mean: metrics[metric]?.mean, splits: metrics[metric]?.splits ?? [] })}
      format={score}
    />
  );
}

export function SplitTimes({ report }: { report: ShownEvaluation }) {
  const speed = report.models.tabicl?.rows_per_second;
  return (
    <PerSplit
      report={report}
      title="How long each split took"
      caption={`The time to learn and to predict, without loading the model.${speed ? ` TabICL predicted ${count(speed)} test rows a second.` : ""}`}
      x={axis("Seconds", { zero: true })}
      of={(model) => ({ mean: model.mean_split_seconds, splits: model.split_seconds })}
      format={(seconds) => duration(seconds ?? 0)}
    />
  );
}

interface Props {
  report: ShownEvaluation;
  title: string;
  caption: string;
  x: Plot.ScaleOptions;
  of: (model: ModelReport) => { mean: number | null | undefined; splits: (number | null)[] };
  format: (value: number | null | undefined) => string;
}

function PerSplit({ report, of, ...chart }: Props) {
  const splits = report.run.splits.map((split, _, all) => splitTitle(split, all));
  const models = rankedModels(report).map(([name, model]) => ({
    model: modelTitle(name),
    isBaseline: BASELINES.includes(name),
    ...of(model),
  }));
  return <DotsBySplit {...chart} splits={splits} models={models} />;
}

interface DotsProps extends Omit<Props, "report" | "of"> {
  splits: string[];
  models: (ReturnType<Props["of"]> & { model: string; isBaseline: boolean })[];
}

export function DotsBySplit({ title, caption, x, format, splits, models }: DotsProps) {
  const dots = models.flatMap((each) =>
    each.splits.map((value, at) => ({ ...each, value, split: splits[at] })),
  );
  return (
    <Chart
      title={title}
      caption={caption}
      legend={[
        { label: "One split", color: FIRST, shape: "dot" },
        { label: "Mean", color: "var(--ink)", shape: "tick" },
      ]}
      plot={() => ({
        ...MARGINS,
        marginTop: 4,
        marginLeft: 100,
        height: 44 + 32 * models.length,
        x: { ...x, inset: 8, ticks: 3 },
        y: {
          type: "band",
          domain: models.map(({ model }) => model),
          label: null,
          tickSize: 0,
          tickFormat: (model) => clipped(model, 15),
          padding: 0.35,
        },
        marks: [
          Plot.dot(dots, {
            x: "value",
            y: "model",
            r: 4,
            fill: ({ isBaseline }) => (isBaseline ? MUTED : FIRST),
            fillOpacity: 0.55,
            title: ({ split, value }) => `${split}: ${format(value)}`,
            tip: true,
          }),
          Plot.tickX(models, { x: "mean", y: "model", stroke: "var(--ink)", strokeWidth: 2 }),
        ],
      })}
      table={{
        columns: ["Split", ...models.map(({ model }) => model)],
        rows: [
          ...splits.map((split, at) => [split, ...models.map((each) => format(each.splits[at]))]),
          ["Mean", ...models.map(({ mean }) => format(mean))],
        ],
      }}
    />
  );
}
