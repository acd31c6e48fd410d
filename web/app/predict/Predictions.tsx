import { useCallback } from "preact/hooks";
import type { Engine } from "../../engine/engine";
import type { PredictReport } from "../../engine/generated";
import { ask } from "../../engine/jobs";
import { Grid } from "../grid/Grid";
import type { LoadCells } from "../grid/useTiles";
import { useExtra } from "../useCall";

const LOOKS = { predicted: "new predicted", new: "new", warning: "new warning", given: "" };

export function Predictions({ engine, report }: { engine: Engine; report: PredictReport }) {
  const columns = useExtra(engine, "predict", "columns", {}, report).result;
  const load = useCallback<LoadCells>(
    (rows, range) =>
      ask(engine, "predict", "cells", { rows, columns: columns?.slice(...range).map(({ at }) => at) ?? [] }),
    [columns],
  );
  if (!columns) return null;
  const { rows } = report.predicted;
  return (
    <Grid
      label="Predicted rows"
      lastNumber={Math.max(rows, report.table.rows ?? 0)}
      rows={rows}
      columns={columns.map((each) => ({
        ...each,
        look: `${LOOKS[each.role]} ${each.is_number ? "number" : ""}`,
      }))}
      load={load}
    />
  );
}
