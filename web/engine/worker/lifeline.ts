/** How whoever started a worker learns that it has died. */

interface Pyodide {
  _api: { on_fatal?(error: unknown): void };
}

export function holdLifeline(pyodide: Pyodide): Promise<string | undefined> {
  // After a fatal error the worker lives on, but Python never answers again.
  pyodide._api.on_fatal = (error) => reportError(error);
  return holdLock();
}

/** Takes a lock for the worker's life, and gives its name. Pages that are not on HTTPS have no locks. */
export function holdLock(): Promise<string | undefined> {
  if (!navigator.locks) return Promise.resolve(undefined);
  const name = `foldwise worker ${crypto.randomUUID()}`;
  return new Promise((held) => {
    navigator.locks.request(name, () => {
      held(name);
      return new Promise(() => {});
    });
  });
}
