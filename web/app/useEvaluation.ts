/** A run of the models on the current problem. Its results are shown only beside that problem. */

import { useRef, useState } from "preact/hooks";
import { asFailure, type Engine, type Failure } from "../engine/engine";
import type { Problem, Progress, Report, RunChoices } from "../engine/types";
import { download } from "./download";
import type { Asking } from "./useProblem";

interface Run {
  problem?: Problem;
  active: boolean;
  stopping?: boolean;
  progress?: Progress;
  report?: Report;
  failure?: Failure;
}

export type Running = ReturnType<typeof useEvaluation>;

export function useEvaluation(engine: Engine, asking: Asking) {
  const [run, setRun] = useState<Run>({ active: false });
  const stopper = useRef<AbortController | undefined>(undefined);
  const update = (change: Partial<Run>) => setRun((before) => ({ ...before, ...change }));

  async function start(choices: RunChoices) {
    stopper.current = new AbortController();
    setRun({ problem: asking.problem, active: true });
    const watcher = {
      onReport: (report: Report) => update({ report }),
      onProgress: (progress: Progress) => update({ progress }),
    };
    try {
      await asking.keepSplits();
      update({ report: await engine.evaluate(choices, watcher, stopper.current.signal), active: false });
    } catch (error) {
      update({ failure: asFailure(error), active: false });
    }
  }

  const shown: Run = run.problem === asking.problem ? run : { active: run.active };
  return {
    ...shown,
    start,
    stop() {
      stopper.current?.abort();
      update({ stopping: true });
    },
    saveReport: () => download("report.json", JSON.stringify(run.report, null, 2)),
    savePredictions: async () =>
      download("predictions.csv", (await engine.call<{ text: string }>("predictions")).text),
  };
}
