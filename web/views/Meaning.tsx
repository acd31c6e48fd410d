import type { MetricMeaning } from "../engine/generated";

/** The metrics that can lead a report, for a reader who has not met them: a plain name, and how to read one. */
export const PLAINLY: Record<string, [name: string, reading: string]> = {
  accuracy: ["Right answers", "The share of rows whose predicted class is the actual one. 1 is perfect."],
  mcc: ["Agreement", "How well predicted and actual classes agree. 0 is guessing and 1 is perfect."],
  f1: ["Catch quality", "High only when few rows are missed and few alarms are false. 1 is perfect."],
  roc_auc: ["Ranking", "How often a row of the class outranks another. 0.5 is guessing and 1 is perfect."],
  pr_auc: ["Clean top picks", "How much of the top of the list is truly of the class. 1 is perfect."],
  log_loss: ["Probability error", "It grows when the model is confident and wrong. 0 is perfect."],
  rmse: ["Overall miss", "The size of a miss in the column's units, with big ones counting extra."],
  mae: ["Average miss", "How far a prediction is from the actual value on average, in the column's units."],
  mape: ["Relative miss", "The average miss as a percentage of the actual value."],
  r2: [
    "Share explained",
    "Of the variation between rows. 0 is no better than always answering the average, and 1 is perfect.",
  ],
  mase: ["Scaled miss", "The average miss, divided by that of repeating an earlier value."],
};

export function Meaning({
  formula,
  range,
  direction,
  use,
  pitfall,
  reason,
}: MetricMeaning & { reason?: string }) {
  return (
    <dl class="meaning">
      <dt>Range</dt>
      <dd>
        {range}
        {direction !== "target" && `; ${direction} is better`}
      </dd>
      <dt>{reason ? "Why it suits this table" : "When to use it"}</dt>
      <dd>{reason ?? use}</dd>
      <dt>Pitfall</dt>
      <dd>{pitfall}</dd>
      <dt>Formula</dt>
      <dd>{formula}</dd>
    </dl>
  );
}
