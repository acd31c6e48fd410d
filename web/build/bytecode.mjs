// Compiles zips of Python source with the Pyodide that will run them: node web/build/bytecode.mjs ZIP

import { readFile, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide();
pyodide.runPython(await readFile("web/build/precompile.py", "utf8"));

/** `optimize` is Python's: 2 leaves out docstrings and assertions. */
export async function precompile(archives, target, optimize = 0) {
  const inside = archives.map((archive) => `/tmp/${basename(archive)}`);
  for (const [index, archive] of archives.entries()) {
    pyodide.FS.writeFile(inside[index], await readFile(archive));
  }
  pyodide.globals.get("precompile")(inside, "/tmp/compiled.zip", optimize);
  await writeFile(target, pyodide.FS.readFile("/tmp/compiled.zip"));
}

const [, script, archive] = process.argv;
if (basename(script) === "bytecode.mjs") await precompile([archive], archive);
