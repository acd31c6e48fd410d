/** The script of report.html and leaderboard.html, which shows the report that is embedded beside it. */

import { render } from "preact";
import type { TournamentReport } from "../engine/generated";
import { counted } from "../views/format";
import { PredictionSummary } from "../views/PredictionSummary";
import { ReportView } from "../views/ReportView";
import type { Meanings, ShownEvaluation, ShownPrediction } from "../views/shown";
import { Sheet } from "./Sheet";
import { TournamentPages } from "./TournamentPages";

function ReportPage({ report, meanings }: { report: ShownEvaluation | ShownPrediction; meanings: Meanings }) {
  const { table, target, run, forecast } = report;
  return (
    <Sheet
      above="Foldwise report"
      title={
        "predicted" in report
          ? `${forecast ? "Forecast" : "Predictions"} of “${target.name}”`
          : `How well can “${target.name}” be predicted?`
      }
      facts={[
        table.name,
        counted(table.rows, "row"),
        forecast
          ? counted(forecast.series, "series", "series")
          : `${counted(report.features.length, "column")} used`,
      ]}
      notice={forecast?.series_charts?.notice}
      version={run.versions?.foldwise}
    >
      {"predicted" in report ? (
        <PredictionSummary report={report} meanings={meanings} />
      ) : (
        <ReportView report={report} meanings={meanings} />
      )}
    </Sheet>
  );
}

const {
  report,
  meanings,
}: { report: ShownEvaluation | ShownPrediction | TournamentReport; meanings: Meanings } = JSON.parse(
  document.getElementById("contents")?.textContent ?? "",
);

render(
  "overall" in report ? (
    <TournamentPages report={report} />
  ) : (
    <ReportPage report={report} meanings={meanings} />
  ),
  document.body.appendChild(document.createElement("div")),
);
