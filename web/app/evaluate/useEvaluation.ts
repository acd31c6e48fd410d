/** A run of the models on the current problem. */

import { type Engine, EngineError, listModels } from "../../engine/engine";
import { type Changes, loadRecord, removeWork, savedNames, storeWork } from "../../engine/storage/work";
import type { Problem, Progress } from "../../engine/types";
import type { EvaluationReport } from "../../views/types";
import type { ModelChoices } from "../ModelOptions";
import type { OpenTable } from "../open/useTable";
import type { Asking } from "../question/useProblem";
import { takeTurns, useRun } from "../results/useRun";

export const CONTENDERS = ["tabicl", "trees", "linear", "blend"];

export const baselines = (isInTime: boolean): string[] =>
  isInTime ? ["constant", "last_value", "seasonal"] : ["constant"];

export type Evaluating = ReturnType<typeof useEvaluation>;

export function useEvaluation(engine: Engine, opened: OpenTable, asking: Asking, choices: ModelChoices) {
  const asked = JSON.stringify([opened.table.digest, opened.options, asking.question]);
  const run = useRun<EvaluationReport, Progress>(opened, asked, (report) => report.run.splits.length > 0);
  const start = (quick = false) =>
    run.start(async (watcher, signal) => {
      const { problem, failure } = (await asking.settle()) ?? {};
      if (!problem)
        throw new EngineError(failure ?? { kind: "input", message: "Choose a column to predict." });
      const request = { ...runChoices(choices, problem, quick), catalog: await listModels() };
      watcher.onReport(await engine.call("start_evaluation", request, undefined, signal));
      const work = choices.resume ? await keepWork(engine, signal) : undefined;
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
    if (typeof record === "string") await engine.call("runs.restore", { name, record }, undefined, signal);
  }
  return { store: (changes: Changes) => storeWork(key, title, changes), remove: () => removeWork(key) };
}

export function runChoices(choices: ModelChoices, problem: Problem, quick = false) {
  return {
    runner: choices.runner,
    weights: choices.weights,
    settings: { ...settings(choices, problem), quick },
  };
}

/** Null leaves a setting to Python, which keeps it out of the report's command. */
function settings(choices: ModelChoices, { protocol, task }: Problem) {
  const { ensemble, repeats, context_rows, context_columns, left_out } = choices;
  const parts = CONTENDERS.filter((name) => name !== "blend" && !left_out.includes(name));
  const blends = parts.length > 0 && !left_out.includes("blend");
  const models = [...parts, ...(blends ? ["blend"] : []), ...baselines(protocol.regime === "temporal")];
  return {
    ensemble,
    repeats,
    context_rows,
    context_columns,
    precision: choices.precision,
    interval: task === "regression" ? choices.interval : null,
    importance: choices.importance === blends ? null : choices.importance,
    compare_random: protocol.regime !== "iid" && choices.compare_random,
    ...(left_out.length > 0 && { models, blend: blends ? parts : null }),
  };
}
