/** The pages of a leaderboard are one file, and the address's fragment says which is shown. */

import { useEffect, useState } from "preact/hooks";

export const addressOf = (table?: string): string =>
  `#${table === undefined ? "" : new URLSearchParams({ table })}`;

const chosen = () => new URLSearchParams(location.hash.slice(1)).get("table");

export function useChosenTable(): string | null {
  const [table, choose] = useState(chosen);
  useEffect(() => {
    const follow = () => choose(chosen());
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return table;
}
