// Builds report-template.html: the views in one file, with a place for `foldwise.jobs.report_page` to fill.

import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";

export async function writeReportTemplate(site) {
  const [script, style] = await Promise.all(["main.tsx", "report.css"].map(bundled));
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  const parts = { policy, script, style };
  const page = await readFile("web/report/template.html", "utf8");
  await writeFile(
    join(site, "report-template.html"),
    page.replace(/\{\{(policy|script|style)\}\}/g, (_, name) => parts[name]),
  );
}

async function bundled(name) {
  const { outputFiles } = await build({
    entryPoints: [`web/report/${name}`],
    bundle: true,
    format: "esm",
    target: "es2023",
    minify: true,
    write: false,
    logLevel: "warning",
  });
  const code = outputFiles[0].text;
  if (/<!--|<\/(script|style)|\{\{contents\}\}/i.test(code))
    throw new Error(`${name} cannot be inlined safely.`);
  return code;
}

const hashOf = (code) => `'sha256-${createHash("sha256").update(code).digest("base64")}'`;
