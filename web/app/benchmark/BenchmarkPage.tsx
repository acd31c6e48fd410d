import { useEffect, useState } from "preact/hooks";
import { asFailure, type Engine, type Failure } from "../../engine/engine";
import { Alert, Card, Checkbox, Working } from "../controls";
import { size } from "../platform/sizes";
import { useWatched } from "../platform/useWatched";
import { ResultsView } from "./ResultsView";
import type { Adapter } from "./types";
import { useBenchmark } from "./useBenchmark";

/** `disabled` while the engine has other work, which would spoil the times. */
export function BenchmarkPage({ engine, disabled }: { engine: Engine; disabled: boolean }) {
  const { adapter, refusal } = useAdapter(engine);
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

function useAdapter(engine: Engine) {
  const [found, setFound] = useState<{ adapter?: Adapter; refusal?: Failure }>({});
  const isDead = useWatched(engine.failure) !== undefined;
  useEffect(() => {
    if (isDead) return;
    engine.call<Adapter>("benchmark.adapter").then(
      (adapter) => setFound({ adapter }),
      (error) => setFound({ refusal: asFailure(error) }),
    );
  }, [engine, isDead]);
  return found;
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
      <dl class="facts">
        {Object.entries(facts).map(([name, fact]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{fact}</dd>
          </div>
        ))}
      </dl>
      <details class="aside">
        <summary>Features ({adapter.features.length})</summary>
        <p class="quiet">{adapter.features.join(", ")}</p>
      </details>
    </>
  );
}
