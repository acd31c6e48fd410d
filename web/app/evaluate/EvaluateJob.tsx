import type { Finding, Progress } from "../../engine/types";
import { counted, modelTitle } from "../../views/format";
import type { EvaluationReport } from "../../views/types";
import { asCount, Card, Checkbox, Input } from "../controls";
import { goToRegion } from "../focus";
import { ModelOptions } from "../ModelOptions";
import { QuestionCard } from "../question/QuestionCard";
import { type Export, Exports, reportExports } from "../results/Exports";
import { RunStatus } from "../results/RunStatus";
import { Shown } from "../results/Shown";
import type { Bench } from "../Workbench";
import { TimeAhead } from "./TimeAhead";
import { useEstimate } from "./useEstimate";
import { CONTENDERS, type Evaluating } from "./useEvaluation";

interface Props {
  bench: Bench;
  evaluating: Evaluating;
  onFill(report: EvaluationReport): void;
  onAudit(): void;
}

export function EvaluateJob(props: Props) {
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
      {evaluating.hasStarted && <Answer {...props} onStart={start} />}
    </>
  );
}

function Thoroughness({ bench: { asking, choosing } }: { bench: Bench }) {
  const { choices, choose } = choosing;
  const { left_out, repeats } = choices;
  const protocol = asking.problem?.protocol;
  const brief = [
    left_out.length > 0 ? `without ${left_out.map(modelTitle).join(", ")}` : "all models",
    typeof repeats === "number" ? counted(repeats, "repeat") : "all repeats",
  ];
  return (
    <ModelOptions
      choosing={choosing}
      brief={brief.join(", ")}
      fields={
        <Input
          label="Repeats"
          hint={`all ${protocol?.repeats ?? ""}`}
          help="Each one tests every row again, which firms up the result."
          numeric
          value={repeats}
          onChange={(text) => choose({ repeats: asCount(text) })}
        />
      }
      isRegression={asking.problem?.task === "regression"}
    >
      <fieldset class="fields" aria-label="Models">
        {CONTENDERS.map((name) => (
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
      <Checkbox checked={choices.importance} onChange={(importance) => choose({ importance })}>
        Work out which columns matter
      </Checkbox>
      <Checkbox checked={choices.resume} onChange={(resume) => choose({ resume })}>
        Save a run’s predictions in this browser until the full run ends, so that a quick or stopped one can
        go on
      </Checkbox>
      {protocol && protocol.regime !== "iid" && (
        <Checkbox checked={choices.compare_random} onChange={(compare_random) => choose({ compare_random })}>
          Also show how much random splits would flatter the score
        </Checkbox>
      )}
    </ModelOptions>
  );
}

function Answer({ bench, evaluating, onFill, onAudit, onStart }: Props & { onStart(quick: boolean): void }) {
  const { report, active, stopping, progress, failure, isHeld, isOutdated } = evaluating;
  const isDone = report !== undefined && !active;
  const target = report?.target.name ?? bench.asking.question?.target;
  return (
    <Card
      label="The answer"
      title={`How well can “${target}” be predicted?`}
      actions={
        isDone && (
          <>
            {isHeld && !isOutdated && bench.choosing.choices.resume && report.run.partial && (
              <button type="button" class="small primary" onClick={() => onStart(report.run.quick ?? false)}>
                Resume
              </button>
            )}
            {isHeld && !isOutdated && report.run.quick && !report.run.partial && (
              <button type="button" class="small primary" onClick={() => onStart(false)}>
                Continue to the full run
              </button>
            )}
            {!isOutdated && (
              <button type="button" class="small" onClick={() => onFill(report)}>
                Go on to fill its blanks
              </button>
            )}
            {isHeld && (
              <button type="button" class="small" onClick={onAudit}>
                Audit these results
              </button>
            )}
          </>
        )
      }
    >
      <RunStatus
        run={evaluating}
        label="Evaluating"
        verb="Evaluate"
        doing={doing(progress)}
        outcome={outcome(report, failure !== undefined)}
      />
      {isDone && (
        <Exports exports={[...reportExports(bench.engine, report), ...(isHeld ? rowExports(bench) : [])]} />
      )}
      {report && (
        <Shown
          report={report}
          meanings={bench.meanings}
          running={active && !stopping}
          beside={bench.shownFindings}
        />
      )}
    </Card>
  );
}

interface Piece {
  text: string;
  findings: Finding[];
  next: number | null;
}

function rowExports({ engine }: Bench): Export[] {
  async function predictions() {
    const [parts, findings]: [Blob[], Finding[]] = [[], []];
    for (let next: number | null = 0; next !== null; ) {
      const piece: Piece = await engine.call("predictions", { piece: next });
      parts.push(new Blob([piece.text]));
      findings.push(...piece.findings);
      next = piece.next;
    }
    return { content: new Blob(parts), findings };
  }
  const splits = async () => ({ content: await engine.call<string>("page.evaluated_splits") });
  return [
    { label: "Test predictions", file: "predictions.csv", make: predictions },
    { label: "Split file", file: "splits.json", make: splits },
  ];
}

function outcome(report: EvaluationReport | undefined, hasFailed: boolean): string {
  if (!report) return hasFailed ? "" : "Stopped before the first split had finished.";
  const { splits, planned_splits, partial, quick } = report.run;
  const finished = quick ? "Finished the quick run" : "Finished";
  return `${partial ? "Partial result, stopped early" : finished}: ${splits.length} of ${planned_splits} splits.`;
}

function doing(progress: Progress | undefined): string {
  if (!progress) return "Loading the models…";
  const { finished, splits } = progress;
  return finished < splits
    ? `Tested on ${finished} of ${splits} splits. Stopping keeps them.`
    : "Finishing the report";
}
