/** One long job at a time: its progress, its report so far, and a way to stop it. */

import { useRef, useState } from "preact/hooks";
import { asFailure, type Failure } from "../../engine/engine";
import type { OpenTable } from "../open/useTable";
import { newReportKey, rememberReport } from "../remembered";
import type { AnyReport } from "./reports";

interface Run<Report, Progress> {
  active: boolean;
  stopping?: boolean;
  /** The reading of the table that it ran on, and what was asked of it. */
  on?: OpenTable;
  asked?: string;
  key?: string;
  progress?: Progress;
  report?: Report;
  failure?: Failure;
}

interface Watcher<Report, Progress> {
  onReport(report: Report): void;
  onProgress(progress: Progress): void;
}

/** Gives a job its turns, until it is done or stopped. */
export async function takeTurns<Report, Progress extends { report: Report | null }>(
  advance: () => Promise<Progress | null>,
  watcher: Watcher<Report, Progress>,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    const progress = await advance();
    if (!progress) return;
    if (progress.report) watcher.onReport(progress.report);
    watcher.onProgress(progress);
  }
}

type Work<Report, Progress> = (watcher: Watcher<Report, Progress>, signal: AbortSignal) => Promise<Report>;

/** `asked` stands for every choice that the result depends on. Only a report that `isWorthKeeping` is stored. */
export function useRun<Report extends AnyReport, Progress>(
  opened: OpenTable,
  asked: string,
  isWorthKeeping: (report: Report) => boolean,
) {
  const [run, setRun] = useState<Run<Report, Progress>>({ active: false });
  const stopper = useRef<AbortController | undefined>(undefined);
  const update = (change: Partial<Run<Report, Progress>>) => setRun((before) => ({ ...before, ...change }));

  function keep(report: Report, key = run.key) {
    update({ report });
    if (key && isWorthKeeping(report)) rememberReport(key, report);
  }

  async function start(work: Work<Report, Progress>, askedNow = asked) {
    stopper.current = new AbortController();
    const { signal } = stopper.current;
    const key = newReportKey();
    setRun({ active: true, on: opened, asked: askedNow, key });
    let latest: Report | undefined;
    const watcher: Watcher<Report, Progress> = {
      onReport(report) {
        latest = { ...report, run: { ...report.run, partial: true } };
        update({ report });
        // The page may be closed before the run ends.
        if (isWorthKeeping(latest)) rememberReport(key, latest);
      },
      onProgress: (progress) => update({ progress }),
    };
    try {
      keep(await work(watcher, signal), key);
    } catch (error) {
      const failure = asFailure(error);
      if (latest) update({ report: latest });
      if (!signal.aborted || failure.restart) update({ failure });
    } finally {
      update({ active: false });
    }
  }

  const isHeld = run.on === opened;
  return {
    ...run,
    report: run.report && isWorthKeeping(run.report) ? run.report : undefined,
    failure: isHeld ? run.failure : undefined,
    hasStarted: run.on !== undefined,
    /** Whether the worker still has its rows, which it drops when the table is read again. */
    isHeld: isHeld && !run.failure?.restart,
    isOutdated: !run.active && run.asked !== asked,
    start,
    revise: (report: Report) => keep(report),
    stop() {
      stopper.current?.abort();
      update({ stopping: true });
    },
  };
}
