/** The engine without a user interface, for `foldwise.desktop.chrome` to drive. */

import { asFailure, Engine, listModels } from "./engine";
import type { ReadOptions } from "./generated";
import { listReleases } from "./weights/catalog";
import { findEncoder } from "./weights/encoder";

const engine = new Engine("desktop");

async function readChosenFile(options: ReadOptions, slot?: string): Promise<string> {
  const file = document.querySelector("input")?.files?.[0];
  if (!file) throw new Error("No file has been chosen.");
  return engine.read(file, options, { slot }).then(
    (result) => JSON.stringify({ result }),
    (error) => JSON.stringify({ error: asFailure(error) }),
  );
}

Object.assign(globalThis, {
  foldwise: { exchange: engine.exchange.bind(engine), findEncoder, listModels, listReleases, readChosenFile },
});
