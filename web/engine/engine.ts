/** The page's handle on the Python worker. `foldwise.browser.workspace` has the methods. */

import { unlessAborted } from "./aborting";
import { PythonWorker } from "./boot";
import { EngineError, type Failure } from "./failure";
import type { ReadOptions, TableDescription } from "./types";
import { Watched } from "./watched";
import { listModels } from "./weights/catalog";

export { asFailure, EngineError, type Failure } from "./failure";
export { listModels };

const CHUNK_BYTES = 2 ** 20;

export class Engine {
  /** Why the worker is dead, for as long as it is. */
  readonly failure = new Watched<Failure | undefined>(undefined);
  #worker = this.#newWorker();

  /** Replaces the worker, and with it everything that it held: tables must be read again. */
  async restart(): Promise<void> {
    this.#worker.end({ kind: "stopped", message: "The engine was restarted." });
    this.#worker = this.#newWorker();
    this.failure.set(undefined);
    await this.ready();
  }

  async ready(): Promise<void> {
    await this.#worker.ready();
  }

  #newWorker(): PythonWorker {
    return new PythonWorker((failure) => this.failure.set(failure));
  }

  /** One call, as JSON text both ways. */
  exchange(method: string, argumentsJson: string, chunk?: Uint8Array): Promise<string> {
    return this.#worker.handle(method, argumentsJson, chunk);
  }

  /** `signal` ends the wait at once. The worker still finishes the call, before it takes the next. */
  async call<Result>(
    method: string,
    args: object = {},
    chunk?: Uint8Array,
    signal?: AbortSignal,
  ): Promise<Result> {
    signal?.throwIfAborted();
    const reply = JSON.parse(await unlessAborted(this.exchange(method, JSON.stringify(args), chunk), signal));
    if (reply.error) throw new EngineError(reply.error);
    return reply.result;
  }

  /** Streams a file in. Each chunk waits for the one before it, so only one is ever in flight. */
  async read(
    file: File,
    options: ReadOptions,
    onProgress: (share: number) => void = () => {},
    signal?: AbortSignal,
    slot = "table",
  ): Promise<TableDescription> {
    await this.call("start_reading", { name: file.name, options });
    try {
      for (let start = 0; start < file.size; start += CHUNK_BYTES) {
        signal?.throwIfAborted();
        onProgress(start / file.size / 2);
        await this.call(
          "feed",
          {},
          new Uint8Array(await file.slice(start, start + CHUNK_BYTES).arrayBuffer()),
        );
      }
      while (true) {
        signal?.throwIfAborted();
        const { share, table } = await this.call<{ share: number; table?: TableDescription }>(
          "finish_reading",
          { slot },
        );
        if (table) return table;
        onProgress((1 + share) / 2);
      }
    } finally {
      await this.call("abandon_reading");
    }
  }
}
