/** The files that a result can be saved as. */

import type { Engine } from "../../engine/engine";
import type { Finding } from "../../engine/generated";
import { ask } from "../../engine/jobs";
import { fetchSiteFile, siteUrl } from "../../engine/paths";
import { fromBase64 } from "../download";
import { type AnyReport, asSaved } from "./reports";

export interface Export {
  label: string;
  file: string;
  primary?: boolean;
  make(): Promise<{ content: BlobPart; findings?: Finding[] }>;
}

export const jsonExport = (label: string, file: string, value: object): Export => ({
  label,
  file,
  make: async () => ({ content: `${JSON.stringify(asSaved(value), null, 2)}\n` }),
});

/** The table that a job exports, in both formats. */
export const tableExports = (
  engine: Engine,
  job: "predict" | "audit" | "draw",
  title: string,
  stem: string,
  args = {},
): Export[] =>
  (["xlsx", "csv"] as const).map((format) => ({
    label: `${title} as ${format === "csv" ? "CSV" : format}`,
    file: `${stem}.${format}`,
    async make() {
      const { content, findings } = await ask(engine, job, "export", { ...args, format });
      return { content: fromBase64(content), findings };
    },
  }));

/** Python fills the page's template, as it does on the desktop. */
export function reportExports(engine: Engine, report: AnyReport): Export[] {
  async function make() {
    const template = await (await fetchSiteFile(siteUrl("report-template.html"))).text();
    return { content: await engine.call<string>("report.page", { template, report: asSaved(report) }) };
  }
  return [
    { label: "Report as a web page", file: "report.html", make },
    jsonExport("Report as JSON", "report.json", report),
  ];
}

/** Those of the evaluation that the engine holds. */
export function evaluationExports(engine: Engine): Export[] {
  async function predictions() {
    type Piece = { text: string; findings: Finding[]; next: number | null };
    const [parts, findings]: [Blob[], Finding[]] = [[], []];
    for (let next: number | null = 0; next !== null; ) {
      const piece: Piece = await ask(engine, "evaluate", "predictions", { piece: next });
      parts.push(new Blob([piece.text]));
      findings.push(...piece.findings);
      next = piece.next;
    }
    return { content: new Blob(parts), findings };
  }
  const splits = async () => ({ content: await ask(engine, "evaluate", "split_file", {}) });
  return [
    { label: "Test predictions", file: "predictions.csv", make: predictions },
    { label: "Split file", file: "splits.json", make: splits },
  ];
}
