/** The table as it was understood, and every way to correct that. */

import { useCallback } from "preact/hooks";
import type { Failure } from "../../engine/engine";
import type { ReadOptions } from "../../engine/generated";
import { count, counted } from "../../views/format";
import type { Bench } from "../bench";
import { Alert, Card, Disclosure, Options } from "../controls";
import { Grid, type GridColumn } from "../grid/Grid";
import type { LoadCells } from "../grid/useTiles";
import { AdviceList } from "../question/AdviceList";
import { CellOptions, FileOptions, retyped, TYPES, TypeOptions } from "./ReadingControls";

interface Props {
  bench: Bench;
  failure?: Failure;
  /** Only these rows are shown. */
  rows?: number[];
  /** Whether a click on a column's name makes it the target. */
  picksTarget: boolean;
  onShowAll(): void;
  onOpenAnother(): void;
}

export function TableCard(props: Props) {
  const { bench, failure, rows } = props;
  const { table, findings } = bench.opened;
  return (
    <Card
      label="The table"
      title={
        <>
          {table.name}{" "}
          <span class="quiet">
            {counted(table.rows, "row")}, {counted(table.columns.length, "column")}
          </span>
        </>
      }
      actions={
        <button type="button" class="small" disabled={bench.busy} onClick={props.onOpenAnother}>
          Open another table
        </button>
      }
    >
      {rows && (
        <p class="buttons" role="status">
          Showing only {counted(rows.length, "row")}.
          <button type="button" class="small" onClick={props.onShowAll}>
            Show all rows
          </button>
        </p>
      )}
      <fieldset disabled={bench.busy}>
        <TableGrid {...props} />
        <Alert failure={failure} />
        <AdviceList findings={findings} remedies={bench.remedies} />
        <HowItWasRead {...bench} />
      </fieldset>
    </Card>
  );
}

function TableGrid({ bench: { engine, opened, asking, reread }, rows, picksTarget }: Props) {
  const { table, options } = opened;
  const load = useCallback<LoadCells>(
    ([start, end], columns) => {
      const wanted = rows?.slice(start, end) ?? Array.from({ length: end - start }, (_, at) => start + at);
      return engine.call("page.cells", { rows: wanted, columns });
    },
    [engine, table, rows],
  );
  const hasBlanks = table.columns.some(({ missing }) => missing > 0);
  const unused = new Set(asking.problem?.excluded.map(({ column }) => column));
  const role = (name: string) =>
    !picksTarget ? "" : name === asking.question?.target ? "chosen" : unused.has(name) ? "unused" : "";
  const columns = table.columns.map(
    ({ name, type, missing, examples }): GridColumn => ({
      name,
      examples,
      look: `${type} ${role(name)}`,
      heading: (
        <>
          <button
            type="button"
            tabIndex={-1}
            title={name}
            disabled={!picksTarget}
            onClick={() => asking.retarget(name)}
          >
            {name}
          </button>
          <select
            tabIndex={-1}
            aria-label={`Type of ${name}`}
            value={type}
            onChange={({ currentTarget }) => reread(retyped(options, name, currentTarget.value))}
          >
            <Options choices={TYPES} />
          </select>
          {hasBlanks && <small>{missing > 0 && `${count(missing)} blank`}</small>}
        </>
      ),
    }),
  );
  return (
    <Grid
      key={rows?.join()}
      label="Cells"
      lastNumber={table.accounting.total}
      rows={rows?.length ?? table.rows}
      columns={columns}
      load={load}
    />
  );
}

function HowItWasRead({ opened: { table, options }, reread }: Bench) {
  const { total, header, used, skipped } = table.accounting;
  // Row numbers and column types belong to one sheet, so they do not carry over to another.
  const change = (next: ReadOptions) => reread(next.sheet === options.sheet ? next : { sheet: next.sheet });
  return (
    <Disclosure
      title="How it was read"
      brief={`of ${counted(total, "row")}: ${count(header)} header, ${count(used)} data, ${count(skipped)} skipped`}
    >
      {table.skipped.length > 0 && (
        <ul class="quiet">
          {table.skipped.map(({ first_row, last_row, reason, text }) => (
            <li key={first_row}>
              {first_row === last_row ? `Row ${first_row}` : `Rows ${first_row} to ${last_row}`}: {reason}
              {text && ` (${text})`}
            </li>
          ))}
        </ul>
      )}
      <FileOptions guesses={table.guesses} options={options} onChange={change} />
      <TypeOptions table={table} options={options} onChange={change} />
      <CellOptions guesses={table.guesses} options={options} onChange={change} />
      <button type="button" disabled={Object.keys(options).length === 0} onClick={() => reread({})}>
        Go back to the guesses
      </button>
    </Disclosure>
  );
}
