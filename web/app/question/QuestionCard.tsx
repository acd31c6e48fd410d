/** What to predict, and from what. Evaluating and predicting share it, and each adds its own parts. */

import type { ComponentChildren } from "preact";
import type { Failure } from "../../engine/engine";
import { count } from "../../views/format";
import type { Bench } from "../bench";
import { Alert, Card, OptionControl } from "../controls";
import { AmbiguityButtons } from "../table/ReadingControls";
import { AdviceList } from "./AdviceList";
import { boundTo } from "./asked";
import { EncoderOffer } from "./EncoderOffer";
import { Features } from "./Features";
import { SplitDetails } from "./SplitDetails";
import { SplitQuestions } from "./SplitQuestions";

interface Props {
  bench: Bench;
  title: string;
  start: { label: string; onClick(): void };
  failure?: Failure;
  /** Buttons beside the title. */
  actions?: ComponentChildren;
  notice?: ComponentChildren;
  /** What the job must ask before anything else. */
  lead?: ComponentChildren;
  /** The job's further options. */
  children: ComponentChildren;
}

export function QuestionCard({ bench, title, start, failure, actions, notice, lead, children }: Props) {
  const { table } = bench.opened;
  const { question, problem, pending, change, retarget } = bench.asking;
  const targets = table.columns.map(({ name, missing }): [string, string] => [
    name,
    missing > 0 ? `${name} (${count(missing)} blank)` : name,
  ]);
  const bound = { ...boundTo(question ?? { target: "" }, change), help: "" };
  return (
    <fieldset disabled={bench.busy}>
      <Card label="The question" title={title} actions={actions} busy={pending}>
        <div class="fields wide-first">
          <OptionControl
            {...bound}
            name="target"
            hint={question ? null : "Choose a column"}
            choices={targets}
            onChange={({ target }) => retarget(`${target}`)}
          />
          {question && (
            <OptionControl {...bound} name="task" onChange={(task) => change({ ...task, positive: null })} />
          )}
          {question && problem?.target.positive && (
            <OptionControl
              {...bound}
              name="positive"
              hint={null}
              values={{ positive: question.positive ?? problem.target.positive }}
              choices={problem.target.classes}
            />
          )}
          <button type="button" class="primary" disabled={!question} onClick={start.onClick}>
            {start.label}
          </button>
        </div>
        <p class="quiet">
          {!question && "Or click a column’s name in the table."}
          {pending ? "Checking the columns…" : problem?.target.reason}
        </p>
        {notice}
        <Alert failure={failure}>
          <WaysForward bench={bench} failure={failure} />
        </Alert>
        {question && (
          <>
            <AdviceList findings={problem?.findings ?? []} remedies={bench.remedies} />
            <EncoderOffer bench={bench} />
            {lead}
            <SplitQuestions table={table} question={question} asking={bench.asking} />
            <Features
              names={targets.map(([name]) => name)}
              question={question}
              problem={problem}
              change={change}
            />
            <SplitDetails question={question} asking={bench.asking} />
            {children}
          </>
        )}
      </Card>
    </fieldset>
  );
}

function WaysForward({ bench: { asking, opened, reread }, failure }: { bench: Bench; failure?: Failure }) {
  if (failure?.kind !== "input") return null;
  if (failure.option)
    return <AmbiguityButtons failure={failure} options={opened.options} onChange={reread} />;
  const { question } = asking;
  return (
    <div class="buttons">
      {question && Object.keys(question).length > 1 && (
        <button type="button" onClick={() => asking.ask({ target: question.target })}>
          Go back to the default choices
        </button>
      )}
      {asking.storage && (
        <button type="button" onClick={asking.forgetSplits}>
          Make new splits in place of the stored ones
        </button>
      )}
    </div>
  );
}
