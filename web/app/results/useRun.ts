/** A job whose reports this browser keeps, and which knows when its choices have changed. */

import { useMemo, useState } from "preact/hooks";
import type { Engine } from "../../engine/engine";
import type { ReportOf } from "../../engine/jobs";
import { Watched } from "../../engine/watched";
import type { OpenTable } from "../open/useTable";
import { useWatched } from "../platform/useWatched";
import { newReportKey, rememberReport } from "../remembered";
import { useJob, type Work } from "../useJob";
import { asPartial } from "./reports";

/** The key of the one run of each job that the worker holds. Filling and forecasting are the same job. */
const HELD = { evaluate: new Watched(""), predict: new Watched("") };

/** `asked` stands for every choice that the result depends on. Only a report that `isWorthKeeping` is stored. */
export function useRun<Job extends keyof typeof HELD>(
  engine: Engine,
  name: Job,
  opened: OpenTable,
  asked: string,
  isWorthKeeping: (report: ReportOf<Job>) => boolean,
) {
  const job = useJob<Job>(engine);
  const [last, setLast] = useState<{ on: OpenTable; asked: string; key: string }>();
  const keep = (key: string, report: ReportOf<Job>) => isWorthKeeping(report) && rememberReport(key, report);
  const isCutShort = !job.active && !job.isFinal;
  const report = useMemo(
    () => job.report && (isCutShort ? asPartial(job.report) : job.report),
    [job.report, isCutShort],
  );
  const isHeld = useWatched(HELD[name]) === last?.key && last.on === opened;
  return {
    ...job,
    key: last?.key,
    report: report && isWorthKeeping(report) ? report : undefined,
    failure: isHeld ? job.failure : undefined,
    hasStarted: last !== undefined,
    /** Whether the worker still has its rows, which it drops when the table is read again, or for another run. */
    isHeld: isHeld && !job.failure?.restart,
    isOutdated: !job.active && last?.asked !== asked,
    start(work: Work<Job>, askedNow = asked) {
      const key = newReportKey();
      HELD[name].set(key);
      setLast({ on: opened, asked: askedNow, key });
      // The page may be closed before the run ends.
      return job.start(work, (report, isFinal) => keep(key, isFinal ? report : asPartial(report)));
    },
    revise(report: ReportOf<Job>) {
      job.revise(report);
      if (last) keep(last.key, report);
    },
  };
}
