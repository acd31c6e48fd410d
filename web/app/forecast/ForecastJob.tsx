import { useEffect } from "preact/hooks";
import { OPTIONS } from "../../engine/generated";
import { type Bench, useActivity, type ViewProps } from "../bench";
import { Alert, Card, Checkbox } from "../controls";
import { goToRegion } from "../focus";
import { ModelOptions } from "../ModelOptions";
import { Predicted } from "../predict/Predicted";
import { SecondTableFields } from "../predict/PredictJob";
import { AdviceList, type Remedies } from "../question/AdviceList";
import { Features } from "../question/Features";
import { AmbiguityButtons } from "../table/ReadingControls";
import { ForecastFields } from "./ForecastFields";
import { type Forecasting, useForecast } from "./useForecast";

interface Props {
  bench: Bench;
  forecasting: Forecasting;
}

export function ForecastJob({ bench, isShown, onActivity }: ViewProps) {
  const forecasting = useForecast(bench, isShown);
  const { predicting, plan } = forecasting;
  const { active, second, report } = predicting;
  const { job, settingsOf, findings } = bench.opened;
  useActivity(onActivity, { isRunning: active || second.isReading, report });
  useEffect(() => void (job === "forecast" && settingsOf && predicting.adopt(settingsOf, "the report")), []);
  if (!isShown) return null;
  const shownFindings = [...findings, ...(plan?.findings ?? [])];
  return (
    <>
      <Question bench={bench} forecasting={forecasting} />
      {predicting.hasStarted && (
        <Predicted bench={{ ...bench, shownFindings }} predicting={predicting} verb="Forecast" />
      )}
    </>
  );
}

function Question({ bench, forecasting }: Props) {
  const { question, proposal, plan, failure, pending, predicting, change } = forecasting;
  const isRegression = plan?.problem.task === "regression";
  const remedies: Remedies = {
    ...bench.remedies,
    act: (action) => (action.question ? change(action.question) : bench.remedies.act(action)),
  };
  function start() {
    if (failure) return goToRegion("The question");
    predicting.start();
    goToRegion("The predictions");
  }
  const reset = (
    <button type="button" class="small plain" onClick={forecasting.reset}>
      Go back to the proposal
    </button>
  );
  return (
    <fieldset disabled={bench.busy}>
      <Card
        label="The question"
        title="What do you want to forecast?"
        busy={pending}
        actions={forecasting.isChanged && reset}
      >
        {question && proposal && (
          <ForecastFields
            table={bench.opened.table}
            {...{ question, proposal, change }}
            period={plan?.period}
          >
            <button type="button" class="primary" disabled={!forecasting.isComplete} onClick={start}>
              Forecast
            </button>
          </ForecastFields>
        )}
        <p class="outline" aria-live="polite">
          {pending ? "Looking at the periods…" : plan?.outline}
          {!pending && proposal && !forecasting.isComplete && proposal.advice}
        </p>
        <Alert failure={predicting.failures.adoption} />
        {predicting.source && <p role="status">The settings of {predicting.source} were applied.</p>}
        <Alert failure={failure}>
          <Answers bench={bench} forecasting={forecasting} />
        </Alert>
        <AdviceList findings={plan?.findings ?? []} remedies={remedies} />
        {question && proposal && forecasting.isComplete && (
          <>
            <Features
              names={
                plan?.columns ?? (proposal.is_wide ? [] : bench.opened.table.columns.map(({ name }) => name))
              }
              placed={["aggregate", "every"]}
              opensInTime={false}
              {...{ question, problem: plan?.problem, change }}
            >
              <Checkbox checked={predicting.usesSecond} onChange={predicting.setUsesSecond}>
                The rows to forecast are in another table, with their planned values
              </Checkbox>
              {predicting.usesSecond && <SecondTableFields {...predicting.second} />}
            </Features>
            <ModelOptions
              choosing={predicting.choosing}
              job="predict"
              of={OPTIONS.PredictOptions}
              placed={isRegression ? ["budget"] : []}
              isRegression={isRegression}
            />
          </>
        )}
      </Card>
    </fieldset>
  );
}

/** A button for each answer to what Python asks. */
function Answers({ bench: { opened, reread }, forecasting: { failure, change } }: Props) {
  if (!failure?.option) return null;
  const { Question: of } = OPTIONS;
  return failure.option in of ? (
    <AmbiguityButtons of={of} failure={failure} options={{}} onChange={(part: object) => change(part)} />
  ) : (
    <AmbiguityButtons failure={failure} options={opened.options} onChange={reread} />
  );
}
