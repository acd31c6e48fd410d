import { type Control, OPTIONS } from "../../engine/generated";
import { counted, modelTitle } from "../../views/format";
import { type Bench, useActivity, type ViewProps } from "../bench";
import { Checkbox, OptionControl } from "../controls";
import { goToRegion } from "../focus";
import { ModelOptions } from "../ModelOptions";
import { QuestionCard } from "../question/QuestionCard";
import { Answer } from "./Answer";
import { TimeAhead } from "./TimeAhead";
import { useEstimate } from "./useEstimate";
import { type Evaluating, useEvaluation } from "./useEvaluation";

export function EvaluateJob({ bench, isShown, onActivity }: ViewProps) {
  const evaluating = useEvaluation(bench);
  const { active, report, isHeld } = evaluating;
  useActivity(onActivity, { isRunning: active, report, evaluation: isHeld && !active ? report : undefined });
  return isShown ? <Cards bench={bench} evaluating={evaluating} /> : null;
}

function Cards(props: { bench: Bench; evaluating: Evaluating }) {
  const { bench, evaluating } = props;
  const { problem, failure, pending } = bench.asking;
  const estimate = useEstimate(bench);
  function start(quick: boolean) {
    if (failure && !pending) return goToRegion("The question");
    evaluating.start(quick);
    goToRegion("The answer");
  }
  return (
    <>
      <QuestionCard
        bench={bench}
        title="Which column do you want to predict?"
        start={{ label: "Evaluate", onClick: () => start(false) }}
        notice={problem && <TimeAhead estimate={estimate} onQuick={() => start(true)} />}
        failure={failure}
      >
        <Thoroughness bench={bench} />
      </QuestionCard>
      {evaluating.hasStarted && (
        <Answer {...props} isSaved={Boolean(estimate?.full.saved_share)} onStart={start} />
      )}
    </>
  );
}

function Thoroughness({ bench: { asking, choosing, offer } }: { bench: Bench }) {
  const { choices, choose } = choosing;
  const { left_out, repeats } = choices;
  const protocol = asking.problem?.protocol;
  const of = OPTIONS.EvaluateOptions;
  const bound = { of, values: choices, onChange: choose };
  const brief = [
    left_out.length > 0 ? `without ${left_out.map(modelTitle).join(", ")}` : "all models",
    typeof repeats === "number" ? counted(repeats, "repeat") : "all repeats",
  ];
  return (
    <ModelOptions
      job="evaluate"
      of={{ ...of, repeats: { ...(of.repeats as Control), hint: `all ${protocol?.repeats ?? ""}` } }}
      placed={["importance", "compare_random"]}
      choosing={choosing}
      brief={brief.join(", ")}
      isRegression={asking.problem?.task === "regression"}
    >
      <fieldset class="fields" aria-label="Models">
        {offer?.contenders.map((name) => (
          <Checkbox
            key={name}
            checked={!left_out.includes(name)}
            onChange={(runs) =>
              choose({ left_out: runs ? left_out.filter((other) => other !== name) : [...left_out, name] })
            }
          >
            {modelTitle(name)}
          </Checkbox>
        ))}
      </fieldset>
      <OptionControl name="importance" {...bound} />
      <Checkbox checked={choices.resume} onChange={(resume) => choose({ resume })}>
        Save a run’s predictions in this browser until the full run ends, so that a quick or stopped one can
        go on
      </Checkbox>
      {protocol && (protocol.regime !== "iid" || protocol.copies) && (
        <OptionControl name="compare_random" {...bound} />
      )}
    </ModelOptions>
  );
}
