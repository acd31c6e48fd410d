/** The predictions, from the first quick ones on. */

import type { ComponentType } from "preact";
import type { Engine } from "../../engine/engine";
import type { Finding } from "../../engine/types";
import { FillVerdict } from "../../views/FillSummary";
import { counted, modelTitle } from "../../views/format";
import type { FillReport } from "../../views/types";
import { Card } from "../controls";
import { fromBase64 } from "../download";
import { type Export, Exports, reportExports } from "../results/Exports";
import { RunStatus } from "../results/RunStatus";
import { Shown } from "../results/Shown";
import type { Bench } from "../Workbench";
import { Predictions } from "./Predictions";
import { Threshold } from "./Threshold";
import type { Filling } from "./useFill";

/** Another use for the predictions, such as writing them to the sheet. `fill.preview` and `fill.export` give them. */
export type FillAction = ComponentType<{ engine: Engine; report: FillReport; file: File }>;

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
  const { report, active, stopping, isHeld, isOutdated } = filling;
  const { engine, opened } = bench;
  const isCurrent = isHeld && !active && !isOutdated;
  const target = report?.target.name ?? bench.asking.question?.target;
  const source = (filling.usesSecond && filling.second.chosen?.file) || opened.file;
  return (
    <Card
      label="The predictions"
      title={`Predictions of “${target}”`}
      actions={report && isCurrent && <Reruns report={report} filling={filling} />}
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
            exports={[...(isHeld ? tableExports(engine, source) : []), ...reportExports(engine, report)]}
          >
            {isHeld &&
              actions.map((Action, index) => (
                <Action key={index} engine={engine} report={report} file={source} />
              ))}
          </Exports>
          {isHeld && <Predictions engine={engine} report={report} />}
          {isCurrent && report.task === "binary" && <Threshold report={report} filling={filling} />}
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

/** A remedy that names a model or a budget is one click away. */
function Reruns({ report, filling }: { report: FillReport; filling: Filling }) {
  const named = (option: string) =>
    report.findings.map(({ remedy }) => remedy?.match(`\\(--${option} (\\w+)\\)`)?.[1]).find(Boolean);
  const [model, budget] = [named("model"), Number(named("budget"))];
  return (
    <>
      {model && (
        <button type="button" class="small" onClick={() => filling.start({ model })}>
          Fill again with {modelTitle(model)}
        </button>
      )}
      {budget > 0 && (
        <button type="button" class="small" onClick={() => filling.start({ budget })}>
          Fill again, giving TabICL {counted(budget, "second")}
        </button>
      )}
    </>
  );
}

function tableExports(engine: Engine, source: File): Export[] {
  const stem = source.name.replace(/\.[^.]*$/, "");
  const exporting = (format: string) => ({
    file: `${stem}.predicted.${format}`,
    async make() {
      const { base64, findings } = await engine.call<{ base64: string; findings: Finding[] }>("fill.export", {
        format,
      });
      return { content: fromBase64(base64), findings };
    },
  });
  return [
    { label: "Table as xlsx", primary: true, ...exporting("xlsx") },
    { label: "Table as CSV", ...exporting("csv") },
  ];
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
