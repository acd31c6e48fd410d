/** The predictions, from the first quick ones on. */

import type { NextSteps } from "../../engine/generated";
import { counted, modelTitle } from "../../views/format";
import { PredictionVerdict } from "../../views/PredictionSummary";
import type { Bench } from "../bench";
import { Card } from "../controls";
import { Exports } from "../results/Exports";
import { reportExports } from "../results/files";
import { RunStatus } from "../results/RunStatus";
import { Shown } from "../results/Shown";
import { useExtra } from "../useCall";
import { Predictions } from "./Predictions";
import { Threshold } from "./Threshold";
import type { Predicting } from "./usePrediction";
import { useSaving } from "./useSaving";

const STAGES: Record<string, string> = {
  quick: "Making quick predictions",
  checking: "Measuring how good they are",
  tabicl: "Improving them with TabICL",
};

export function Predicted({ bench, predicting }: { bench: Bench; predicting: Predicting }) {
  const { report, active, stopped, isHeld, isOutdated, predictedFile } = predicting;
  const { engine } = bench;
  const isCurrent = report && isHeld && !active && !isOutdated;
  const steps = useExtra(engine, "predict", "next_steps", isCurrent ? {} : undefined, predicting.key);
  const next = steps.isCurrent ? steps.result : undefined;
  const read = predictedFile === bench.opened.file ? bench.opened.table : predicting.second.chosen?.table;
  const saving = useSaving(engine, predictedFile, read?.file_format);
  const target = report?.target.name ?? bench.asking.question?.target;
  return (
    <Card
      label="The predictions"
      title={`Predictions of “${target}”`}
      actions={next && <Reruns {...next} predicting={predicting} />}
    >
      <RunStatus
        run={predicting}
        label="Filling"
        verb="Fill"
        doing={doing(predicting)}
        outcome={outcome(predicting)}
      />
      {report && (
        <>
          <div class="result">
            <PredictionVerdict report={report} running={active && !stopped} />
          </div>
          {isHeld && saving.controls}
          <Exports exports={[...(isHeld ? saving.exports : []), ...reportExports(engine, report)]}>
            {isHeld &&
              bench.predictionActions.map((Action, index) => (
                <Action key={index} engine={engine} report={report} file={predictedFile} />
              ))}
          </Exports>
          {isHeld && <Predictions engine={engine} report={report} />}
          {next && report.task === "binary" && (
            <Threshold report={report} starts={next.rules} predicting={predicting} />
          )}
          <Shown
            withVerdict={false}
            report={report}
            meanings={bench.meanings}
            running={active && !stopped}
            beside={bench.shownFindings}
          />
        </>
      )}
    </Card>
  );
}

function Reruns({ model, budget, predicting }: NextSteps & { predicting: Predicting }) {
  return (
    <>
      {model && (
        <button type="button" class="small" onClick={() => predicting.start({ model })}>
          Fill again with {modelTitle(model)}
        </button>
      )}
      {budget && (
        <button type="button" class="small" onClick={() => predicting.start({ budget })}>
          Fill again, giving TabICL {counted(budget, "second")}
        </button>
      )}
    </>
  );
}

function outcome({ report, failure }: Predicting): string {
  if (!report) return failure ? "" : "Stopped before the first predictions were ready.";
  const predicted = `${counted(report.predicted.rows, "row")} predicted`;
  return `${report.run.partial ? "Partial result, stopped early" : "Finished"}: ${predicted}.`;
}

function doing({ progress, report }: Predicting): string {
  if (!progress) return "Checking the columns…";
  return `${report ? "Ready to save. " : ""}${STAGES[progress.stage]}…`;
}
