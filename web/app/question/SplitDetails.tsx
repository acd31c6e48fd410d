import type { Problem } from "../../engine/generated";
import { counted } from "../../views/format";
import { Alert, asCount, Checkbox, Disclosure, FileButton, Input } from "../controls";
import type { Asked } from "./types";
import type { Asking } from "./useProblem";

const STORAGE_NOTES = {
  stored: "These splits are kept in this browser, and are used whenever you ask this of the same table.",
  unsaved: "This browser would not store the splits. Export them to keep them.",
  new: "These splits will be kept in this browser once you use them.",
};

export function SplitDetails({ question, asking }: { question: Asked; asking: Asking }) {
  const { problem, storage, change } = asking;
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
        <Input
          label="Folds"
          hint="default"
          help={question.time ? "How many periods are tested." : "How many parts take turns to be tested."}
          numeric
          value={question.folds}
          onChange={(text) => change({ folds: asCount(text) })}
        />
        <Input
          label="One holdout"
          hint="such as 80/20"
          help="Percentages to learn from and to test, in place of folds."
          value={question.shares ?? (question.holdout ? "70/15/15" : null)}
          onChange={(text) => change({ shares: text || null, holdout: false })}
        />
        {question.time && (
          <Input
            label="Gap"
            hint="none"
            help="The time that passes before an outcome is known."
            value={question.gap}
            onChange={(text) => change({ gap: text || null })}
          />
        )}
      </div>
      {question.horizon && (
        <Checkbox checked={question.forecast === true} onChange={(forecast) => change({ forecast })}>
          Evaluate as a forecast, from each series’ past and only what is known that far ahead
        </Checkbox>
      )}
      {!question.time && problem?.task !== "regression" && (
        <Checkbox checked={question.stratify !== false} onChange={(stratify) => change({ stratify })}>
          Give every part the same mix of classes
        </Checkbox>
      )}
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
