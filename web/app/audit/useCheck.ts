/** Running a score or an audit, a turn at a time, so that it shows progress and can be stopped. */

import { useRef, useState } from "preact/hooks";
import { asFailure, type Failure } from "../../engine/engine";
import type { InspectReport } from "../../engine/generated";
import { isAudit, type ScoreReport } from "../../views/audit/types";
import { AS_WRITTEN, givenShares, type Options, picked, slotOf, wholeRubric } from "./setup";
import type { Reviewing } from "./useReview";
import type { Choices, Subject } from "./useSetup";

export type Desk = "score" | "audit";

interface Run {
  desk?: Desk;
  active: boolean;
  share?: number;
  secondsLeft?: number;
  failure?: Failure;
  wasStopped?: boolean;
  /** The last whole result, which stays while another is on its way. */
  result?: { report: ScoreReport; desk: Desk; asked: string; of: unknown; reviewKey: string };
}

interface Extras {
  /** A filled-in queue or a log, to take decisions from. */
  reviewFile?: File;
  options?: Options;
  withoutReview?: boolean;
}

export type Checking = ReturnType<typeof useCheck>;

export function useCheck(subject: Subject, choices: Choices, review: Reviewing) {
  const { engine, table, source, evaluation } = subject;
  const [run, setRun] = useState<Run>({ active: false });
  const stopper = useRef<AbortController | undefined>(undefined);
  const update = (part: Partial<Run>) => setRun((before) => ({ ...before, ...part }));
  const of: InspectReport | object | undefined = source === "table" ? table : evaluation;

  function request(desk: Desk, more: Options = {}) {
    const isWanted = (name: string) =>
      desk === "audit" ? choices.shown.has(name) : choices.scored.includes(name);
    const options = picked({ ...choices.options, ...more }, isWanted);
    const roles = Object.keys(choices.sides).filter(isWanted);
    const slots: Record<string, string> = Object.fromEntries(roles.map((role) => [role, slotOf(role)]));
    if (desk === "score") return { options, slots };
    const rubric = choices.rubric && wholeRubric(choices.rubric, options);
    return { source, options, slots, workload: givenShares(choices.workload), rubric };
  }

  const asked = (desk: Desk, more?: Options) =>
    JSON.stringify([request(desk, more), Object.values(choices.sides).map((each) => each.table.digest)]);

  async function begin(desk: Desk, { reviewFile, options, withoutReview }: Extras, signal: AbortSignal) {
    const args = request(desk, options);
    const log = desk === "audit" && !withoutReview && review.log.entries.length > 0 ? review.log : undefined;
    const isLog = reviewFile?.name.toLowerCase().endsWith(".json");
    if (reviewFile && !isLog) {
      args.slots.relabel = slotOf("relabel");
      await engine.read(reviewFile, AS_WRITTEN, { slot: args.slots.relabel, signal });
    }
    const review_file = reviewFile && isLog ? [reviewFile.name, await reviewFile.text()] : undefined;
    await engine.call(`${desk}.start`, { ...args, review: log, review_file }, signal);
  }

  async function start(desk: Desk, extras: Extras = {}): Promise<void> {
    if (stopper.current) return;
    stopper.current = new AbortController();
    const { signal } = stopper.current;
    setRun(({ result }) => ({ desk, active: true, result }));
    try {
      await begin(desk, extras, signal);
      while (true) {
        type Turn = { share: number; seconds_left: number | null; report: ScoreReport | null };
        const { share, seconds_left, report } = await engine.call<Turn>(`${desk}.advance`, {}, signal);
        if (!report) {
          update({ share, secondsLeft: seconds_left ?? undefined });
          continue;
        }
        if (isAudit(report) && report.relabel) review.replace(report.relabel.log.entries);
        update({ result: { report, desk, asked: asked(desk, extras.options), of, reviewKey: review.key } });
        return;
      }
    } catch (error) {
      update(signal.aborted ? { wasStopped: true } : { failure: asFailure(error) });
    } finally {
      stopper.current = undefined;
      update({ active: false });
    }
  }

  const result = run.result?.of === of ? run.result : undefined;
  return {
    ...run,
    report: result?.report,
    isOutdated: result !== undefined && result.asked !== asked(result.desk),
    /** Whether the queue is about the labels that the review now stands for. */
    isReviewable: result?.reviewKey === review.key,
    start,
    stop: () => stopper.current?.abort(),
  };
}
