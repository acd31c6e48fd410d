/**
 * What PyScript loads in place of Pyodide: Pyodide, with our Python files already in place. They download beside the
 * interpreter, and the browser unpacks them several times as fast as Python would.
 */

import type { PyodideConfig, PyodideInterface } from "pyodide";
import { fetched, siteUrl, vendorUrl } from "../paths";
import { LIBRARY, PACKAGES, unpack, write } from "./archives";

const ARCHIVES = [
  { url: vendorUrl("pyodide/python_stdlib.zip"), folder: LIBRARY },
  { url: vendorUrl("pyodide/packages.zip"), folder: PACKAGES },
  { url: siteUrl("foldwise.zip"), folder: PACKAGES },
];
const WASM_TYPE = "application/wasm";

export async function loadPyodide(options: PyodideConfig): Promise<PyodideInterface> {
  const unpacked = Promise.all(
    ARCHIVES.map(async ({ url, folder }) => ({ folder, files: await unpack(url) })),
  );
  // Pyodide insists on a zip of its library, but does not mind an empty file.
  const stdLibURL = URL.createObjectURL(new Blob());
  const load = (pyodide: typeof import("pyodide")) =>
    pyodide.loadPyodide({
      ...options,
      indexURL: vendorUrl("pyodide/"),
      stdLibURL,
      // The libraries are compiled without their docstrings, and numpy must know that.
      env: { PYTHONPATH: LIBRARY, PYTHONOPTIMIZE: "2" },
      async fsInit(disk) {
        // If a download fails, Python must not start and fail less clearly.
        for (const { folder, files } of await unpacked.catch(() => new Promise<never>(() => {}))) {
          write(disk, folder, files);
        }
      },
    });
  const [, , pyodide] = await Promise.all([
    unpacked,
    watchCompilation(),
    import(vendorUrl("pyodide/pyodide.js")).then(load),
  ]);
  URL.revokeObjectURL(stdLibURL);
  return pyodide;
}

/**
 * Settles once Pyodide's .wasm is running. Left to itself, Pyodide logs a line and waits for ever if that file is
 * missing or damaged, or if the host gives it another type.
 */
function watchCompilation(): Promise<unknown> {
  const { instantiateStreaming } = WebAssembly;
  const instantiate: typeof instantiateStreaming = async (source, imports) => {
    const file = await fetched(vendorUrl("pyodide/pyodide.asm.wasm"), Promise.resolve(source));
    // The browser keeps compiled code only for a response that comes straight from the host.
    const isTyped = file.headers.get("Content-Type") === WASM_TYPE;
    const typed = isTyped ? file : new Response(file.body, { headers: { "Content-Type": WASM_TYPE } });
    return instantiateStreaming(typed, imports).catch((error) => {
      throw new Error(`pyodide.asm.wasm is damaged or was blocked (${error.name}). Reload the page`);
    });
  };
  return new Promise((resolve) => {
    WebAssembly.instantiateStreaming = (source, imports) => {
      WebAssembly.instantiateStreaming = instantiateStreaming;
      const running = instantiate(source, imports);
      resolve(running);
      return running;
    };
  });
}
