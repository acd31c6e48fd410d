/** One open table and the three jobs on it. Another file gets a new workbench. */

import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Engine } from "../engine/engine";
import type { EvaluationReport, Finding } from "../engine/generated";
import type { ReadOptions } from "../engine/types";
import type { Meanings } from "../views/shown";
import { CheckJob } from "./audit/CheckJob";
import type { Source } from "./audit/setup";
import { EvaluateJob } from "./evaluate/EvaluateJob";
import { useEvaluation } from "./evaluate/useEvaluation";
import type { FillAction } from "./fill/Filled";
import { FillJob } from "./fill/FillJob";
import { useFill } from "./fill/useFill";
import { goToControl, goToRegion } from "./focus";
import { JobTabs } from "./JobTabs";
import type { Choosing, Offer } from "./ModelOptions";
import type { Job, OpenTable, Reading } from "./open/useTable";
import type { Remedies } from "./question/AdviceList";
import { type Asking, useProblem } from "./question/useProblem";
import type { TableChoices } from "./remembered";
import type { AnyReport } from "./results/reports";
import { TableCard } from "./table/TableCard";
import { useCall } from "./useCall";
import { useTableChoices } from "./useTableChoices";

/** What the cards of a workbench share. */
export interface Bench {
  engine: Engine;
  opened: OpenTable;
  reread(options: ReadOptions): Promise<boolean>;
  asking: Asking;
  choosing: Choosing;
  offer?: Offer;
  remedies: Remedies;
  meanings: Meanings;
  shownFindings: Finding[];
  busy: boolean;
}

/** What the rest of the page must know of the work. */
export interface Activity {
  isRunning?: boolean;
  task?: string;
  report?: AnyReport;
}

interface Props {
  engine: Engine;
  opened: OpenTable;
  reading: Reading;
  choosing: Choosing;
  meanings: Meanings;
  fillActions: FillAction[];
  onActivity(activity: Activity): void;
  onOpenAnother(): void;
}

export function Workbench(props: Props) {
  const { engine, opened, reading, choosing, meanings, onActivity } = props;
  const { reread } = reading;
  const [job, setJob] = useState<Job>(opened.job ?? "evaluate");
  const [shown, setShown] = useState<{ of: OpenTable; rows: number[] }>();
  const [checked, setChecked] = useState<Source>("table");
  const [isChecking, setChecking] = useState(false);
  const [afresh, setAfresh] = useState(opened.afresh);
  const asking = useProblem(engine, opened);
  const { question, problem } = asking;
  const asked = question && { target: question.target, in_time: Boolean(question.time) };
  const offer = useCall<Offer>(engine, "page.offer", asked, opened).result;
  const evaluating = useEvaluation(engine, opened, asking, choosing.choices);
  const filling = useFill({ engine, opened, asking, choosing, reread });

  const isRunning = evaluating.active || filling.active || filling.second.isReading || isChecking;
  const report =
    job === "fill" ? (filling.report ?? evaluating.report) : (evaluating.report ?? filling.report);
  useLayoutEffect(
    () => onActivity({ isRunning, task: problem?.task, report }),
    [isRunning, problem?.task, report],
  );
  useTableChoices(opened, reread, asking, !isRunning && !report && job !== "check");
  useEffect(() => void (opened.settingsOf && filling.adopt(opened.settingsOf, "the report")), []);

  const remedies: Remedies = {
    act(action) {
      if (action.reading) reread(action.reading);
      if (action.question) asking.change(action.question);
      if (action.control) goToControl(action.control);
    },
    showRows(rows) {
      setShown({ of: opened, rows });
      goToRegion("The table");
    },
  };
  const shownFindings = [...opened.findings, ...(problem?.findings ?? [])];
  const busy = isRunning || reading.progress !== undefined;
  const bench = { engine, opened, reread, asking, choosing, offer, remedies, meanings, shownFindings, busy };

  async function startAfresh(choices: TableChoices) {
    setAfresh(undefined);
    asking.ask(choices.question);
    if (JSON.stringify(choices.reading) !== JSON.stringify(opened.options)) await reread(choices.reading);
  }

  function auditEvaluation() {
    setChecked("evaluation");
    setJob("check");
  }

  function fillLike(evaluation: EvaluationReport) {
    setJob("fill");
    filling.takeWinnerOf(evaluation);
    goToRegion("The question");
  }

  return (
    <>
      {afresh && (
        <p class="recalled buttons">
          Your earlier choices for this table are back.
          <button type="button" class="small plain" disabled={busy} onClick={() => startAfresh(afresh)}>
            Start afresh
          </button>
        </p>
      )}
      <TableCard
        bench={bench}
        failure={reading.rereadFailure}
        rows={shown?.of === opened ? shown.rows : undefined}
        picksTarget={job !== "check"}
        onShowAll={() => setShown(undefined)}
        onOpenAnother={props.onOpenAnother}
      />
      <JobTabs chosen={job} disabled={busy} onChoose={setJob}>
        {job === "evaluate" && (
          <EvaluateJob bench={bench} evaluating={evaluating} onFill={fillLike} onAudit={auditEvaluation} />
        )}
        {job === "fill" && <FillJob bench={bench} filling={filling} actions={props.fillActions} />}
        <div hidden={job !== "check"}>
          <CheckJob
            engine={engine}
            table={opened.table}
            meanings={meanings}
            isShown={job === "check"}
            source={checked}
            evaluation={evaluating.isHeld && !evaluating.active ? evaluating.report : undefined}
            preset={opened.check}
            disabled={busy}
            onSource={setChecked}
            onBusy={setChecking}
          />
        </div>
      </JobTabs>
    </>
  );
}
