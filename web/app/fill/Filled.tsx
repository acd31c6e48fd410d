/** The predictions, from the first quick ones on. */

import type { ComponentType } from "preact";
import type { Engine } from "../../engine/engine";
import type { PredictReport } from "../../engine/generated";
import { FillVerdict } from "../../views/FillSummary";
import { counted, modelTitle } from "../../views/format";
import { Card } from "../controls";
import { Exports } from "../results/Exports";
import { type Export, reportExports, tableExports } from "../results/files";
import { RunStatus } from "../results/RunStatus";
import { Shown } from "../results/Shown";
import { useCall } from "../useCall";
import type { Bench } from "../Workbench";
import { Predictions } from "./Predictions";
import { Threshold } from "./Threshold";
import type { Filling, ThresholdRule } from "./useFill";

/** Another use for the predictions, such as writing them to the sheet. `fill.predictions` gives them. */
export type FillAction = ComponentType<{ engine: Engine; report: PredictReport; file: File }>;

/** `next_steps` in foldwise.browser.forms.filled. */
interface NextSteps {
  model: string | null;
  budget: number | null;
  rules: Record<string, ThresholdRule>;
}

const STAGES = {
  quick: "Making quick predictions",
  checking: "Measuring how good they are",
  tabicl: "Improving them with TabICL",
};

export function Filled({
  bench,
  filling,
  actions,
}: {
  bench: Bench;
  filling: Filling;
  actions: FillAction[];
}) {
  const { report, active, stopping, isHeld, isOutdated, filledFile } = filling;
  const { engine } = bench;
  const isCurrent = report && isHeld && !active && !isOutdated;
  const steps = useCall<NextSteps>(engine, "fill.next_steps", isCurrent ? {} : undefined, filling.key);
  const next = steps.isCurrent ? steps.result : undefined;
  const target = report?.target.name ?? bench.asking.question?.target;
  return (
    <Card
      label="The predictions"
      title={`Predictions of “${target}”`}
      actions={next && <Reruns {...next} filling={filling} />}
    >
      <RunStatus
        run={filling}
        label="Filling"
        verb="Fill"
        doing={doing(filling)}
        outcome={outcome(filling)}
      />
      {report && (
        <>
          <div class="result">
            <FillVerdict report={report} running={active && !stopping} />
          </div>
          <Exports
            exports={[...(isHeld ? filledExports(engine, filledFile) : []), ...reportExports(engine, report)]}
          >
            {isHeld &&
              actions.map((Action, index) => (
                <Action key={index} engine={engine} report={report} file={filledFile} />
              ))}
          </Exports>
          {isHeld && <Predictions engine={engine} report={report} />}
          {next && report.task === "binary" && (
            <Threshold report={report} starts={next.rules} filling={filling} />
          )}
          <Shown
            withVerdict={false}
            report={report}
            meanings={bench.meanings}
            running={active && !stopping}
            beside={bench.shownFindings}
          />
        </>
      )}
    </Card>
  );
}

function Reruns({ model, budget, filling }: NextSteps & { filling: Filling }) {
  return (
    <>
      {model && (
        <button type="button" class="small" onClick={() => filling.start({ model })}>
          Fill again with {modelTitle(model)}
        </button>
      )}
      {budget && (
        <button type="button" class="small" onClick={() => filling.start({ budget })}>
          Fill again, giving TabICL {counted(budget, "second")}
        </button>
      )}
    </>
  );
}

function filledExports(engine: Engine, source: File): Export[] {
  const stem = `${source.name.replace(/\.[^.]*$/, "")}.predicted`;
  return tableExports(engine, "fill.export", "Table", stem).map((each, at) => ({
    ...each,
    primary: at === 0,
  }));
}

function outcome({ report, failure }: Filling): string {
  if (!report) return failure ? "" : "Stopped before the first predictions were ready.";
  const predicted = `${counted(report.predicted.rows, "row")} predicted`;
  return `${report.run.partial ? "Partial result, stopped early" : "Finished"}: ${predicted}.`;
}

function doing({ progress, report }: Filling): string {
  if (!progress) return "Checking the columns…";
  return `${report ? "Ready to save. " : ""}${STAGES[progress.stage]}…`;
}
