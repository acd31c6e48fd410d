/** The benchmark has an address of its own, so that it can be sent to someone who has a GPU. */

import { useEffect, useState } from "preact/hooks";

export const BENCHMARK_LINK = "#benchmark";

const isThere = () => location.hash === BENCHMARK_LINK;

export function useBenchmarkAddress() {
  const [isOpen, setOpen] = useState(isThere);
  useEffect(() => {
    const follow = () => setOpen(isThere());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  function leave() {
    if (isThere()) history.replaceState(null, "", location.pathname + location.search);
    setOpen(false);
  }
  return { isOpen, leave };
}
