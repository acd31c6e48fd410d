import type { Report } from "../engine/types";
import { Findings } from "./Findings";
import { counted, duration } from "./format";
import { Headline, type Meanings } from "./Headline";
import { MetricTable } from "./MetricTable";
import { SplitTable } from "./SplitTable";

const BACKEND_TITLES: Record<string, string> = { webgpu: "WebGPU", wasm: "WASM", cpu: "the CPU" };

interface Props {
  report: Report;
  meanings: Meanings;
  /** Messages of findings that are on show elsewhere. */
  alreadyShown?: Set<string>;
}

export function ReportView({ report, meanings, alreadyShown }: Props) {
  return (
    <>
      <WhatRan {...report.run} />
      <Headline report={report} meanings={meanings} />
      <Findings findings={report.findings.filter(({ message }) => !alreadyShown?.has(message))} />
      {report.run.splits.length > 0 && (
        <div class="side-by-side">
          <div>
            <h3>Splits</h3>
            <SplitTable report={report} meanings={meanings} />
          </div>
          <div>
            <h3>All metrics</h3>
            <p class="quiet">Open a name to see what it means.</p>
            <MetricTable report={report} meanings={meanings} />
          </div>
        </div>
      )}
    </>
  );
}

function WhatRan(run: Report["run"]) {
  const device = run.adapter ?? counted(run.threads ?? 1, "thread");
  return (
    <p class="quiet what-ran">
      TabICL with {run.weights} weights and {counted(run.ensemble ?? 0, "member")}, on{" "}
      {BACKEND_TITLES[run.backend]} ({device}). {run.why_not_webgpu} Loading took{" "}
      {duration(run.load_seconds ?? 0)}
      {run.backend === "webgpu" && ` and compiling shaders ${duration(run.compile_seconds ?? 0)}`}, apart from
      the split times.
    </p>
  );
}
