/**
 * What PyScript loads in place of Pyodide: Pyodide, with our Python files already in place. They download beside the
 * interpreter, and the browser unpacks them several times as fast as Python would.
 */

import type { PyodideConfig, PyodideInterface } from "pyodide";
import { fetchBytes, fetched, siteUrl, vendorUrl } from "../paths";

type Files = Map<string, Uint8Array<ArrayBuffer>>;

const LIBRARY = "/lib/python3.14";
const ARCHIVES = [
  { url: vendorUrl("pyodide/python_stdlib.zip"), folder: LIBRARY },
  { url: vendorUrl("pyodide/packages.zip"), folder: `${LIBRARY}/site-packages` },
  { url: siteUrl("foldwise.zip"), folder: `${LIBRARY}/site-packages` },
];
const WASM_TYPE = "application/wasm";
const FILE_SIGNATURE = 0x04034b50;
const HEADER_BYTES = 30;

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

/** web/build/precompile.py makes each archive of one deflated file, which is a zip without compression. */
async function unpack(url: string): Promise<Files> {
  const outer = await fetchBytes(url);
  try {
    const inflating = new Blob([...filesOf(outer).values()])
      .stream()
      .pipeThrough(new DecompressionStream("deflate-raw"));
    return filesOf(new Uint8Array(await new Response(inflating).arrayBuffer()));
  } catch {
    throw new Error(`${url.split("/").pop()} is damaged. Reload the page`);
  }
}

function filesOf(zip: Uint8Array<ArrayBuffer>): Files {
  const [view, text, files] = [new DataView(zip.buffer), new TextDecoder(), new Map()];
  for (let at = 0; view.getUint32(at, true) === FILE_SIGNATURE; ) {
    const nameEnd = at + HEADER_BYTES + view.getUint16(at + 26, true);
    const start = nameEnd + view.getUint16(at + 28, true);
    const end = start + view.getUint32(at + 18, true);
    files.set(text.decode(zip.subarray(at + HEADER_BYTES, nameEnd)), zip.subarray(start, end));
    at = end;
  }
  return files;
}

function write(disk: PyodideInterface["FS"], folder: string, files: Files): void {
  const folders = new Set([...files.keys()].map((name) => name.slice(0, name.lastIndexOf("/") + 1)));
  for (const name of folders) disk.mkdirTree(`${folder}/${name}`);
  for (const [name, content] of files) disk.createDataFile(folder, name, content, true, true, true);
}
