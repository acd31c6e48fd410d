/** The user's question, and the problem that Python makes of it with the splits stored for it. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { asFailure, type Engine, type Failure } from "../../engine/engine";
import type { Advice, Problem } from "../../engine/generated";
import { forgetSplits, loadSplits, saveSplits } from "../../engine/storage/splits";
import { download } from "../download";
import type { OpenTable, Reading } from "../open/useTable";
import { forEngine, retargeted } from "./asked";
import type { AdvisedProblem, Asked } from "./types";

interface Keys {
  given: string;
  made: string;
}

interface Answer {
  /** What was asked, by which a late answer to an earlier question is known. */
  to: [OpenTable, Asked];
  keys?: Keys;
  /** Whether its splits are the user's own, which win over any choice of Foldwise's. */
  hasGivenSplits?: boolean;
  storage?: "stored" | "unsaved";
  problem?: AdvisedProblem;
  failure?: Failure;
}

export type Asking = ReturnType<typeof useProblem>;

export function useProblem(engine: Engine, opened: OpenTable, rereadFor: Reading["rereadFor"]) {
  const [asked, setAsked] = useState(opened.question);
  const [answer, showAnswer] = useState<Answer>();
  const [fileFailure, setFileFailure] = useState<Failure>();
  const latest = useRef<Answer | undefined>(undefined);
  const setAnswer = (next: Answer) => {
    latest.current = next;
    showAnswer(next);
  };
  // Another sheet or header row may not have the column.
  const question = opened.table.columns.some(({ name }) => name === asked?.target) ? asked : undefined;
  // The worker holds one problem, so the calls that make one must not interleave with another's.
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  const inTurn = <Result>(work: () => Promise<Result>): Promise<Result> => {
    const done = queue.current.then(work, work);
    queue.current = done;
    return done;
  };
  const ask = (next: Asked | undefined) => {
    setFileFailure(undefined);
    setAsked(next);
  };

  // Not deferred, so that a click on Evaluate that ends an edit queues up behind that edit.
  useLayoutEffect(() => {
    let isOutdated = false;
    if (question) inTurn(async () => isOutdated || setAnswer(await prepare(engine, opened, question)));
    return () => {
      isOutdated = true;
    };
  }, [opened, question]);

  async function importSplits(file: File) {
    if (!question) return;
    try {
      const given = {
        question: forEngine(question),
        splits: await file.text(),
        source: `The split file ${file.name}`,
      };
      await rereadFor(given.splits);
      const adopted = (await engine.call<{ question: Asked }>("prepare", given)).question;
      const key = (await engine.call<Keys>("splits_keys", { question: adopted })).given;
      const [stored, imported] = [await loadSplits(key), await engine.call<string>("split_file")];
      const replaces = stored !== undefined && stored !== imported;
      const agreed = !replaces || confirm("Replace the splits that this browser keeps for this question?");
      if (agreed) await saveSplits(key, imported);
      ask(agreed ? adopted : { ...question });
    } catch (error) {
      setFileFailure(asFailure(error));
    }
  }

  /** What the worker holds once every change has gone through, with its splits now stored. */
  async function settle(): Promise<Answer | undefined> {
    const shown = latest.current;
    // Another tab may have stored or imported splits since, which must not be written over.
    const keys = shown?.storage ? [] : Object.values(shown?.keys ?? {});
    if (shown && (await Promise.all(keys.map(loadSplits))).some(Boolean))
      setAnswer(await prepare(engine, ...shown.to));
    const settled = latest.current;
    if (settled?.keys && settled.problem && !settled.storage) {
      const saved = await saveSplits(settled.keys.made, await engine.call("split_file"));
      setAnswer({ ...settled, storage: saved ? "stored" : "unsaved" });
    }
    return settled;
  }

  const current = question && answer?.to[1].target === question.target ? answer : undefined;
  return {
    question,
    problem: current?.problem,
    storage: current?.storage,
    hasGivenSplits: Boolean(current?.hasGivenSplits),
    failure: current?.failure,
    fileFailure,
    pending: question !== undefined && (current?.to[0] !== opened || current?.to[1] !== question),
    ask,
    change: (choices: Partial<Asked>) => question && ask({ ...question, ...choices }),
    retarget: (target: string) => ask(retargeted(question, target)),
    settle: () => inTurn(settle),
    importSplits: (file: File) => inTurn(() => importSplits(file)),
    exportSplits: () =>
      inTurn(async () => download("splits.json", await engine.call("split_file"))).catch((error) =>
        setFileFailure(asFailure(error)),
      ),
    /** A saved report's question, with the splits that it had if new ones would differ. */
    adopt: (saved: Asked, splits: string | null) =>
      inTurn(async () => {
        await engine.call("page.require_column", { name: saved.target });
        const key = splits && (await engine.call<Keys>("splits_keys", { question: saved })).given;
        if (splits && key && !(await loadSplits(key))) await saveSplits(key, splits);
        ask(saved);
      }),
    forgetSplits: () =>
      inTurn(async () => {
        for (const key of Object.values(answer?.keys ?? {})) await forgetSplits(key);
        if (question) ask({ ...question });
      }),
  };
}

async function prepare(engine: Engine, opened: OpenTable, asked: Asked): Promise<Answer> {
  const answer: Answer = { to: [opened, asked] };
  const question = forEngine(asked);
  try {
    answer.keys = await engine.call<Keys>("splits_keys", { question });
    const given = await loadSplits(answer.keys.given);
    const splits = given ?? (await loadSplits(answer.keys.made));
    answer.hasGivenSplits = given !== undefined;
    if (splits) answer.storage = "stored";
    const problem = await engine.call<Problem>("prepare", {
      question,
      splits,
      source: "The stored split file",
    });
    answer.problem = { ...problem, findings: await engine.call<Advice[]>("page.question_findings") };
  } catch (error) {
    answer.failure = asFailure(error);
  }
  return answer;
}
