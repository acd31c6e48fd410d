/** Start Python in a PyScript worker, from files on this origin alone. */

export interface PythonWorker extends Worker {
  sync: { handle(method: string, argumentsJson: string, bytes?: Uint8Array): Promise<string> };
}

interface PyScript {
  PyWorker(script: string, options: object): Promise<PythonWorker>;
  hooks: { worker: { onBeforeRunAsync: Set<unknown> } };
}

const SITE_PACKAGES = "/lib/python3.14/site-packages/*";

/** Entry scripts sit at the root of the site, wherever that is mounted. */
export const siteUrl = (path: string): string => new URL(path, import.meta.url).href;

export async function startWorker(): Promise<PythonWorker> {
  const { PyWorker, hooks }: PyScript = await import(siteUrl("vendor/pyscript/core.js"));
  await customElements.whenDefined("py-script");
  // PyScript revives this hook with Function(), which the content security policy forbids.
  hooks.worker.onBeforeRunAsync.clear();
  return PyWorker(siteUrl("engine/main.py"), {
    version: siteUrl("vendor/pyodide/pyodide.mjs"),
    async: true,
    config: {
      sync_main_only: true,
      files: {
        [siteUrl("vendor/pyodide/packages.zip")]: SITE_PACKAGES,
        [siteUrl("engine/foldwise.zip")]: SITE_PACKAGES,
      },
      js_modules: { worker: { [siteUrl("engine/bridge.js")]: "bridge" } },
    },
  });
}
