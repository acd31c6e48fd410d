/** How long the evaluation that is set up would take here, and how much of it is saved. */

import { useLayoutEffect, useState } from "preact/hooks";
import type { Engine } from "../../engine/engine";
import { storageChanges } from "../../engine/storage/state";
import { savedNames } from "../../engine/storage/work";
import type { ModelChoices } from "../ModelOptions";
import { useWatched } from "../platform/useWatched";
import type { Bench } from "../Workbench";
import { evaluationRequest } from "./useEvaluation";

export interface RunEstimate {
  seconds: number;
  saved_share: number;
  splits: number;
  ensemble: number | null;
}

export interface Estimate {
  /** That of the run's saved work. */
  key: string;
  full: RunEstimate;
  quick: (RunEstimate & { advised: boolean }) | null;
  hint: string | null;
}

/** Timing the device loads the network, which is not worth it for choices that are still changing. */
const PAUSE_MILLISECONDS = 400;

/** Undefined while it is worked out, and null if there is none: the run itself will say what is wrong. */
export function useEstimate({ engine, asking, choosing, busy }: Bench): Estimate | null | undefined {
  const { problem, pending } = asking;
  const { choices } = choosing;
  const [found, setFound] = useState<{ of: unknown; asked: string; estimate: Estimate | null }>();
  const [asked, changes] = [JSON.stringify(choices), useWatched(storageChanges)];
  const estimate =
    found && !pending && found.of === problem && found.asked === asked ? found.estimate : undefined;
  // Another tab's run changes storage every second, which must not keep the first estimate from finishing.
  const revision = estimate && changes;
  // Not deferred, so that timing is given up before a run that has just been started needs the device.
  useLayoutEffect(() => {
    if (!problem || pending || busy) return;
    const stopper = new AbortController();
    const timer = setTimeout(async () => {
      const latest = await estimated(engine, choices, stopper.signal).catch(() => null);
      if (!stopper.signal.aborted) setFound({ of: problem, asked, estimate: latest });
    }, PAUSE_MILLISECONDS);
    return () => {
      clearTimeout(timer);
      stopper.abort();
    };
  }, [problem, pending, busy, asked, revision]);
  return estimate;
}

async function estimated(engine: Engine, choices: ModelChoices, signal: AbortSignal) {
  const call = <Result>(method: string, args: object) => engine.call<Result>(method, args, signal);
  const whenKnown = async <Result>(method: string, args: object): Promise<Result> =>
    (await call<Result | null>(method, args)) ?? whenKnown(method, args);
  const dismiss = () => void engine.call("runs.dismiss").catch(() => {});
  signal.addEventListener("abort", dismiss);
  try {
    await call("runs.consider", await evaluationRequest(engine, choices));
    const key = await whenKnown<string>("runs.key", {});
    const saved = choices.resume ? await savedNames(key) : [];
    return { ...(await whenKnown<Omit<Estimate, "key">>("runs.estimate", { saved })), key };
  } finally {
    signal.removeEventListener("abort", dismiss);
    if (!signal.aborted) dismiss();
  }
}
