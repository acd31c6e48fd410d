/** A run of the models on the current problem. */

import { type Engine, EngineError, listModels } from "../../engine/engine";
import type { EvaluationReport } from "../../engine/generated";
import { type Changes, loadRecord, removeWork, savedNames, storeWork } from "../../engine/storage/work";
import type { Progress } from "../../engine/types";
import type { ModelChoices } from "../ModelOptions";
import type { OpenTable } from "../open/useTable";
import type { Asking } from "../question/useProblem";
import { takeTurns, useRun } from "../results/useRun";

export type Evaluating = ReturnType<typeof useEvaluation>;

export function useEvaluation(engine: Engine, opened: OpenTable, asking: Asking, choices: ModelChoices) {
  const { budget, resume, ...deciding } = choices;
  const asked = JSON.stringify([opened.table.digest, opened.options, asking.question, deciding]);
  const run = useRun<EvaluationReport, Progress>(opened, asked, (report) => report.run.splits.length > 0);
  const start = (quick = false) =>
    run.start(async (watcher, signal) => {
      const { problem, failure } = (await asking.settle()) ?? {};
      if (!problem)
        throw new EngineError(failure ?? { kind: "input", message: "Choose a column to predict." });
      const request = await evaluationRequest(engine, choices, quick);
      watcher.onReport(await engine.call("start_evaluation", request, signal));
      const work = resume ? await keepWork(engine, signal) : undefined;
      async function advance() {
        const turn = await engine.call<(Progress & { changes: Changes }) | null>("advance");
        if (turn) await work?.store(turn.changes);
        return turn;
      }
      await takeTurns<EvaluationReport, Progress>(advance, watcher, signal);
      await work?.store(await engine.call("runs.last_changes"));
      const report = await engine.call<EvaluationReport>("finish_evaluation");
      if (!report.run.partial && !report.run.quick) await work?.remove();
      return report;
    });
  return { ...run, start };
}

/** Hands the evaluation that has been started whatever is saved of it. */
async function keepWork(engine: Engine, signal: AbortSignal) {
  const { key, title } = await engine.call<{ key: string; title: string }>("runs.keep_work");
  for (const name of await savedNames(key)) {
    const record = await loadRecord(key, name);
    if (typeof record === "string") await engine.call("runs.restore", { name, record }, signal);
  }
  return { store: (changes: Changes) => storeWork(key, title, changes), remove: () => removeWork(key) };
}

/** The arguments with which the engine sets up an evaluation of its problem. */
export async function evaluationRequest(engine: Engine, choices: ModelChoices, quick = false) {
  const settings = await engine.call<object>("runs.settings", { choices });
  const { runner, weights } = choices;
  return { runner, weights, settings: { ...settings, quick }, catalog: await listModels() };
}
