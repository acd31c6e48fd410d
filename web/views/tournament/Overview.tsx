import { useState } from "preact/hooks";
import type { Board, PlayedTable, TournamentReport } from "../../engine/generated";
import { Choice } from "../Choice";
import { counted, score } from "../format";
import { Scrolls } from "../Scrolls";
import { Name } from "./cells";
import { Failures } from "./Failures";
import { addressOf } from "./route";
import { Standings } from "./Standings";
import { errorTitle, NONE, traitTitle } from "./wording";

const ALL = "All";

export function Overview({ report }: { report: TournamentReport }) {
  const { overall, entrants, failures } = report;
  const [trait, choose] = useState(ALL);
  const groups = [report.by_regime, report.by_task].filter((boards) => Object.keys(boards).length > 1);
  const boards: Record<string, Board> = Object.assign({ [ALL]: overall }, ...groups);
  return (
    <div class="result">
      <div class={failures.length ? "verdict caution" : "verdict"}>
        <p class="verdict-sentence">{report.verdict}</p>
        <p>
          Every table weighs the same.
          {failures.length > 0 && ` See ${counted(failures.length, "failure")} below.`}
        </p>
      </div>
      {overall.standings.length > 0 && (
        <div class="result-part">
          <div class="result-heading">
            <h3>The entrants, best first</h3>
            <Choice
              label="Tables"
              value={trait}
              choices={Object.keys(boards)}
              titleOf={(each) => `${traitTitle(each)} (${boards[each]?.tables.length})`}
              onChange={choose}
            />
          </div>
          <Standings board={boards[trait] ?? overall} entrants={entrants} />
        </div>
      )}
      <Failures failures={failures} />
      <Tables report={report} />
      <p class="what-ran quiet">{whatRan(report)}</p>
    </div>
  );
}

function Tables({ report: { tables, overall } }: { report: TournamentReport }) {
  const names = overall.standings.map(({ entrant }) => entrant);
  return (
    <div class="result-part">
      <h3>The tables</h3>
      <p class="quiet">Mean errors, with the least in bold. Each table has a page of its own.</p>
      <Scrolls label="Mean errors by table">
        <table class="numbers standings">
          <thead>
            <tr>
              {["Table", ...names].map((name, at) => (
                <th scope="col" key={at}>
                  <Name text={name} />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {tables.map((table) => (
              <TableRow key={table.name} table={table} names={names} />
            ))}
          </tbody>
        </table>
      </Scrolls>
    </div>
  );
}

function TableRow({ table, names }: { table: PlayedTable; names: string[] }) {
  const errors = names.map((name) => table.results.find(({ entrant }) => entrant === name)?.mean_error);
  const least = Math.min(...errors.filter((error) => error != null));
  return (
    <tr>
      <th scope="row">
        <a href={addressOf(table.name)}>{table.name}</a>
        <small>
          {errorTitle(table)} · {traitTitle(table.protocol.regime).toLowerCase()}
        </small>
      </th>
      {errors.map((error, at) => (
        <td key={at}>
          {error === least ? <strong>{score(error)}</strong> : error == null ? NONE : score(error)}
        </td>
      ))}
    </tr>
  );
}

function whatRan({ run, settings }: TournamentReport): string {
  const weights = [...new Set(Object.values(run.weights).map(({ name }) => name))].join(" and ");
  const place = run.pool === "dask" ? "a Dask cluster" : "one machine";
  return [
    weights && `TabICL ran with ${weights} weights and ${counted(settings.ensemble, "member")}, on the CPU.`,
    weights === "compact" && "Compact is the weaker fallback for the official weights.",
    settings.repeats && `Each table was played on at most ${counted(settings.repeats, "repeat")}.`,
    run.computed > 0 &&
      `${counted(run.computed, "result")} came from ${place}, with ${counted(run.threads, "thread")} for each.`,
    run.reused > 0 &&
      `${counted(run.reused, "result")} came from earlier runs, with the times that they took then.`,
  ]
    .filter(Boolean)
    .join(" ");
}
