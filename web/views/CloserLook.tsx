import { useState } from "preact/hooks";
import type { MetricSummary, ModelReport, NumberCurves } from "../engine/generated";
import { Choice } from "./Choice";
import { Importance } from "./charts/Importance";
import { Misses } from "./charts/Misses";
import { SplitPicture } from "./charts/SplitPicture";
import { ScoreSpread, SplitTimes } from "./charts/Spread";
import { classTabs } from "./classTabs";
import { count, counted, modelTitle, score, span } from "./format";
import { MetricTable } from "./MetricTable";
import { rankedModels } from "./ranking";
import type { Shown, ShownEvaluation } from "./shown";
import { type Tab, Tabs } from "./Tabs";

/** The charts, a few at a time, for the model and the class that the reader chooses. */
export function CloserLook({ report, meanings, lead }: Shown & { lead: string }) {
  const [chosenModel, chooseModel] = useState("");
  const [chosenClass, chooseClass] = useState("");
  const name = chosenModel in report.models ? chosenModel : lead;
  const model = report.models[name];
  if (!model) return null;
  const ofModel = model.per_class
    ? classTabs(tested(report, name, model), chosenClass, chooseClass)
    : numberTabs(report, name, model);
  const columns = report.importance?.columns.length
    ? [{ title: "Columns", content: <Importance importance={report.importance} meanings={meanings} /> }]
    : [];
  const pooled = (
    <p class="quiet result-note result-pooled">
      These charts are of {modelTitle(name)}, and count each of{" "}
      {counted(model.tested_rows ?? 0, "tested row")} once. The scores above are means over the splits, so the
      two can differ a little.
    </p>
  );
  const splits = (
    <div class="charts">
      <ScoreSpread report={report} meanings={meanings} />
      <SplitTimes report={report} />
      {report.charts && <SplitPicture layout={report.charts.splits} protocol={report.protocol} />}
    </div>
  );
  return (
    <div class="result-part">
      <div class="result-heading">
        <h3>A closer look</h3>
        {ofModel.length > 0 && (
          <Choice
            label="Charts of"
            value={name}
            choices={rankedModels(report).map(([each]) => each)}
            titleOf={modelTitle}
            onChange={chooseModel}
          />
        )}
      </div>
      <Tabs
        label="A closer look"
        tabs={[
          ...ofModel.map(({ title, content }) => ({
            title,
            content: (
              <>
                {content}
                {pooled}
              </>
            ),
          })),
          ...columns,
          { title: "Splits", content: splits },
          { title: "All metrics", content: <AllMetrics report={report} meanings={meanings} /> },
        ]}
      />
    </div>
  );
}

function numberTabs(report: ShownEvaluation, name: string, model: ModelReport): Tab[] {
  if (!model.curves) return [];
  const content = (
    <Misses
      target={report.target.name}
      curves={model.curves as NumberCurves}
      charts={report.charts?.models[name]}
      coverage={model.coverage}
      dated={report.charts?.splits.dated ?? false}
    />
  );
  return [{ title: "Misses", content }];
}

function tested(report: ShownEvaluation, name: string, model: ModelReport) {
  const classes = Object.entries(model.per_class ?? {}).toSorted(
    ([, one], [, other]) => other.support - one.support,
  );
  const total = (cell: "support" | "tp") => classes.reduce((sum, [, scores]) => sum + scores[cell], 0);
  const [rows, commonest] = [total("support"), classes[0]];
  const lead = (
    <p class="result-lead">
      The most likely class was the right one for {count(total("tp"))} of {counted(rows, "tested row")}.
      {commonest && ` Always answering “${commonest[0]}” would be right for ${count(commonest[1].support)}.`}
    </p>
  );
  return { ...model, rows, lead, thresholds: report.charts?.models[name]?.thresholds };
}

function AllMetrics({ report, meanings }: Shown) {
  const models = rankedModels(report);
  return (
    <MetricTable
      about="Each score is the mean over the splits, with its likely range."
      metrics={Object.keys(models[0]?.[1].metrics ?? {})}
      meanings={meanings}
      columns={models.map(([name, { metrics }]) => ({
        title: modelTitle(name),
        cell: (metric) => metrics[metric] && <Estimate {...metrics[metric]} />,
      }))}
    />
  );
}

function Estimate(summary: MetricSummary) {
  return (
    <>
      {score(summary.mean)}
      {summary.interval && <small class="unbroken">{span(summary.interval)}</small>}
      {summary.undefined > 0 && (
        <small>
          Undefined in {counted(summary.undefined, "split")}: {summary.reason}
        </small>
      )}
    </>
  );
}
