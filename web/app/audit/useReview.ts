/** A reviewer's decisions, stored as a relabel log as they are made. */

import { useEffect, useState } from "preact/hooks";
import { reviews } from "../../engine/storage/shelves";
import type { TableDescription } from "../../engine/types";
import type { Decision, RelabelLog } from "../../views/audit/types";

export type Reviewing = ReturnType<typeof useReview>;

/** `labelled` is the column whose labels are reviewed. Without one, it is the grades. */
export function useReview({ name, rows, digest }: TableDescription, labelled: string | null | undefined) {
  const key = JSON.stringify([digest, labelled ?? null]);
  const [held, hold] = useState({ key: "", entries: [] as Decision[] });
  const logOf = (entries: Decision[]): RelabelLog => ({ format: 1, table: { name, rows, digest }, entries });

  useEffect(() => {
    let isCurrent = true;
    reviews.get<RelabelLog>(key).then((log) => isCurrent && hold({ key, entries: log?.entries ?? [] }));
    return () => {
      isCurrent = false;
    };
  }, [key]);

  function edit(change: (before: Decision[]) => Decision[]) {
    hold((before) => {
      const entries = change(before.entries).toSorted((one, other) => one.row - other.row);
      if (entries.length > 0) reviews.put(key, logOf(entries), `Review of ${name}`);
      else reviews.unset(key);
      return { key, entries };
    });
  }

  const without = (entries: Decision[], row: number) => entries.filter((each) => each.row !== row);
  return {
    key,
    isReady: held.key === key,
    log: logOf(held.key === key ? held.entries : []),
    decide: (decision: Decision) => edit((before) => [...without(before, decision.row), decision]),
    undo: (row: number) => edit((before) => without(before, row)),
    replace: (entries: Decision[]) => edit(() => entries),
  };
}
