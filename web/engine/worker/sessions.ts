/** One model's graphs on onnxruntime-web in this worker, and the tensors that pass between them. */

import type { InferenceSession, Tensor } from "onnxruntime-web";
import { unlessAborted } from "../aborting";
import { vendorUrl } from "../paths";
import { fetchModelFile } from "../weights/integrity";
import type { Answer, Description, Executor, Order, Question } from "./requests";

type Ort = typeof import("onnxruntime-web");

export async function importOrt(build: "wasm" | "jspi" | "webgpu", threads = 1): Promise<Ort> {
  const ort: Ort = await import(vendorUrl(`onnxruntime/ort.${build}.min.js`));
  ort.env.wasm.numThreads = threads;
  ort.env.logLevel = "error";
  return ort;
}

interface Place {
  /** Given for WebGPU. It aborts when the GPU fails. */
  gpuHealth?: AbortSignal;
  heapBytes?(): number;
}

export class Sessions implements Executor {
  readonly #sessions = new Map<string, InferenceSession>();
  readonly #tensors = new Map<number, Tensor>();
  /** Gives onnxruntime once all that was ordered is done. After a failure it stays rejected. */
  #turn: Promise<Ort>;

  constructor(
    ort: Promise<Ort>,
    private readonly place: Place,
  ) {
    this.#turn = ort;
  }

  order(order: Order): void {
    this.#inTurn((ort) => this.#obey(ort, order)).catch(() => {});
  }

  ask(question: Question): Promise<Answer> {
    return this.#inTurn<Answer>(async (ort) => {
      if (question.kind === "describe") return this.#describe(ort);
      const tensor = this.#tensor(question.tensor);
      return { data: (await tensor.getData(true)) as Float32Array, shape: [...tensor.dims] };
    });
  }

  async close(): Promise<void> {
    await this.#turn.catch(() => {});
    const sessions = [...this.#sessions.values()];
    this.#sessions.clear();
    if (this.place.gpuHealth?.aborted) return this.#tensors.clear();
    this.#release([...this.#tensors.keys()]);
    for (const session of sessions) await session.release();
  }

  /** On a GPU that has failed, onnxruntime may answer with wrong numbers, or never, so it is left alone. */
  #inTurn<Result>(work: (ort: Ort) => Promise<Result>): Promise<Result> {
    const [before, health] = [this.#turn, this.place.gpuHealth];
    const result = before.then((ort) => {
      health?.throwIfAborted();
      return unlessAborted(work(ort), health);
    });
    this.#turn = result.then(() => before);
    this.#turn.catch(() => {});
    return result;
  }

  async #obey(ort: Ort, order: Order): Promise<void> {
    switch (order.kind) {
      case "load":
        return this.#load(ort, order.graphs, order.weights);
      case "put":
        this.#tensors.set(order.tensor, new ort.Tensor("float32", order.floats.data, order.floats.shape));
        return;
      case "run":
        return this.#run(order.graph, order.inputs, order.outputs);
      case "release":
        return this.#release(order.tensors);
    }
  }

  async #load(ort: Ort, graphs: Record<string, string>, weights: Record<string, string>): Promise<void> {
    const fetchAll = (urls: Record<string, string>) =>
      Promise.all(
        Object.entries(urls).map(async ([name, url]) => ({ name, data: await fetchModelFile(url) })),
      );
    const [models, files] = await Promise.all([fetchAll(graphs), fetchAll(weights)]);
    const options: InferenceSession.SessionOptions = {
      executionProviders: [this.place.gpuHealth ? "webgpu" : "wasm"],
      preferredOutputLocation: this.place.gpuHealth ? "gpu-buffer" : "cpu",
      externalData: files.map(({ name, data }) => ({ path: name, data })),
      logSeverityLevel: 3,
      // onnxruntime would destroy the GPU's device with its last session, and it takes no second one.
      extra: { "ep.webgpuexecutionprovider.preserveDevice": "1" },
    };
    for (const { name, data } of models) {
      this.#sessions.set(name, await ort.InferenceSession.create(data, options));
    }
    for (const { data } of files) free(data);
  }

  async #run(graph: string, inputs: Record<string, number>, outputs: Record<string, number>): Promise<void> {
    const session = this.#sessions.get(graph);
    if (!session) throw new Error(`the graph ${graph} is not loaded`);
    const feeds = Object.entries(inputs).map(([name, number]) => [name, this.#tensor(number)]);
    const made = await session.run(Object.fromEntries(feeds));
    for (const [name, number] of Object.entries(outputs)) this.#tensors.set(number, made[name] as Tensor);
  }

  #release(numbers: number[]): void {
    for (const number of numbers) {
      const tensor = this.#tensors.get(number);
      this.#tensors.delete(number);
      if (tensor?.location === "cpu") free(tensor.data as Float32Array);
      tensor?.dispose();
    }
  }

  #tensor(number: number): Tensor {
    const tensor = this.#tensors.get(number);
    if (!tensor) throw new Error(`there is no tensor ${number}`);
    return tensor;
  }

  #describe(ort: Ort): Description {
    return {
      version: ort.env.versions.web ?? "",
      threads: ort.env.wasm.numThreads ?? 1,
      outputs: Object.fromEntries([...this.#sessions].map(([name, session]) => [name, session.outputNames])),
      tensors: this.#tensors.size,
      heap_bytes: this.place.heapBytes?.() ?? 0,
    };
  }
}

/** At once: a worker that computes makes little garbage, so the collector would leave large arrays for long. */
function free(array: ArrayBufferView): void {
  (array.buffer as ArrayBuffer).transfer?.(0);
}
