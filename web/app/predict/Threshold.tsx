/** Where to draw the line between two classes. A change applies to the predictions at once. */

import { OPTIONS, type PredictReport } from "../../engine/generated";
import { Alert, asNumber, Input, OptionControl, Select } from "../controls";
import type { Predicting, ThresholdRule } from "./usePrediction";

const KINDS: [string, string][] = [
  ["", "It is the likelier class"],
  ["f1", "Best for F1: few misses and false alarms"],
  ["f2", "Best for F2: misses matter more"],
  ["f0_5", "Best for F0.5: false alarms matter more"],
  ["mcc", "Best for MCC: both classes matter"],
  ["balanced_accuracy", "Best for balanced accuracy"],
  ["accuracy", "Best for accuracy"],
  ["kappa", "Best for kappa"],
  ["costs", "It is cheaper, given my costs"],
  ["top", "It is among the likeliest rows"],
  ["value", "Its probability is high enough"],
];

function kindOf({ threshold, costs, top }: ThresholdRule): string {
  if (costs || top) return costs ? "costs" : "top";
  return typeof threshold === "number" ? "value" : (threshold ?? "");
}

interface Props {
  report: PredictReport;
  /** The first value of each kind of rule that needs one. */
  starts: Record<string, ThresholdRule>;
  predicting: Predicting;
}

export function Threshold({ report, starts, predicting }: Props) {
  const { options: rule, rethreshold } = predicting;
  const bound = { of: OPTIONS.PredictOptions, values: rule, help: "", onChange: rethreshold };
  const kind = kindOf(rule);
  const [falseAlarm = null, miss = null] = rule.costs ?? [];
  return (
    <>
      <div class="fields wide-first rule">
        <Select
          label={`Predict “${report.target.positive}” when`}
          value={kind}
          choices={KINDS}
          onChange={(next) => rethreshold(starts[next] ?? { threshold: next || null })}
        />
        {kind === "costs" && (
          <>
            <Input
              label="Cost of a false alarm"
              numeric
              value={falseAlarm}
              onChange={(text) => rethreshold({ costs: [asNumber(text), miss] })}
            />
            <Input
              label="Cost of a miss"
              numeric
              value={miss}
              onChange={(text) => rethreshold({ costs: [falseAlarm, asNumber(text)] })}
            />
          </>
        )}
        {kind === "top" && <OptionControl name="top" {...bound} />}
        {kind === "value" && <OptionControl name="threshold" {...bound} />}
      </div>
      <Alert failure={predicting.failures.rule} />
    </>
  );
}
