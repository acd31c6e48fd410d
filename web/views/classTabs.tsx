import type { ComponentChildren } from "preact";
import type { ClassCurves, ModelReport, ThresholdCurve } from "../engine/generated";
import { Choice } from "./Choice";
import { Confusion } from "./charts/Confusion";
import { Curves } from "./charts/Curves";
import { PerClass } from "./charts/PerClass";
import { Threshold } from "./charts/Threshold";
import type { Tab } from "./Tabs";

interface Classified extends Pick<ModelReport, "confusion" | "per_class" | "curves"> {
  rows: number;
  /** Above the mistakes. */
  lead?: ComponentChildren;
  /** Finer than those among the curves. */
  thresholds?: ThresholdCurve;
}

/** The charts of predicted classes. Those of probabilities are of the `chosen` class, or else the largest. */
export function classTabs(found: Classified, chosen: string, choose: (label: string) => void): Tab[] {
  const classes = Object.entries(found.per_class ?? {}).toSorted(
    ([, one], [, other]) => other.support - one.support,
  );
  const mistakes = {
    title: "Mistakes",
    content: (
      <>
        {found.lead}
        <div class="charts">
          {found.confusion && <Confusion {...found.confusion} />}
          <PerClass classes={classes} />
        </div>
      </>
    ),
  };
  const curved = new Map<string, ClassCurves>(Object.entries(found.curves ?? {}));
  const labels = classes.map(([each]) => each).filter((each) => curved.has(each));
  const label = curved.has(chosen) ? chosen : (labels[0] ?? "");
  const [curves, scores] = [curved.get(label), found.per_class?.[label]];
  if (!curves || !scores) return [mistakes];
  const ofClass = (title: string, charts: ComponentChildren) => ({
    title,
    content: (
      <>
        <Choice label="Class" value={label} choices={labels} onChange={choose} />
        {charts}
      </>
    ),
  });
  return [
    mistakes,
    ofClass("Threshold", <Threshold label={label} curve={found.thresholds ?? curves.thresholds} />),
    ofClass("Probabilities", <Curves label={label} curves={curves} scores={scores} rows={found.rows} />),
  ];
}
