import { useState } from "preact/hooks";
import type { Inputs, Table } from "../engine/generated";
import { Disclosure } from "./Disclosure";
import { FactList } from "./FactList";
import { count, counted, duration, roughly } from "./format";
import type { ShownProtocol, ShownRun } from "./shown";

const BACKEND_TITLES: Record<string, string> = {
  cpu: "the CPU",
  wasm: "WASM",
  webgpu: "WebGPU",
  cuda: "CUDA",
  directml: "DirectML",
  migraphx: "MIGraphX",
  coreml: "Core ML",
};

interface Described extends Inputs {
  table: Table;
  run: ShownRun;
  command?: string | null;
  protocol?: ShownProtocol;
}

/** The weights, the backend and any sampling in plain sight, and all else that an engineer needs on demand. */
export function WhatRan({ report }: { report: Described }) {
  const { run } = report;
  const sampling = report.findings.filter(({ code }) => code.startsWith("sampled_"));
  return (
    <div class="what-ran">
      <p class="quiet">
        {[
          network(run),
          run.text_model?.summary,
          ...sampling.map(({ message }) => message),
          run.why_not_webgpu,
          run.lost_gpu && run.why_not_gpu,
          savedElsewhere(run),
          run.why_not_fp16,
        ].join(" ")}
      </p>
      <Disclosure summary="Columns, method and versions">
        <Facts report={report} />
      </Disclosure>
      {report.command && <Command text={report.command} />}
    </div>
  );
}

const titleOf = (backend = "cpu"): string => BACKEND_TITLES[backend] ?? backend;

function savedElsewhere({ backend, resumed }: ShownRun): string | undefined {
  const others = resumed?.backends?.filter((each) => each !== backend) ?? [];
  return others.length > 0 ? `Some saved work was done on ${others.map(titleOf).join(" and ")}.` : undefined;
}

function network({
  weights,
  ensemble,
  backend,
  adapter,
  lost_gpu,
  threads,
  workers,
  precision,
}: ShownRun): string {
  const place = titleOf(backend);
  if (!weights) return `The models ran on ${place}, without TabICL.`;
  const details = [
    (!lost_gpu && adapter) || (threads && counted(threads, "thread")),
    workers && workers > 1 && counted(workers, "worker"),
    precision === "fp16" && "half precision",
  ].filter(Boolean);
  const device = details.length > 0 ? ` (${details.join(", ")})` : "";
  const instead = lost_gpu ? `, which took over from ${titleOf(lost_gpu)}` : "";
  const members = counted(ensemble ?? 1, "member");
  const ran = `TabICL with ${weights} weights and ${members}, on ${place}${device}${instead}.`;
  return weights === "compact" ? `${ran} Compact is the weaker fallback for the official weights.` : ran;
}

function encoding({ text_model }: ShownRun): string | undefined {
  if (!text_model?.backend) return undefined;
  const { name, texts, backend, seconds } = text_model;
  return `${name}: ${counted(texts, "text")} on ${titleOf(backend)}${seconds ? `, in ${duration(seconds)}` : ""}`;
}

export function Facts({ report: { table, features, excluded, protocol, run } }: { report: Described }) {
  const versions = Object.entries(run.versions ?? {}).filter(([, version]) => version);
  const facts = {
    Table: `${table.name}, ${counted(table.rows, "row")}`,
    [`Columns used (${count(features.length)})`]: features.join(", "),
    "Left out": excluded.map(({ column, reason }) => `${column}: ${reason}`),
    Splits: protocol?.method,
    "The score assumes": protocol?.assumes,
    "Time allowed for TabICL": run.budget_seconds ? roughly(run.budget_seconds) : undefined,
    "Why not a GPU": run.why_not_gpu ?? undefined,
    "Loading TabICL": run.load_seconds ? duration(run.load_seconds) : undefined,
    "Compiling shaders": run.compile_seconds ? duration(run.compile_seconds) : undefined,
    "Sentence encoder": encoding(run),
    Versions: versions.map((entry) => entry.join(" ")).join(", "),
    "Digest of the table": table.digest,
    "Digest of the splits": protocol?.digest,
    "Digest of the weights": run.weights_digest ?? undefined,
    "Digest of the sentence encoder": run.text_model?.digest ?? undefined,
  };
  return <FactList facts={facts} />;
}

export function Command({ text }: { text: string }) {
  const [copied, setCopied] = useState<{ text: string; said: string }>();
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setCopied({ text, said: "Copied." });
    } catch {
      setCopied({ text, said: "The browser refused. Select the command and copy it." });
    }
  }
  return (
    <div class="command">
      <span class="quiet">To repeat this run on the desktop:</span>
      <code>
        {text.split(/(--[a-z-]+)/).map((piece, at) => (
          <span key={at} class={at % 2 ? "unbroken" : undefined}>
            {piece}
          </span>
        ))}
      </code>
      <button type="button" onClick={copy}>
        Copy the command
      </button>
      <small aria-live="polite">{copied?.text === text && copied.said}</small>
    </div>
  );
}
