// PyScript starts its worker from a blob: URL, which an extension's content security policy forbids.
// This copies PyScript and gives that worker a file of its own too. It also leaves out PyScript's Python
// package, which nothing here imports, and which would be written out and compiled at every start.

import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { withoutRemoteHosts } from "./addresses.mjs";

const SOURCE = "node_modules/@pyscript/core/dist";
const BLOB_WORKER =
  /URL\.createObjectURL\(new Blob\(\["\/\*@\*\/"\+('(?:[^'\\]|\\.)*')\.replace\(\w+,\w+\)\],\{type:"text\/javascript"\}\)\)/;
const PYTHON_PACKAGE = /(push\("import pyscript as _pyscript"\).{0,200}?const \w+=)\w+\.join\("\\n"\)/;

// A site keeps the blob, which inherits the page's policy. A worker that starts from a file takes its policy from
// that file's headers, which a static host may not send. An extension's policy covers all its files anyway.
const blobOrFile = (blob) =>
  `(location.protocol.startsWith("http")?${blob}:new URL("worker.js",import.meta.url).href)`;

export async function copyPyScript(target) {
  await mkdir(target, { recursive: true });
  for (const name of (await readdir(SOURCE)).filter((file) => file.endsWith(".js"))) {
    let code = withoutRemoteHosts(await readFile(join(SOURCE, name), "utf8"));
    if (name.startsWith("core-")) {
      const [call, workerLiteral] = code.match(BLOB_WORKER) ?? [];
      if (!call) throw new Error(`PyScript's ${name} no longer starts its worker as expected.`);
      await writeFile(join(target, "worker.js"), runInNewContext(workerLiteral));
      code = code.replace(call, () => blobOrFile(call));
      if (!PYTHON_PACKAGE.test(code))
        throw new Error(`PyScript's ${name} no longer holds its package as expected.`);
      code = code.replace(PYTHON_PACKAGE, '$1""');
    }
    await writeFile(join(target, name), code);
  }
}
