/** A worker of its own for onnxruntime, watched for its death. `inference.ts` is the other side. */

import { siteUrl } from "../paths";
import type { Answer, Executor, FromWorker, Order, Question, ToWorker } from "./requests";

const DIED = "one of its workers stopped, perhaps for lack of memory";
const UNSTARTED = "its worker could not start. Check the connection, and reload the page";

export class Remote implements Executor {
  readonly #worker: Worker;
  /** The worker answers in the order in which it was asked. */
  readonly #asking: PromiseWithResolvers<Answer>[] = [];
  #end?: Error;

  constructor(threads: number) {
    this.#worker = new Worker(scriptUrl(), { type: "module", name: "inference" });
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.onerror = (event) => {
      // Otherwise the page would take it for an error of Python's worker.
      event.preventDefault();
      this.#stop(event.message ? `one of its workers failed (${event.message})` : UNSTARTED);
    };
    this.#send({ threads });
  }

  order(order: Order): void {
    this.#send({ order }, order.kind === "put" ? [order.floats.data.buffer] : []);
  }

  ask(question: Question): Promise<Answer> {
    if (this.#end) return Promise.reject(this.#end);
    const asked = Promise.withResolvers<Answer>();
    this.#asking.push(asked);
    this.#send({ question });
    return asked.promise;
  }

  /** Ends it in the middle of a graph too, and frees its heap, which nothing else does. */
  async close(): Promise<void> {
    this.#stop("its worker was closed");
  }

  #send(message: ToWorker, transfer: Transferable[] = []): void {
    if (!this.#end) this.#worker.postMessage(message, transfer);
  }

  #receive(message: FromWorker): void {
    if ("lifeline" in message) navigator.locks.request(message.lifeline, () => this.#stop(DIED));
    else if ("answer" in message) this.#asking.shift()?.resolve(message.answer);
    else this.#stop(message.failure);
  }

  #stop(cause: string): void {
    this.#end ??= new Error(cause);
    this.#worker.terminate();
    for (const asked of this.#asking.splice(0)) asked.reject(this.#end);
  }
}

let script: string | undefined;

/** A worker inherits the page's policy only from a blob. An extension forbids those, and its policy covers files. */
function scriptUrl(): string {
  const file = siteUrl("inference.js");
  if (!file.startsWith("http")) return file;
  // In Firefox, a blob's static imports pass by the service worker, and so fail offline.
  const loader = `
    const early = [];
    onmessage = (event) => early.push(event);
    import(${JSON.stringify(file)}).then(
      () => { onmessage = null; for (const event of early) dispatchEvent(event); },
      () => postMessage(${JSON.stringify({ failure: UNSTARTED } satisfies FromWorker)}),
    );`;
  script ??= URL.createObjectURL(new Blob([loader], { type: "text/javascript" }));
  return script;
}
