import * as Plot from "@observablehq/plot";
import { useId, useState } from "preact/hooks";
import type { ThresholdCurve } from "../../engine/generated";
import { Chart, Figure } from "../Chart";
import { count, counted, percent, score } from "../format";
import { FIRST, MARGINS, points, SECOND, shareAxis } from "./drawing";

const defined = (value: number) => (Number.isNaN(value) ? null : value);

/** The slider steps through the thresholds that Python scored, and computes no metric itself. */
export function Threshold({ label, curve }: { label: string; curve: ThresholdCurve }) {
  const id = useId();
  const [wanted, want] = useState(0.5);
  const steps = points(
    curve,
    "threshold",
    "tp",
    "fp",
    "fn",
    "tn",
    "precision",
    "recall",
    "f1",
    "accuracy",
    "mcc",
  );
  const at = Math.max(
    0,
    steps.findLastIndex(({ threshold }) => threshold <= wanted),
  );
  const now = steps[at];
  if (!now) return null;
  const outcomes = [
    ["tp", "Caught", "Flagged, and truly so"],
    ["fp", "False alarms", "Flagged, but not so"],
    ["fn", "Missed", "Not flagged, but truly so"],
    ["tn", "Rightly left", "Not flagged, and not so"],
  ] as const;
  return (
    <div class="charts">
      <Figure
        title="Where to draw the line"
        caption={`A row is flagged as “${label}” when its chance reaches the threshold. Lower it to miss fewer, and raise it for fewer false alarms. This only tries it out on the tested rows.`}
      >
        <div class="threshold">
          <label for={id}>Flag from a chance of</label>
          <strong>{percent(now.threshold)}</strong>
          <input
            id={id}
            type="range"
            min={0}
            max={steps.length - 1}
            value={at}
            aria-valuetext={`${percent(now.threshold)}: ${count(now.tp)} caught, ${counted(now.fp, "false alarm")}, ${count(now.fn)} missed`}
            onInput={(event) => want(steps[event.currentTarget.valueAsNumber]?.threshold ?? wanted)}
          />
        </div>
        <dl class="outcomes">
          {outcomes.map(([cell, name, meaning]) => (
            <div key={cell} data-cell={cell}>
              <dt>{name}</dt>
              <dd>
                <strong>{count(now[cell])}</strong> <small>{meaning}</small>
              </dd>
            </div>
          ))}
        </dl>
        <p class="quiet">
          Accuracy {score(now.accuracy)}, F1 {score(defined(now.f1))}, MCC {score(defined(now.mcc))}.
        </p>
      </Figure>
      <Chart
        title="The trade-off"
        caption={
          now.tp + now.fp === 0
            ? "At this threshold no row is flagged, so none is caught."
            : `At this threshold, ${percent(defined(now.recall))} of “${label}” is caught, and ${percent(now.precision)} of the flags are right.`
        }
        legend={[
          { label: "Caught (recall)", color: FIRST, shape: "line" },
          { label: "Flags that are right (precision)", color: SECOND, shape: "dash" },
        ]}
        plot={() => ({
          ...MARGINS,
          marginTop: 12,
          height: 280,
          x: shareAxis("Threshold"),
          y: shareAxis(""),
          marks: [
            Plot.ruleX([now.threshold], { stroke: "var(--ink)" }),
            Plot.line(steps, { x: "threshold", y: "recall", stroke: FIRST, strokeWidth: 2 }),
            Plot.line(steps, {
              x: "threshold",
              y: "precision",
              stroke: SECOND,
              strokeWidth: 2,
              strokeDasharray: "5 4",
            }),
            Plot.dot([now], { x: "threshold", y: "recall", fill: FIRST, stroke: "var(--card)", r: 5 }),
            Plot.dot([now], { x: "threshold", y: "precision", fill: SECOND, stroke: "var(--card)", r: 5 }),
          ],
        })}
        table={{
          columns: ["Threshold", ...outcomes.map(([, name]) => name)],
          rows: steps.map((step) => [
            percent(step.threshold),
            ...outcomes.map(([cell]) => count(step[cell])),
          ]),
        }}
      />
    </div>
  );
}
