/** The page's handle on the Python worker. `foldwise.browser.entry` is the other side. */

import { unlessAborted } from "./aborting";
import { PythonWorker, type Reader } from "./boot";
import { EngineError, type Failure } from "./failure";
import type { InspectReport, ReadOptions } from "./generated";
import { Watched } from "./watched";
import { listModels } from "./weights/catalog";

export { asFailure, EngineError, type Failure } from "./failure";
export { listModels };

const CHUNK_BYTES = 2 ** 20;

interface Feeding {
  /** Where the worker keeps the table, if it is not the main one. With null, it keeps none. */
  slot?: string | null;
  onProgress?(share: number): void;
  signal?: AbortSignal;
}

export class Engine {
  /** Why the worker is dead, for as long as it is. */
  readonly failure = new Watched<Failure | undefined>(undefined);
  #worker = this.#newWorker();

  constructor(private readonly reader: Reader = "page") {}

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
    return this.#worker.handle(method, argumentsJson, this.reader, chunk);
  }

  /** `signal` ends the wait at once. The worker still finishes the call, before it takes the next. */
  async call<Result>(
    method: string,
    args: object = {},
    signal?: AbortSignal,
    chunk?: Uint8Array,
  ): Promise<Result> {
    signal?.throwIfAborted();
    const reply = JSON.parse(await unlessAborted(this.exchange(method, JSON.stringify(args), chunk), signal));
    if (reply.error) throw new EngineError(reply.error);
    return reply.result;
  }

  /** A file that turns out to need a library is read again, once the worker has fetched that. */
  async read(file: File, options: ReadOptions, feeding: Feeding = {}): Promise<InspectReport> {
    return this.#stream(file, options, feeding).catch((error) => {
      if (error instanceof EngineError && error.failure.again) return this.#stream(file, options, feeding);
      throw error;
    });
  }

  /** Each chunk waits for the one before it, so only one is ever in flight. */
  async #stream(
    file: File,
    options: ReadOptions,
    { slot = "table", onProgress, signal }: Feeding,
  ): Promise<InspectReport> {
    await this.call("start_reading", { name: file.name, options, slot });
    try {
      for (let start = 0; start < file.size; start += CHUNK_BYTES) {
        onProgress?.(start / file.size / 2);
        const chunk = await chunkOf(file, start);
        signal?.throwIfAborted();
        await this.call("feed", {}, undefined, chunk);
      }
      while (true) {
        signal?.throwIfAborted();
        const { share, table } = await this.call<{ share: number; table?: InspectReport }>("finish_reading", {
          slot,
        });
        if (table) return table;
        onProgress?.((1 + share) / 2);
      }
    } finally {
      await this.call("abandon_reading");
    }
  }
}

/** A File is only a reference, which goes stale when its spreadsheet is saved again. */
async function chunkOf(file: File, start: number): Promise<Uint8Array> {
  try {
    return new Uint8Array(await file.slice(start, start + CHUNK_BYTES).arrayBuffer());
  } catch {
    throw new Error(
      `${file.name} cannot be read. If it was changed or moved since you chose it, choose it again.`,
    );
  }
}
