/** One run at a time of any job: its progress, its report so far, and a way to stop it. */

import { useEffect, useRef, useState } from "preact/hooks";
import { unlessAborted } from "../engine/aborting";
import { asFailure, type Engine, type Failure } from "../engine/engine";
import type { Progress } from "../engine/generated";
import { type JobName, type ReportOf, type RequestOf, runJob, type Watcher } from "../engine/jobs";

export interface JobState<Report> {
  active: boolean;
  /** Stop has been pressed. */
  stopped?: boolean;
  progress?: Progress;
  report?: Report;
  /** Whether the report is the run's last word, and not only its latest news. */
  isFinal?: boolean;
  failure?: Failure;
}

/** Calls `run` once, with whatever must come before and after it. */
export type Work<Job extends JobName> = (
  run: (job: Job, request: RequestOf<Job>, watcher?: Watcher<never>) => Promise<ReportOf<Job> | null>,
  signal: AbortSignal,
) => Promise<ReportOf<Job> | null>;

/** Unless it `stopsAtOnce`, a job that is stopped stays active until what it has finished is gathered. */
export function useJob<Job extends JobName>(engine: Engine, { stopsAtOnce = false } = {}) {
  type Report = ReportOf<Job>;
  const [state, setState] = useState<JobState<Report>>({ active: false });
  const stopper = useRef<AbortController | undefined>(undefined);
  const update = (part: Partial<JobState<Report>>) => setState((before) => ({ ...before, ...part }));
  useEffect(() => () => stopper.current?.abort(), []);

  async function start(work: Work<Job>, onReport?: (report: Report, isFinal: boolean) => void) {
    if (stopper.current) return;
    stopper.current = new AbortController();
    const { signal } = stopper.current;
    setState({ active: true });
    function show(report: Report, isFinal = false) {
      if (stopsAtOnce && signal.aborted) return;
      update({ report, isFinal });
      onReport?.(report, isFinal);
    }
    const run: Parameters<Work<Job>>[0] = (job, request, watcher) =>
      runJob(engine, job, request, signal, {
        onStart: watcher?.onStart,
        onTurn(progress) {
          update({ progress });
          return watcher?.onTurn?.(progress);
        },
        onNews: show,
      });
    try {
      const report = await unlessAborted(work(run, signal), stopsAtOnce ? signal : undefined);
      if (report) show(report, true);
    } catch (error) {
      const failure = asFailure(error);
      if (!signal.aborted || failure.restart) update({ failure });
    } finally {
      stopper.current = undefined;
      update({ active: false });
    }
  }

  return {
    ...state,
    start,
    revise: (report: Report) => update({ report }),
    stop() {
      stopper.current?.abort();
      update({ stopped: true });
    },
  };
}
