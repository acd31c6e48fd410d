import type { Problem } from "../../engine/generated";
import { counted } from "../../views/format";
import { Alert, Disclosure, FileButton, OptionControl } from "../controls";
import { boundTo } from "./asked";
import type { Asked } from "./types";
import type { Asking } from "./useProblem";

const STORAGE_NOTES = {
  stored: "These splits are kept in this browser, and are used whenever you ask this of the same table.",
  unsaved: "This browser would not store the splits. Export them to keep them.",
  new: "These splits will be kept in this browser once you use them.",
};

export function SplitDetails({ question, asking }: { question: Asked; asking: Asking }) {
  const { problem, storage, change } = asking;
  const bound = boundTo(question, change);
  return (
    <Disclosure title="How the rows are split" brief={problem && inBrief(problem.protocol)}>
      {problem && (
        <>
          <p>
            {problem.protocol.method} {problem.protocol.question}
          </p>
          <ul class="quiet">
            {problem.protocol.assumes.map((assumption) => (
              <li key={assumption}>{assumption}</li>
            ))}
          </ul>
        </>
      )}
      <div class="fields">
        <OptionControl {...bound} name="folds" />
        <OptionControl
          {...bound}
          name="shares"
          values={{ shares: question.shares ?? (question.holdout ? "70/15/15" : null) }}
          onChange={(shares) => change({ ...shares, holdout: false })}
        />
        {question.time && <OptionControl {...bound} name="gap" />}
      </div>
      {question.horizon && (
        <OptionControl
          {...bound}
          name="forecast"
          label="Evaluate as a forecast, from each series’ past and only what is known that far ahead"
        />
      )}
      {!question.time && problem?.task !== "regression" && <OptionControl {...bound} name="stratify" />}
      {problem && <p class="quiet">{STORAGE_NOTES[storage ?? "new"]}</p>}
      <div class="buttons">
        <button type="button" disabled={!problem} onClick={asking.exportSplits}>
          Export splits
        </button>
        <FileButton label="Import splits" onFile={asking.importSplits} />
        {storage && (
          <button type="button" onClick={asking.forgetSplits}>
            Forget the stored splits
          </button>
        )}
      </div>
      <Alert failure={asking.fileFailure} />
    </Disclosure>
  );
}

function inBrief({ repeats, folds, group, time, copies }: Problem["protocol"]): string {
  const random = copies ? "at random with copies together" : "at random";
  const by = time ? `in order of ${time}` : group.length > 0 ? `by ${group.join(" and ")}` : random;
  if (repeats * folds === 1) return `${by}, one holdout`;
  return `${by}, ${time ? counted(folds, "window") : `${counted(repeats, "repeat")} of ${counted(folds, "fold")}`}`;
}
