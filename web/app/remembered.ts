/** What outlasts a reload: choices and reports, never a table's cells. The keys are a stored format. */

import { useEffect, useRef, useState } from "preact/hooks";
import { reports, settings } from "../engine/storage/shelves";
import type { ReadOptions } from "../engine/types";
import type { Asked } from "./question/types";
import { type AnyReport, reportTitle } from "./results/reports";

export interface TableChoices {
  reading: ReadOptions;
  question?: Asked;
}

const tableKey = (digest: string) => `table:${digest}`;

export const recallChoices = (digest: string) => settings.get<TableChoices>(tableKey(digest));

export async function rememberChoices(digest: string, name: string, choices: TableChoices): Promise<void> {
  if (!choices.question && Object.keys(choices.reading).length === 0) await settings.unset(tableKey(digest));
  else await settings.put(tableKey(digest), choices, `Choices for ${name}`);
}

/** One key for each run, so that a run that is stopped early never replaces a whole one. */
export const newReportKey = (): string => `report:${new Date().toISOString()}`;

export const rememberReport = (key: string, report: AnyReport) =>
  reports.put(key, report, reportTitle(report));

/** State that is stored under `key`, with `defaults` for whatever an earlier version did not store. */
export function useSetting<Value extends object>(key: string, title: string, defaults: Value) {
  const [value, setValue] = useState(defaults);
  const isChanged = useRef(false);
  useEffect(() => {
    settings.get<Value>(key).then((stored) => isChanged.current || setValue({ ...defaults, ...stored }));
  }, [key]);
  function change(part: Partial<Value>) {
    isChanged.current = true;
    setValue({ ...value, ...part });
    settings.put(key, { ...value, ...part }, title);
  }
  return [value, change] as const;
}
