/** The user's question, and the problem that Python makes of it with the splits stored for it. */

import { useEffect, useRef, useState } from "preact/hooks";
import { asFailure, type Engine, type Failure } from "../engine/engine";
import type { Problem, Question } from "../engine/types";
import { download } from "./download";
import { forgetSplits, loadSplits, saveSplits } from "./splitStore";
import type { OpenTable } from "./useTable";

interface Answer {
  /** What was asked, by which a late answer to an earlier question is known. */
  to: [OpenTable, Question];
  key?: string;
  storage?: "stored" | "unsaved";
  problem?: Problem;
  failure?: Failure;
}

export type Asking = ReturnType<typeof useProblem>;

export function useProblem(engine: Engine, opened: OpenTable | undefined) {
  const [asked, setAsked] = useState<{ file: File; question: Question }>();
  const [answer, setAnswer] = useState<Answer>();
  const [importFailure, setImportFailure] = useState<Failure>();
  const question = asked?.file === opened?.file ? asked?.question : undefined;
  // The worker holds one problem, so the calls that make one must not interleave with another's.
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  const inTurn = (work: () => Promise<void>) => {
    queue.current = queue.current.then(work, work);
    return queue.current;
  };
  const ask = (next: Question) => {
    setImportFailure(undefined);
    if (opened) setAsked({ file: opened.file, question: next });
  };

  useEffect(() => {
    if (opened?.target && !question) ask({ target: opened.target });
    if (opened && question) inTurn(async () => setAnswer(await prepare(engine, opened, question)));
  }, [opened, question]);

  async function importSplits(file: File) {
    if (!question) return;
    try {
      const given = { question, splits: await file.text(), source: `The split file ${file.name}` };
      const adopted = (await engine.call<{ question: Question }>("prepare", given)).question;
      const key = await engine.call<string>("splits_key", { question: adopted });
      const [stored, imported] = [await loadSplits(key), await engine.call<string>("split_file")];
      const replaces = stored !== undefined && stored !== imported;
      const agreed = !replaces || confirm("Replace the splits that this browser keeps for this question?");
      if (agreed) await saveSplits(key, imported);
      ask(agreed ? adopted : { ...question });
    } catch (error) {
      setImportFailure(asFailure(error));
    }
  }

  async function keepSplits() {
    if (!answer?.key || answer.storage) return;
    const saved = await saveSplits(answer.key, await engine.call("split_file"));
    setAnswer({ ...answer, storage: saved ? "stored" : "unsaved" });
  }

  const current = answer?.to[0].file === opened?.file && question ? answer : undefined;
  return {
    question,
    problem: current?.problem,
    storage: current?.storage,
    failure: current?.failure,
    importFailure,
    pending: question !== undefined && (current?.to[0] !== opened || current?.to[1] !== question),
    ask,
    keepSplits: () => inTurn(keepSplits),
    importSplits: (file: File) => inTurn(() => importSplits(file)),
    exportSplits: () => inTurn(async () => download("splits.json", await engine.call("split_file"))),
    forgetSplits: () =>
      inTurn(async () => {
        if (answer?.key) await forgetSplits(answer.key);
        if (question) ask({ ...question });
      }),
  };
}

async function prepare(engine: Engine, opened: OpenTable, question: Question): Promise<Answer> {
  const answer: Answer = { to: [opened, question] };
  try {
    answer.key = await engine.call<string>("splits_key", { question });
    const splits = await loadSplits(answer.key);
    if (splits) answer.storage = "stored";
    answer.problem = await engine.call("prepare", { question, splits, source: "The stored split file" });
  } catch (error) {
    answer.failure = asFailure(error);
  }
  return answer;
}
