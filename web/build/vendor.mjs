// Copies the browser's runtimes into the site: node web/build/vendor.mjs TARGET WHEEL...

import { mkdir, readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { withoutRemoteHosts } from "./addresses.mjs";
import { precompile } from "./bytecode.mjs";
import { copyPyScript } from "./pyscript.mjs";

const PYODIDE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"];
// Few files need these, so each has an archive of its own, which foldwise.browser.entry asks for.
const FETCHED_WHEN_NEEDED = ["chardet", "arro3"];
const ONNXRUNTIME = [
  ...["wasm", "jspi", "webgpu"].map((build) => `ort.${build}.min.mjs`),
  ...["", ".jspi", ".asyncify"].flatMap((build) =>
    ["mjs", "wasm"].map((ending) => `ort-wasm-simd-threaded${build}.${ending}`),
  ),
];

// Many hosts give .mjs files a type that browsers refuse to run, so each becomes .js, in the others' text too.
async function copyFiles(names, from, to, edit = (code) => code) {
  const modules = names.filter((name) => name.endsWith(".mjs"));
  const renamed = (text) =>
    modules.reduce((so, name) => so.replaceAll(name, name.replace(/mjs$/, "js")), text);
  await mkdir(to, { recursive: true });
  for (const name of names) {
    const content = await readFile(join(from, name));
    await writeFile(join(to, renamed(name)), modules.includes(name) ? edit(renamed(`${content}`)) : content);
  }
}

const [target, ...wheels] = process.argv.slice(2);
await copyPyScript(join(target, "pyscript"));
await copyFiles(ONNXRUNTIME, "node_modules/onnxruntime-web/dist", join(target, "onnxruntime"));
await copyFiles(PYODIDE, "node_modules/pyodide", join(target, "pyodide"), withoutRemoteHosts);

await precompile(["node_modules/pyodide/python_stdlib.zip"], join(target, "pyodide/python_stdlib.zip"), 2);
const archiveOf = (wheel) =>
  FETCHED_WHEN_NEEDED.find((name) => basename(wheel).startsWith(name)) ?? "packages";
for (const name of new Set(wheels.map(archiveOf))) {
  const own = wheels.filter((wheel) => archiveOf(wheel) === name);
  await precompile(own, join(target, `pyodide/${name}.zip`), 2);
}
