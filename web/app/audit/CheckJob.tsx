/** The third job: score or audit predictions that exist already. */

import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { isAudit } from "../../views/audit/types";
import type { Meanings } from "../../views/shown";
import { Alert, Card, Radios } from "../controls";
import { goToRegion } from "../focus";
import { AuditColumns, MainColumns, MoreOptions, Probabilities } from "./Columns";
import { Result } from "./Result";
import { Review } from "./Review";
import { RubricEditor } from "./RubricEditor";
import type { Form, Source } from "./setup";
import { type Desk, useCheck } from "./useCheck";
import { useReview } from "./useReview";
import { type CheckPreset, type Subject, useSetup } from "./useSetup";
import { Workload } from "./Workload";

const FORMS: [Form, string][] = [
  ["labels", "Actual and predicted values"],
  ["grades", "Grades, such as pass and fail"],
];

interface Props extends Omit<Subject, "preset"> {
  meanings: Meanings;
  isShown: boolean;
  preset?: object;
  disabled: boolean;
  onSource(source: Source): void;
  onBusy(isBusy: boolean): void;
}

/** It asks nothing of the engine until it is first shown, and from then on keeps its state. */
export function CheckJob(props: Props) {
  const wasShown = useRef(false);
  wasShown.current ||= props.isShown;
  return wasShown.current ? <Checks {...props} /> : null;
}

function Checks(props: Props) {
  const { engine, table, evaluation, meanings, onSource, onBusy } = props;
  const source = evaluation ? props.source : "table";
  const subject = { engine, table, source, evaluation, preset: props.preset as CheckPreset | undefined };
  const choices = useSetup(subject);
  const review = useReview(table, choices.actual);
  const checking = useCheck(subject, choices, review);
  const { report, active } = checking;
  const isReady = choices.isReady && review.isReady;
  const disabled = active || props.disabled;
  useLayoutEffect(() => onBusy(active), [active]);

  function start(...how: Parameters<typeof checking.start>) {
    checking.start(...how);
    goToRegion("The check");
  }

  // A click can come straight after the change that sends the form to ask what applies.
  const waiting = useRef<Desk | undefined>(undefined);
  const audited = useRef<object | undefined>(undefined);
  useEffect(() => {
    if (source === "evaluation" && audited.current !== evaluation && props.isShown && !disabled) {
      [audited.current, waiting.current] = [evaluation, "audit"];
    }
    const desk = isReady ? waiting.current : undefined;
    if (!desk) return;
    waiting.current = undefined;
    start(desk);
  });
  function ask(desk: Desk) {
    if (isReady) start(desk);
    else waiting.current = desk;
  }

  function lengthen(queue_size: number) {
    choices.set({ queue_size });
    checking.start("audit", { options: { queue_size } });
  }

  return (
    <>
      <Card label="What to check" title="What do you want to check?" busy={!isReady}>
        <fieldset class="check-form" disabled={disabled || !choices.isRecalled}>
          {evaluation && (
            <Radios
              label="Whose predictions?"
              value={source}
              choices={[
                ["evaluation", `Foldwise’s, for “${evaluation.target.name}”`],
                ["table", "Those in this table"],
              ]}
              onChange={(chosen) => onSource(chosen as Source)}
            />
          )}
          {choices.form === "predictions" ? (
            <p class="quiet">
              These are Foldwise’s own predictions. Each row counts once, however often it was tested.
            </p>
          ) : (
            <Radios
              label="What does the table hold?"
              value={choices.form}
              choices={FORMS}
              onChange={(form) => choices.setForm(form as Form)}
            />
          )}
          <MainColumns choices={choices} />
          <div class="fields">
            <AuditColumns choices={choices} />
          </div>
          <div class="buttons">
            <button type="button" class="primary" onClick={() => ask("audit")}>
              Audit
            </button>
            {choices.form === "labels" && (
              <button type="button" onClick={() => ask("score")}>
                Only score
              </button>
            )}
            <span class="quiet">
              An audit also asks whether the fault lies with the model, or with the cases it was tested on.
            </span>
          </div>
          <Probabilities choices={choices} />
          <Workload engine={engine} choices={choices} />
          <RubricEditor engine={engine} choices={choices} />
          <MoreOptions choices={choices} />
        </fieldset>
        <Alert failure={choices.failure} />
      </Card>
      {(report || active || checking.failure || checking.wasStopped) && (
        <Result checking={checking} meanings={meanings} hasReview={review.log.entries.length > 0} />
      )}
      {report && isAudit(report) && checking.isReviewable && (
        <Review
          engine={engine}
          report={report}
          review={review}
          disabled={disabled}
          onApply={(reviewFile) => start("audit", { reviewFile })}
          onLengthen={lengthen}
        />
      )}
    </>
  );
}
