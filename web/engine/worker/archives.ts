/** The archives of Python files, and how they get onto Pyodide's disk. */

import type { PyodideInterface } from "pyodide";
import { fetchBytes, vendorUrl } from "../paths";

type Files = Map<string, Uint8Array<ArrayBuffer>>;

export const LIBRARY = "/lib/python3.14";
export const PACKAGES = `${LIBRARY}/site-packages`;
const FILE_SIGNATURE = 0x04034b50;
const HEADER_BYTES = 30;

/** Adds a library that few files need, and that the engine therefore starts without. */
export async function addLibrary(pyodide: PyodideInterface, name: string): Promise<void> {
  write(pyodide.FS, PACKAGES, await unpack(vendorUrl(`pyodide/${name}.zip`)));
}

/** web/build/precompile.py makes each archive of one deflated file, which is a zip without compression. */
export async function unpack(url: string): Promise<Files> {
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

export function write(disk: PyodideInterface["FS"], folder: string, files: Files): void {
  const folders = new Set([...files.keys()].map((name) => name.slice(0, name.lastIndexOf("/") + 1)));
  for (const name of folders) disk.mkdirTree(`${folder}/${name}`);
  for (const [name, content] of files) disk.createDataFile(folder, name, content, true, true, true);
}
