// Boots Pyodide once, then answers each line of JSON on standard input with one on standard output.
import { createInterface } from "node:readline";
import { loadPyodide } from "pyodide";

const { mounts, env, setup } = JSON.parse(process.argv[2]);
const pyodide = await loadPyodide({ env, stdout: console.error, stderr: console.error });
for (const [inside, outside] of Object.entries(mounts)) {
  pyodide.mountNodeFS(inside, outside);
}
const answer = pyodide.runPython(setup);

for await (const request of createInterface({ input: process.stdin })) {
  process.stdout.write(`${answer(request)}\n`);
}
