/** Predicting the rows that lack the target: which rows, with what, and the run itself. */

import { useState } from "preact/hooks";
import { asFailure, type Failure } from "../../engine/engine";
import type { EvaluationReport, PredictOptions, ReadOptions } from "../../engine/generated";
import { ask } from "../../engine/jobs";
import type { Bench } from "../bench";
import type { Count } from "../controls/fields";
import { type ModelChoices, usualOf } from "../ModelOptions";
import { forEngine } from "../question/asked";
import type { Asked } from "../question/types";
import { useRun } from "../results/useRun";
import { useSecondTable } from "./useSecondTable";

/** At most one is set. With none, a row gets its likeliest class. */
export type ThresholdRule = Pick<PredictOptions, "threshold" | "top"> & { costs?: Count[] | null };

/** They hold for one target of one table. Those of a saved report overrule the usual choices of models. */
type OwnOptions = Omit<PredictOptions, "costs"> & ThresholdRule;

interface SavedSettings {
  question: Asked;
  splits: string | null;
  options: OwnOptions;
  reading: ReadOptions;
}

const NO_RULE = { threshold: null, costs: null, top: null };

export type Predicting = ReturnType<typeof usePrediction>;

interface Given extends Omit<Bench, "asking"> {
  asking: Pick<Bench["asking"], "question" | "settle" | "adopt">;
}

export function usePrediction({ engine, opened, asking, choosing, reread, rereadFor }: Given) {
  const { question } = asking;
  const second = useSecondTable(engine, opened);
  const [usesSecond, setUsesSecond] = useState(false);
  const [predictedFile, setPredictedFile] = useState(opened.file);
  const [own, setOwn] = useState<{ target?: string; options: OwnOptions; source?: string }>({
    options: {},
  });
  const [failures, setFailures] = useState<{ rule?: Failure; adoption?: Failure }>({});
  const { options, source } =
    own.target === question?.target ? own : { options: {} as OwnOptions, source: undefined };
  const change = (part: OwnOptions) =>
    setOwn({ target: question?.target, options: { ...options, ...part }, source });
  const { runner, weights } = choosing.choices;
  const usual = usualOf("predict", choosing.choices);
  /** The rule is no part of it, since a change of rule applies to the result at once. */
  const asked = (amended?: OwnOptions) => {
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
  const job = useRun(engine, "predict", opened, asked(), (report) => report.predicted.rows > 0);

  function start(amended: OwnOptions = {}) {
    change(amended);
    setPredictedFile((usesSecond && second.chosen?.file) || opened.file);
    return job.start(async (run) => {
      const settled = await asking.settle();
      return run("predict", {
        place: { runner, weights },
        question: question ? forEngine(question) : {},
        options: { ...usual, ...options, ...amended, ...(settled?.problem?.task !== "binary" && NO_RULE) },
        rows_slot: usesSecond ? await second.slot() : null,
        splits: settled?.problem && settled.hasGivenSplits ? await engine.call<string>("split_file") : null,
      });
    }, asked(amended));
  }

  async function rethreshold(rule: ThresholdRule) {
    try {
      job.revise(await ask(engine, "predict", "rethreshold", rule));
      change({ ...NO_RULE, ...rule });
      setFailures({});
    } catch (error) {
      setFailures({ rule: asFailure(error) });
    }
  }

  const settingsOf = (text: string) => engine.call<SavedSettings>("predicting.settings_of", { text });

  /** Takes over a saved report's way of reading the table, its question and its model. */
  async function adopt(text: string, source: string) {
    try {
      const { reading } = await settingsOf(text);
      if (JSON.stringify(reading) !== JSON.stringify(opened.options) && !(await reread(reading))) return;
      await rereadFor(text);
      // Asked again, since which columns there are depends on the reading.
      const saved = await settingsOf(text);
      const { target } = saved.question;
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
    ...job,
    start,
    target: question?.target,
    /** Whose rows the run predicted, whatever has been chosen since. */
    predictedFile,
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
