import type { ComponentChildren } from "preact";
import type { Problem } from "../../engine/generated";
import { Checkbox, Disclosure, OptionControls, unplaced } from "../controls";
import { boundTo } from "./asked";
import type { Asked } from "./types";

const CHOSEN_CODES = ["flagged", "group", "time"];
/** The question's options that have a place of their own. Any others stand under the columns. */
const PLACED = [
  ...["target", "task", "positive", "exclude", "keep", "group", "time", "horizon", "calendar"],
  ...["folds", "holdout", "shares", "gap", "forecast", "stratify"],
];

interface Props {
  names: string[];
  question: Asked;
  /** Absent while the question has a fault, which a change here may mend. */
  problem?: Problem;
  change(choices: Partial<Asked>): void;
  /** Further options that have a place of their own. */
  placed?: string[];
  opensInTime?: boolean;
  children?: ComponentChildren;
}

export function Features({
  names,
  question,
  problem,
  change,
  placed = [],
  opensInTime = true,
  children,
}: Props) {
  const bound = boundTo(question, change);
  const candidates = names.filter((name) => name !== question.target);
  const exclusions = new Map(problem?.excluded.map((exclusion) => [exclusion.column, exclusion]));
  const isBarred = (name: string) =>
    [question.time].flat().includes(name) ||
    (!question.time && question.group?.includes(name)) ||
    exclusions.get(name)?.code === "free_text";
  // The user's own choices are read from the question, so that a tick never waits for the engine.
  const isOutByDefault = (name: string) =>
    question.group?.includes(name) ||
    (exclusions.get(name)?.code === "group" && problem?.protocol.chosen) ||
    !CHOSEN_CODES.includes(exclusions.get(name)?.code ?? "flagged");
  const isUsed = (name: string) =>
    !isBarred(name) &&
    !question.exclude?.includes(name) &&
    (question.keep?.includes(name) || !isOutByDefault(name));

  /** A click undoes the user's earlier choice for the column if there is one, and else overrules the default. */
  function toggle(name: string, use: boolean) {
    const [undo, overrule] = use ? (["exclude", "keep"] as const) : (["keep", "exclude"] as const);
    change(
      question[undo]?.includes(name)
        ? { [undo]: question[undo].filter((other) => other !== name) }
        : { [overrule]: [...(question[overrule] ?? []), name] },
    );
  }

  return (
    <Disclosure
      title="Columns to predict from"
      brief={`${candidates.filter(isUsed).length} of ${candidates.length}`}
      needsAttention={opensInTime && Boolean(question.time)}
    >
      <p>
        Which columns will you know {question.time ? "by then" : "when you need the prediction"}?{" "}
        {question.forecast
          ? "Of those that change over time, tick the ones that are planned, such as a price."
          : "Untick the others."}
      </p>
      <div class="checks">
        {candidates.map((name) => (
          <Checkbox
            key={name}
            checked={isUsed(name)}
            disabled={isBarred(name)}
            onChange={(use) => toggle(name, use)}
          >
            {name} <small>{exclusions.get(name)?.reason}</small>
          </Checkbox>
        ))}
      </div>
      <div class="minor">
        {children}
        <OptionControls {...bound} names={unplaced(bound.of, [...PLACED, ...placed])} />
      </div>
    </Disclosure>
  );
}
