/** How long the evaluation that is set up would take here, and how much of it is saved. */

import { useLayoutEffect, useState } from "preact/hooks";
import type { Engine } from "../../engine/engine";
import type { EstimateReport } from "../../engine/generated";
import { ask, runJob } from "../../engine/jobs";
import { storageChanges } from "../../engine/storage/state";
import { savedNames } from "../../engine/storage/work";
import type { Bench } from "../bench";
import type { ModelChoices } from "../ModelOptions";
import { useWatched } from "../platform/useWatched";
import { evaluationRequest } from "./useEvaluation";

/** The key is that of the run's saved work. */
export type Estimate = EstimateReport & { key: string };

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
  const timed = await runJob(engine, "estimate", await evaluationRequest(engine, choices), signal);
  if (!timed) return null;
  const saved = choices.resume ? await savedNames(timed.key) : [];
  return { ...(await ask(engine, "estimate", "estimate", { saved }, signal)), key: timed.key };
}
