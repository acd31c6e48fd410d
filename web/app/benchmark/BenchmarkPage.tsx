import { useState } from "preact/hooks";
import type { Engine } from "../../engine/engine";
import type { Adapter } from "../../engine/generated";
import { listModels, listReleases } from "../../engine/weights/catalog";
import { FactList } from "../../views/FactList";
import { size } from "../../views/format";
import { Alert, Card, Checkbox, Working } from "../controls";
import { useCall } from "../useCall";
import { useJob } from "../useJob";
import { ResultsView } from "./ResultsView";

/** `disabled` while the engine has other work, which would spoil the times. */
export function BenchmarkPage({ engine, disabled }: { engine: Engine; disabled: boolean }) {
  const { result: adapter, failure: refusal } = useCall<Required<Adapter>>(engine, "weights.adapter", {});
  // Stop does not wait for the work that the GPU has queued. The results so far are already here.
  const job = useJob<"benchmark">(engine, { stopsAtOnce: true });
  const { active, progress, report: results, failure } = job;
  const [inHalf, setInHalf] = useState(false);
  const hasHalf = adapter?.features.includes("shader-f16") ?? false;
  const start = () =>
    job.start(async (run) => {
      const [catalog, releases] = await Promise.all([listModels(), listReleases()]);
      return run("benchmark", { catalog, releases, precision: inHalf ? "fp16" : "fp32" });
    });
  return (
    <div class="benchmark">
      <Card label="The benchmark" title="Benchmark this GPU" busy={!adapter && !refusal}>
        <p>
          Checks that your GPU gives the same answers as the CPU, and times TabICL on tables that are made up
          here. It takes a few minutes at most, needs no download of weights, and sends nothing anywhere.
        </p>
        <Alert failure={refusal} />
        {adapter && <AdapterFacts adapter={adapter} />}
        {hasHalf && (
          <Checkbox checked={inHalf} disabled={active} onChange={setInHalf}>
            In half precision (fp16)
          </Checkbox>
        )}
        {active ? (
          <Working label="Benchmarking" share={progress?.share ?? 0} onStop={job.stop}>
            {progress?.stage ?? "Starting"}…
          </Working>
        ) : (
          <div class="buttons">
            <button type="button" class="primary" disabled={disabled || !adapter} onClick={start}>
              {results ? "Run it again" : "Run the benchmark"}
            </button>
            {disabled && <small>It can start once your table’s work has ended.</small>}
          </div>
        )}
        <Alert failure={failure} />
      </Card>
      {results && <ResultsView results={results} isRunning={active} />}
    </div>
  );
}

function AdapterFacts({ adapter }: { adapter: Required<Adapter> }) {
  const facts = {
    Adapter: adapter.name,
    "Largest buffer": size(adapter.largest_buffer),
    "Half precision": adapter.features.includes("shader-f16") ? "Yes" : "No",
  };
  return (
    <>
      {adapter.is_software && (
        <div class="notice caution">
          <p>
            This adapter is software that stands in for a GPU. Its answers can be checked, but its speed says
            nothing about a GPU, and is not reported. Foldwise runs your models on the CPU instead.
          </p>
        </div>
      )}
      <FactList facts={facts} />
      <details class="aside">
        <summary>Features ({adapter.features.length})</summary>
        <p class="quiet">{adapter.features.join(", ")}</p>
      </details>
    </>
  );
}
