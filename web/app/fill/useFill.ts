/** Predicting the rows that lack the target: which rows, with what, and the run itself. */

import { useState } from "preact/hooks";
import { asFailure, type Engine, type Failure, listModels } from "../../engine/engine";
import type { EvaluationReport, PredictReport } from "../../engine/generated";
import type { Count, ReadOptions } from "../../engine/types";
import type { Choosing, ModelChoices } from "../ModelOptions";
import type { OpenTable } from "../open/useTable";
import { forEngine } from "../question/asked";
import type { Asked } from "../question/types";
import type { Asking } from "../question/useProblem";
import { takeTurns, useRun } from "../results/useRun";
import { useSecondTable } from "./useSecondTable";

/** At most one is set. With none, a row gets its likeliest class. */
export interface ThresholdRule {
  threshold?: Count;
  costs?: [falseAlarm: Count, miss: Count] | null;
  top?: Count;
}

/** They hold for one target of one table. Those of a saved report overrule the usual choices of models. */
interface FillOptions extends ThresholdRule, Partial<ModelChoices> {
  model?: string | null;
  winner?: string | null;
}

interface Progress {
  stage: "quick" | "checking" | "tabicl";
  share: number;
  seconds_left: number;
  report: PredictReport | null;
}

interface SavedSettings {
  question: Asked;
  splits: string | null;
  options: FillOptions;
  reading: ReadOptions;
}

interface Needs {
  engine: Engine;
  opened: OpenTable;
  asking: Asking;
  choosing: Choosing;
  reread(options: ReadOptions): Promise<boolean>;
}

const NO_RULE = { threshold: null, costs: null, top: null };

export type Filling = ReturnType<typeof useFill>;

export function useFill({ engine, opened, asking, choosing, reread }: Needs) {
  const { question } = asking;
  const second = useSecondTable(engine, opened);
  const [usesSecond, setUsesSecond] = useState(false);
  const [filledFile, setFilledFile] = useState(opened.file);
  const [own, setOwn] = useState<{ target?: string; options: FillOptions; source?: string }>({ options: {} });
  const [failures, setFailures] = useState<{ rule?: Failure; adoption?: Failure }>({});
  const { options, source } =
    own.target === question?.target ? own : { options: {} as FillOptions, source: undefined };
  const change = (part: FillOptions) =>
    setOwn({ target: question?.target, options: { ...options, ...part }, source });
  const { runner, weights, budget, interval, ensemble, context_rows, context_columns, precision } =
    choosing.choices;
  const usual = { budget, interval, ensemble, context_rows, context_columns, precision };
  /** The rule is no part of it, since a change of rule applies to the result at once. */
  const asked = (amended?: FillOptions) => {
    const {
      model = null,
      winner = null,
      threshold,
      costs,
      top,
      ...rest
    } = { ...usual, ...options, ...amended };
    const rows = usesSecond && second.chosen?.table?.digest;
    return JSON.stringify([
      opened.table.digest,
      opened.options,
      question,
      rows,
      runner,
      weights,
      model ?? winner,
      rest,
    ]);
  };
  const run = useRun<PredictReport, Progress>(opened, asked(), (report) => report.predicted.rows > 0);

  function start(amended: FillOptions = {}) {
    change(amended);
    setFilledFile((usesSecond && second.chosen?.file) || opened.file);
    return run.start(async (watcher, signal) => {
      const settled = await asking.settle();
      const request = {
        question: question && forEngine(question),
        options: { ...usual, ...options, ...amended, ...(settled?.problem?.task !== "binary" && NO_RULE) },
        rows_slot: usesSecond ? await second.slot() : null,
        splits: settled?.problem && settled.hasGivenSplits ? await engine.call("split_file") : null,
      };
      await engine.call("fill.start", { ...request, runner, weights, catalog: await listModels() }, signal);
      await takeTurns(() => engine.call<Progress | null>("fill.advance"), watcher, signal);
      return engine.call<PredictReport>("fill.finish");
    }, asked(amended));
  }

  async function rethreshold(rule: ThresholdRule) {
    try {
      run.revise(await engine.call("fill.rethreshold", rule));
      change({ ...NO_RULE, ...rule });
      setFailures({});
    } catch (error) {
      setFailures({ rule: asFailure(error) });
    }
  }

  const settingsOf = (text: string) => engine.call<SavedSettings>("fill.settings_of", { text });

  /** Takes over a saved report's way of reading the table, its question and its model. */
  async function adopt(text: string, source: string) {
    try {
      const { reading } = await settingsOf(text);
      if (JSON.stringify(reading) !== JSON.stringify(opened.options) && !(await reread(reading))) return;
      // Asked again, since which columns there are depends on the reading.
      const saved = await settingsOf(text);
      const { target } = saved.question;
      await engine.call("page.require_column", { name: target });
      await asking.adopt(saved.question, saved.splits);
      setOwn({ target, options: saved.options, source });
      setFailures({});
    } catch (error) {
      setFailures({ adoption: asFailure(error) });
    }
  }

  async function takeWinnerOf(evaluation: EvaluationReport) {
    const { winner } = (await settingsOf(JSON.stringify(evaluation))).options;
    change({ winner, model: null });
  }

  /** A choice made by hand replaces the saved report's. */
  function choose(part: Partial<ModelChoices>) {
    choosing.choose(part);
    change(Object.fromEntries(Object.entries(part).filter(([name]) => name in options)));
  }

  return {
    ...run,
    start,
    /** Whose rows the run predicted, whatever has been chosen since. */
    filledFile,
    second,
    usesSecond,
    setUsesSecond,
    options,
    change,
    choosing: { ...choosing, choices: { ...choosing.choices, ...options }, choose },
    source,
    failures,
    rethreshold,
    adopt,
    takeWinnerOf,
  };
}
