import { useState } from "preact/hooks";
import type { Engine } from "../../engine/engine";
import { FactList } from "../../views/FactList";
import { size } from "../../views/format";
import { Alert, Card, Checkbox, Working } from "../controls";
import { useCall } from "../useCall";
import { ResultsView } from "./ResultsView";
import type { Adapter } from "./types";
import { useBenchmark } from "./useBenchmark";

/** `disabled` while the engine has other work, which would spoil the times. */
export function BenchmarkPage({ engine, disabled }: { engine: Engine; disabled: boolean }) {
  const { result: adapter, failure: refusal } = useCall<Adapter>(engine, "benchmark.adapter", {});
  const { step, results, failure, start, stop } = useBenchmark(engine);
  const [inHalf, setInHalf] = useState(false);
  const hasHalf = adapter?.features.includes("shader-f16") ?? false;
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
          <Checkbox checked={inHalf} disabled={step !== undefined} onChange={setInHalf}>
            In half precision (fp16)
          </Checkbox>
        )}
        {step ? (
          <Working label="Benchmarking" share={step.share} onStop={stop}>
            {step.doing}…
          </Working>
        ) : (
          <div class="buttons">
            <button
              type="button"
              class="primary"
              disabled={disabled || !adapter}
              onClick={() => start(inHalf ? "fp16" : "fp32")}
            >
              {results ? "Run it again" : "Run the benchmark"}
            </button>
            {disabled && <small>It can start once your table’s work has ended.</small>}
          </div>
        )}
        <Alert failure={failure} />
      </Card>
      {results && <ResultsView results={results} isRunning={step !== undefined} />}
    </div>
  );
}

function AdapterFacts({ adapter }: { adapter: Adapter }) {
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
