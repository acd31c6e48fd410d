/** Another table, whose rows are the ones to predict. */

import { useState } from "preact/hooks";
import { asFailure, type Engine, type Failure } from "../../engine/engine";
import type { InspectReport, ReadOptions } from "../../engine/generated";
import type { OpenTable } from "../open/useTable";

export const SLOT = "rows";

interface Chosen {
  file: File;
  options: ReadOptions;
  table?: InspectReport;
  failure?: Failure;
  readWith?: OpenTable;
}

export type SecondTable = ReturnType<typeof useSecondTable>;

export function useSecondTable(engine: Engine, opened: OpenTable) {
  const [chosen, setChosen] = useState<Chosen>();

  async function read(file: File, options: ReadOptions) {
    setChosen({ file, options });
    try {
      const table = await engine.read(file, options, { slot: SLOT });
      setChosen({ file, options, table, readWith: opened });
    } catch (error) {
      setChosen({ file, options, failure: asFailure(error) });
    }
  }

  /** Where the worker holds it. A restart, after which the main table was read again, will have lost it. */
  async function slot(): Promise<string> {
    if (!chosen?.table) throw new Error("Choose the table whose rows you want predicted.");
    if (chosen.readWith !== opened) await read(chosen.file, chosen.options);
    return SLOT;
  }

  return { chosen, isReading: chosen !== undefined && !chosen.table && !chosen.failure, read, slot };
}
