import { useEffect, useLayoutEffect } from "preact/hooks";
import type { ReadOptions } from "../../engine/generated";
import { OPTIONS } from "../../engine/generated";
import { counted, modelTitle } from "../../views/format";
import { type Bench, useActivity, type ViewProps } from "../bench";
import { Alert, FileButton, OptionControl, Radios } from "../controls";
import { goToRegion } from "../focus";
import { ModelOptions } from "../ModelOptions";
import { QuestionCard } from "../question/QuestionCard";
import { AmbiguityButtons, FileOptions } from "../table/ReadingControls";
import { Predicted } from "./Predicted";
import { usePlan } from "./usePlan";
import { type Predicting, usePrediction } from "./usePrediction";
import type { SecondTable } from "./useSecondTable";

interface Props {
  bench: Bench;
  predicting: Predicting;
}

export function PredictJob({ bench, isShown, handed, onActivity }: ViewProps) {
  const predicting = usePrediction(bench);
  const { active, second, report } = predicting;
  const { job, settingsOf } = bench.opened;
  useActivity(onActivity, { isRunning: active || second.isReading, report });
  useEffect(() => void (job === "predict" && settingsOf && predicting.adopt(settingsOf, "the report")), []);
  useLayoutEffect(() => void (handed && predicting.takeWinnerOf(handed.evaluation)), [handed]);
  return isShown ? <Cards bench={bench} predicting={predicting} /> : null;
}

function Cards({ bench: shared, predicting }: Props) {
  const bench = { ...shared, asking: { ...shared.asking, problem: usePlan(shared, predicting) } };
  const { question, problem, failure, pending } = bench.asking;
  const column = bench.opened.table.columns.find(({ name }) => name === question?.target);
  const fault = bench.offer?.fills_untested ? undefined : failure;
  const shownFindings = [...bench.opened.findings, ...(problem?.findings ?? [])];
  function start() {
    if (fault && !pending) return goToRegion("The question");
    predicting.start();
    goToRegion("The predictions");
  }
  return (
    <>
      <QuestionCard
        bench={bench}
        title="Which column do you want filled?"
        start={{ label: "Fill the blanks", onClick: start }}
        failure={fault}
        actions={
          <FileButton
            label="Use a saved report’s settings"
            small
            accept=".json"
            onFile={async (file) => predicting.adopt(await file.text(), file.name)}
          />
        }
        notice={
          <>
            <Alert failure={predicting.failures.adoption} />
            {predicting.source && <p role="status">The settings of {predicting.source} were applied.</p>}
          </>
        }
        lead={
          <div class="questions">
            <WhichRows bench={bench} predicting={predicting} blanks={column?.missing ?? 0} />
            <WhichModel bench={bench} predicting={predicting} />
          </div>
        }
      >
        <ModelOptions
          choosing={predicting.choosing}
          job="predict"
          of={OPTIONS.PredictOptions}
          placed={["budget"]}
          isRegression={problem?.task === "regression"}
        />
      </QuestionCard>
      {predicting.hasStarted && (
        <Predicted bench={{ ...bench, shownFindings }} predicting={predicting} verb="Fill" />
      )}
    </>
  );
}

function WhichRows({ bench, predicting, blanks }: Props & { blanks: number }) {
  const horizon = bench.asking.question?.horizon;
  const own = [blanks > 0 && counted(blanks, "blank row"), horizon && `the future, up to ${horizon} ahead`];
  return (
    <div>
      <Radios
        label="Which rows need a prediction?"
        value={predicting.usesSecond ? "second" : "own"}
        choices={[
          ["own", "This table’s"],
          ["second", "Another table’s"],
        ]}
        onChange={(rows) => predicting.setUsesSecond(rows === "second")}
      />
      {predicting.usesSecond ? (
        <SecondTableFields {...predicting.second} />
      ) : (
        <p class="quiet">
          {own.some(Boolean)
            ? `Foldwise will predict ${own.filter(Boolean).join(" and ")}. The predictions go in new columns, so nothing is overwritten.`
            : "This column has no blanks. Choose another table’s rows, or say below how far into the future to predict."}
        </p>
      )}
    </div>
  );
}

export function SecondTableFields({ chosen, isReading, read }: SecondTable) {
  const retrying = chosen && {
    options: chosen.options,
    onChange: (options: ReadOptions) => read(chosen.file, options),
  };
  return (
    <>
      <p class="buttons">
        <FileButton label="Choose the rows" onFile={(file) => read(file, {})} />
        <span class="quiet" role="status">
          {!chosen && "Its columns are matched by name."}
          {isReading && "Reading…"}
          {chosen?.table && `${chosen.file.name}, ${counted(chosen.table.rows, "row")}`}
        </span>
      </p>
      <Alert failure={chosen?.failure}>
        {chosen?.failure && retrying && <AmbiguityButtons failure={chosen.failure} {...retrying} />}
      </Alert>
      {retrying && (
        <details class="aside">
          <summary>How that table is read</summary>
          <FileOptions guesses={chosen.table?.guesses} {...retrying} />
        </details>
      )}
    </>
  );
}

function WhichModel({ bench: { offer }, predicting: { options, change, choosing } }: Props) {
  const models = offer ? [...offer.contenders, ...offer.baselines] : [];
  const of = OPTIONS.PredictOptions;
  const hasWon = options.winner && !options.model;
  const model = `${options.model ?? options.winner ?? of.model?.hint}`;
  return (
    <div class="fields flush">
      <OptionControl
        {...{ of, name: "model", hint: null, onChange: change }}
        help={
          hasWon
            ? "It was clearly the best in the evaluation."
            : "The blend mixes the others, and is usually best."
        }
        values={{ model }}
        // It is a menu even before the engine has said which models suit.
        choices={(models.length > 0 ? models : [model]).map((name) => [name, modelTitle(name)])}
      />
      <OptionControl of={of} name="budget" values={choosing.choices} onChange={choosing.choose} />
    </div>
  );
}
