import * as Plot from "@observablehq/plot";
import type { ClassCurves, ClassScores } from "../../engine/generated";
import { Chart, type LegendEntry } from "../Chart";
import { count, counted, percent, score } from "../format";
import { diagonal, FIRST, MARGINS, points, REFERENCE, reference, shareAxis } from "./drawing";

interface Props {
  label: string;
  curves: ClassCurves;
  scores: ClassScores;
  /** Of all classes. */
  rows: number;
}

const LINE = { stroke: FIRST, strokeWidth: 2, tip: true };
const model = (label: string): LegendEntry => ({ label, color: FIRST, shape: "line" });
const threshold = (value: number) => (Number.isNaN(value) ? "above all" : score(value));

export function Curves(props: Props) {
  return (
    <div class="charts">
      <Roc {...props} />
      <PrecisionRecall {...props} />
      <Calibration {...props} />
    </div>
  );
}

function Roc({ label, curves, scores }: Props) {
  const curve = points(curves.roc, "threshold", "false_positive_rate", "true_positive_rate");
  return (
    <Chart
      title="Catches against false alarms"
      caption={`The ROC curve. To catch more of “${label}”, you must flag more of the other rows too. Nearer the top left is better.`}
      legend={[model(`Area ${score(scores.roc_auc)}`), reference("Guessing")]}
      plot={() => ({
        ...MARGINS,
        x: shareAxis("Other rows flagged"),
        y: shareAxis("Caught"),
        marks: [
          diagonal(0, 1),
          Plot.line(curve, {
            ...LINE,
            x: "false_positive_rate",
            y: "true_positive_rate",
            title: (point) =>
              `Catches ${percent(point.true_positive_rate)}\nFlags ${percent(point.false_positive_rate)} of the other rows`,
          }),
        ],
      })}
      table={{
        columns: ["Threshold", "Caught", "Other rows flagged"],
        rows: curve.map((point) => [
          threshold(point.threshold),
          percent(point.true_positive_rate),
          percent(point.false_positive_rate),
        ]),
      }}
    />
  );
}

function PrecisionRecall({ label, curves, scores, rows }: Props) {
  const curve = points(curves.precision_recall, "threshold", "recall", "precision");
  const fromTheEdge = [...curve.slice(0, 1).map((first) => ({ ...first, recall: 0 })), ...curve];
  return (
    <Chart
      title="How many flags are right"
      caption={`The precision-recall curve. The more of “${label}” you catch, the more of your flags are wrong. Nearer the top right is better.`}
      legend={[model(`Area ${score(scores.pr_auc)}`), reference("Guessing")]}
      plot={() => ({
        ...MARGINS,
        x: shareAxis("Caught (recall)"),
        y: shareAxis("Flags that are right (precision)"),
        marks: [
          Plot.ruleY([scores.support / rows], REFERENCE),
          Plot.line(fromTheEdge, {
            ...LINE,
            x: "recall",
            y: "precision",
            curve: "step-before",
            title: ({ recall, precision }) =>
              `Catches ${percent(recall)}\n${percent(precision)} of flags are right`,
          }),
        ],
      })}
      table={{
        columns: ["Threshold", "Caught", "Flags that are right"],
        rows: curve.map((point) => [
          threshold(point.threshold),
          percent(point.recall),
          percent(point.precision),
        ]),
      }}
    />
  );
}

function Calibration({ label, curves }: Props) {
  const bins = points(curves.calibration, "rows", "predicted", "observed");

  return (
    <Chart
      title="Whether 70% means 70%"
      caption={`Calibration. Of the rows given some chance of “${label}”, that share should turn out so. Small dots hold few rows, and stray by luck.`}
      legend={[{ label: "Rows with a like chance", color: FIRST, shape: "dot" }, reference("Perfect")]}
      plot={() => ({
        ...MARGINS,
        x: shareAxis("Chance given"),
        y: shareAxis("Turned out so"),
        r: { range: [2.5, 9] },
        marks: [
          diagonal(0, 1),

          Plot.dot(bins, {
            x: "predicted",
            y: "observed",
            r: "rows",
            fill: FIRST,
            stroke: "var(--card)",
            title: ({ rows, predicted, observed }) =>
              `${counted(rows, "row")} given about ${percent(predicted)}\n${percent(observed)} turned out so`,
            tip: true,
          }),
        ],
      })}
      table={{
        columns: ["Chance given", "Turned out so", "Rows"],
        rows: bins.map(({ rows, predicted, observed }) => [
          percent(predicted),
          percent(observed),
          count(rows),
        ]),
      }}
    />
  );
}
