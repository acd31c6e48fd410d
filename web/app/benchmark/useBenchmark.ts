/** A run of the benchmark, which ends when its page is left. */

import { useEffect, useRef, useState } from "preact/hooks";
import { asFailure, type Engine, type Failure, listModels } from "../../engine/engine";
import { listReleases } from "../../engine/weights/catalog";
import type { Results, Step } from "./types";

export function useBenchmark(engine: Engine) {
  const [step, setStep] = useState<Step>();
  const [results, setResults] = useState<Results>();
  const [failure, setFailure] = useState<Failure>();
  const stopping = useRef<AbortController>(undefined);
  useEffect(() => () => stopping.current?.abort(), []);

  async function start(precision: string) {
    stopping.current = new AbortController();
    const { signal } = stopping.current;
    setFailure(undefined);
    setStep({ doing: "Starting", share: 0 });
    try {
      const [catalog, releases] = await Promise.all([listModels(), listReleases()]);
      setResults(await engine.call<Results>("benchmark.start", { catalog, releases, precision }));
      while (true) {
        const news = await engine.call<(Step & Results) | null>("benchmark.advance", {}, signal);
        if (!news) break;
        setResults(news);
        setStep(news);
      }
      setResults(await engine.call<Results>("benchmark.finish"));
    } catch (error) {
      // Stop does not wait for the work that the GPU has queued. The results so far are already here.
      if (signal.aborted) engine.call("benchmark.finish").catch(() => {});
      else setFailure(asFailure(error));
    } finally {
      setStep(undefined);
    }
  }

  return { step, results, failure, start, stop: () => stopping.current?.abort() };
}
