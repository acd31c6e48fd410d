import { useState } from "preact/hooks";
import type { BenchmarkedModel, BenchmarkResults, ParityRow, SpeedRow } from "../../engine/generated";
import { duration } from "../../views/format";
import { Card } from "../controls";

export function ResultsView({
  results: { report, text },
  isRunning,
}: {
  results: BenchmarkResults;
  isRunning: boolean;
}) {
  const { passed, sentence } = report.verdict;
  return (
    <Card label="The benchmark’s results" title={`Results in ${report.precision}`}>
      {!isRunning && (
        <div class={`verdict ${toneOf(passed) ?? "caution"}`} role="status">
          <p>
            {report.partial && "Stopped early. "}
            {sentence}
          </p>
        </div>
      )}
      {report.models.map((model) => (
        <ModelTable key={model.title} model={model} isRunning={isRunning} />
      ))}
      <p class="quiet">
        Parity compares WebGPU’s probabilities with WASM’s on the same rows. A split learns from two thirds of
        the rows and predicts the rest; its time is the median of up to three, without loading and compiling.
      </p>
      {!isRunning && <Copies key={text} copies={{ text, JSON: JSON.stringify(report, null, 2) }} />}
    </Card>
  );
}

const toneOf = (isGood?: boolean | null) => (isGood == null ? undefined : isGood ? "good" : "bad");

function ModelTable({ model, isRunning }: { model: BenchmarkedModel; isRunning: boolean }) {
  const line = (what: string, row: (ParityRow | SpeedRow) & Partial<ParityRow & SpeedRow>) => (
    <tr key={what + row.title}>
      <th scope="row">
        {what} <span class="unbroken">{row.title}</span>
        {row.aim_seconds != null && <small>Aim: {row.aim_seconds} s</small>}
      </th>
      <td class={row.status === "done" ? toneOf(row.passed ?? (row.meets_aim || null)) : "unmeasured"}>
        {isRunning && row.status === "waiting" ? "Waiting…" : row.summary}
        {(row.split_seconds?.length ?? 0) > 1 && <small>{row.split_seconds?.map(duration).join(", ")}</small>}
      </td>
    </tr>
  );
  const once = { Loading: model.load_seconds, "Compiling shaders": model.compile_seconds };
  return (
    <table>
      <caption>{model.title}</caption>
      <tbody>
        {model.parity.map((row) => line("Parity on", row))}
        {model.speed.map((row) => line("A split of", row))}
        {Object.entries(once).map(
          ([what, seconds]) =>
            seconds !== null && (
              <tr key={what}>
                <th scope="row">{what}, once</th>
                <td>{duration(seconds)}</td>
              </tr>
            ),
        )}
      </tbody>
    </table>
  );
}

/** Where the browser keeps its clipboard to itself, the text is shown to be copied by hand. */
function Copies({ copies }: { copies: Record<string, string> }) {
  const [last, setLast] = useState<{ form: string; isRefused: boolean }>();
  async function copy(form: string, content: string) {
    try {
      await navigator.clipboard.writeText(content);
      setLast({ form, isRefused: false });
    } catch {
      setLast({ form, isRefused: true });
    }
  }
  return (
    <>
      <div class="buttons">
        {Object.entries(copies).map(([form, content]) => (
          <button key={form} type="button" onClick={() => copy(form, content)}>
            Copy as {form}
          </button>
        ))}
        <small aria-live="polite">
          {last && (last.isRefused ? "The browser refused. Copy it from below." : `Copied as ${last.form}.`)}
        </small>
      </div>
      {last?.isRefused && <textarea readOnly rows={12} aria-label="The results" value={copies[last.form]} />}
    </>
  );
}
