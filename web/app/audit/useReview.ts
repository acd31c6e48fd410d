/** A reviewer's decisions, stored as a relabel log as they are made, and shared by the tabs. */

import { useEffect, useState } from "preact/hooks";
import type { Decision, InspectReport, RelabelLog } from "../../engine/generated";
import { type Merge, mergeFields } from "../../engine/storage/merging";
import { reviews } from "../../engine/storage/shelves";

export type Reviewing = ReturnType<typeof useReview>;

/** `labelled` is the column whose labels are reviewed. Without one, it is the grades. */
export function useReview(
  { name, rows, digest, tidied }: InspectReport,
  labelled: string | null | undefined,
) {
  const key = JSON.stringify([digest, labelled ?? null]);
  const [held, hold] = useState({ key: "", entries: [] as Decision[] });
  const logOf = (entries: Decision[]): RelabelLog => ({
    format: 1,
    table: { name, rows, digest, tidied },
    entries,
  });
  const toStore = (entries: Decision[]) => (entries.length > 0 ? logOf(entries) : undefined);
  const shown = held.key === key ? held.entries : [];

  useEffect(
    () => reviews.follow<RelabelLog>(key, (log) => hold({ key, entries: log?.entries ?? [] })),
    [key],
  );

  const merge: Merge<RelabelLog> = (before, after, stored) =>
    stored ? toStore(mergeRows(before?.entries, after?.entries, stored.entries)) : after;

  function edit(change: (before: Decision[]) => Decision[]) {
    hold((before) => {
      const entries = change(before.entries).toSorted((one, other) => one.row - other.row);
      reviews.amend(key, toStore(before.entries), toStore(entries), `Review of ${name}`, merge);
      return { key, entries };
    });
  }

  const without = (entries: Decision[], row: number) => entries.filter((each) => each.row !== row);
  return {
    key,
    isReady: held.key === key,
    log: logOf(shown),
    decide: (decision: Decision) => edit((before) => [...without(before, decision.row), decision]),
    undo: (row: number) => edit((before) => without(before, row)),
    /** In place of those that were shown. Any that another tab has made since then stay. */
    replace: (entries: Decision[]) => edit((now) => mergeRows(shown, now, entries)),
  };
}

function mergeRows(before: Decision[] = [], after: Decision[] = [], stored: Decision[] = []): Decision[] {
  const byRow = (entries: Decision[]) => Object.fromEntries(entries.map((each) => [each.row, each]));
  const [known, mine, theirs] = [byRow(before), byRow(after), byRow(stored)];
  const rows = Object.keys({ ...theirs, ...mine });
  return rows.flatMap((row) => mergeFields(known[row], mine[row], theirs[row]) ?? []);
}
