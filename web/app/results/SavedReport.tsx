import type { Engine } from "../../engine/engine";
import type { Meanings } from "../../views/shown";
import { Card, FileButton } from "../controls";
import { Exports } from "./Exports";
import { reportExports } from "./files";
import { type AnyReport, reportTitle } from "./reports";
import { Shown } from "./Shown";

interface Props {
  engine: Engine;
  report: AnyReport;
  meanings: Meanings;
  disabled: boolean;
  /** Opens a table with the report's settings. */
  onTable(file: File): void;
}

export function SavedReport({ engine, report, meanings, disabled, onTable }: Props) {
  return (
    <Card
      label="The saved report"
      title={reportTitle(report)}
      actions={
        <fieldset disabled={disabled}>
          <FileButton
            label={`${report.forecast ? "Forecast" : "Fill"} a table with these settings`}
            small
            onFile={onTable}
          />
        </fieldset>
      }
    >
      <Exports exports={reportExports(engine, report)} />
      <Shown report={report} meanings={meanings} />
    </Card>
  );
}
