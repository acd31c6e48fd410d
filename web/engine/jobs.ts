/** Runs any job in the worker. `foldwise.browser.session` is the other side. */

import type { Engine } from "./engine";
import type { Jobs, Progress } from "./generated";
import { listModels } from "./weights/catalog";
import { findEncoder } from "./weights/encoder";

export interface Place {
  runner: "auto" | "wasm" | "webgpu";
  weights: string | null;
}

export type JobName = keyof Jobs;
export type ReportOf<Job extends JobName> = Jobs[Job]["report"];
/** A job that needs a network is given its `place`. */
export type RequestOf<Job extends JobName> = Jobs[Job]["request"] & {
  place?: Place;
};
export type Extra<Job extends JobName> = keyof Jobs[Job]["takes"] & keyof Jobs[Job]["gives"];

export interface Watcher<Report> {
  /** Between the start and the first turn. */
  onStart?(): unknown;
  onTurn?(progress: Progress): unknown;
  onNews?(report: Report): void;
}

/** Works until the job is done or `signal` stops it. A stopped job that has no partial result gives null. */
export async function runJob<Job extends JobName>(
  engine: Engine,
  job: Job,
  request: RequestOf<Job>,
  signal: AbortSignal,
  { onStart, onTurn, onNews }: Watcher<ReportOf<Job>> = {},
): Promise<ReportOf<Job> | null> {
  const { runner, weights } = request.place ?? {};
  const place = runner && { runner, weights, catalog: await listModels(), encoder: await findEncoder() };
  const advance = () => engine.call<Progress | null>("session.advance", { job }, signal);
  await engine.call("session.start", { ...request, job, place }, signal);
  try {
    await onStart?.();
    for (let progress = await advance(); progress; progress = await advance()) {
      if (progress.has_news) onNews?.(await engine.call("session.ask", { job, extra: "news" }, signal));
      await onTurn?.(progress);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
  return engine.call("session.finish", { job });
}

/** Asks the job's last run for one of its extras. */
export const ask = <Job extends JobName, Name extends Extra<Job>>(
  engine: Engine,
  job: Job,
  extra: Name,
  args: Jobs[Job]["takes"][Name] & object,
  signal?: AbortSignal,
) => engine.call<Jobs[Job]["gives"][Name]>("session.ask", { ...args, job, extra }, signal);
