/** Python in a PyScript worker, started from files on this origin alone, and watched for its death. */

import { unlessAborted } from "./aborting";
import { asFailure, EngineError, type Failure } from "./failure";
import { siteUrl, vendorUrl } from "./paths";
import { whyUnsupported } from "./support";

/** For whom Python words its messages. */
export type Reader = "page" | "desktop";

interface PyWorker extends Worker {
  sync: {
    handle(method: string, argumentsJson: string, reader: Reader, bytes?: Uint8Array): Promise<string>;
    hold_lifeline(): Promise<string | undefined>;
  };
}

interface PyScript {
  PyWorker(script: string, options: object): Promise<PyWorker>;
  hooks: {
    main: { onWorker: Set<(interpreter: unknown, worker: Worker) => void> };
    worker: { onBeforeRunAsync: Set<unknown> };
  };
}

export class PythonWorker {
  readonly #life = new AbortController();
  readonly #started: Promise<PyWorker>;
  #hasStarted = false;

  constructor(private readonly onDeath: (failure: Failure) => void) {
    this.#started = this.#start();
    this.#started.catch((error) => this.#die(asFailure(error).message));
  }

  ready(): Promise<PyWorker> {
    return unlessAborted(this.#started, this.#life.signal);
  }

  /** A call to a worker that has died would never settle by itself, so the death rejects it. */
  async handle(method: string, argumentsJson: string, reader: Reader, chunk?: Uint8Array): Promise<string> {
    const worker = await this.ready();
    // Python answers its own errors, so a rejection comes from the interpreter itself.
    const reply = worker.sync.handle(method, argumentsJson, reader, chunk).catch((error) => {
      this.#die(asFailure(error).message);
      throw error;
    });
    return unlessAborted(reply, this.#life.signal);
  }

  end(failure: Failure): void {
    this.#life.abort(new EngineError(failure));
  }

  async #start(): Promise<PyWorker> {
    const lack = whyUnsupported();
    if (lack) throw new Error(lack);
    const { PyWorker, hooks }: PyScript = await import(vendorUrl("pyscript/core.js"));
    await customElements.whenDefined("py-script");
    // PyScript revives this hook with Function(), which the content security policy forbids.
    hooks.worker.onBeforeRunAsync.clear();
    this.#life.signal.throwIfAborted();
    hooks.main.onWorker.clear();
    hooks.main.onWorker.add((_, worker) => this.#adopt(worker));
    const worker = await PyWorker(siteUrl("main.py"), {
      version: siteUrl("interpreter.js"),
      async: true,
      config: {
        sync_main_only: true,
        js_modules: { worker: { [siteUrl("bridge.js")]: "bridge" } },
      },
    });
    // A worker that is killed sends no event, but it does let go of its locks.
    const lifeline = await worker.sync.hold_lifeline();
    if (lifeline) navigator.locks.request(lifeline, () => this.#die());
    this.#hasStarted = true;
    return worker;
  }

  #adopt(worker: Worker): void {
    worker.addEventListener("error", (event) => this.#die(event.message));
    if (this.#life.signal.aborted) worker.terminate();
    this.#life.signal.addEventListener("abort", () => worker.terminate());
  }

  #die(cause?: string): void {
    if (this.#life.signal.aborted) return;
    const detail = cause?.trim().split("\n").pop()?.replace(/\.$/, "");
    const message = this.#hasStarted
      ? `The engine stopped${detail ? ` (${detail})` : ""}. The browser may have run out of memory.`
      : `The engine could not start: ${detail ?? "its script could not be loaded"}.`;
    const failure: Failure = { kind: "unavailable", message, restart: true };
    this.end(failure);
    this.onDeath(failure);
  }
}
