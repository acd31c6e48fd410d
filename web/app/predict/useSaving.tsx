/** Saving the table with its predictions, and the choices of what is written. */

import { useState } from "preact/hooks";
import type { Engine } from "../../engine/engine";
import { type FillOutputOptions, OPTIONS } from "../../engine/generated";
import { OptionControls } from "../controls";
import { type Export, tableExports } from "../results/files";

/** Workbooks that were cut out of a larger one, and so are not fit to be given back. */
export const extracts = new WeakSet<File>();

/** The buttons, and their ticks. */
export function useSaving(engine: Engine, source: File, format?: string) {
  const isWorkbook = format === "xlsx" && !extracts.has(source);
  const [chosen, setChosen] = useState<FillOutputOptions>({});
  const options = isWorkbook ? chosen : { ...chosen, values_only: extracts.has(source) };
  const stem = `${source.name.replace(/\.[^.]*$/, "")}.predicted`;
  const hasMacros = isWorkbook && /\.xl[st]m$/i.test(source.name) && !options.values_only;
  const [workbook, text] = tableExports(engine, "predict", "Table", stem, { options }, hasMacros);
  const exports: Export[] = [{ ...workbook, primary: true }, text];
  const controls = (
    <div class="exports buttons">
      <OptionControls
        of={OPTIONS.FillOutputOptions}
        names={isWorkbook ? ["into_blanks", "values_only"] : ["into_blanks"]}
        values={options}
        onChange={(part) => setChosen({ ...chosen, ...part })}
      />
    </div>
  );
  return { exports, controls };
}
