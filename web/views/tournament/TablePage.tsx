import type { PlayedTable, TournamentReport } from "../../engine/generated";
import { axis } from "../charts/drawing";
import { DotsBySplit } from "../charts/Spread";
import { Disclosure } from "../Disclosure";
import { WorthKnowing } from "../Findings";
import { score, splitTitle } from "../format";
import { BASELINES } from "../ranking";
import { Scrolls } from "../Scrolls";
import { Facts } from "../WhatRan";
import { EntrantName, PlacingCells, PlacingHeadings } from "./cells";
import { ErrorAgainstTime } from "./ErrorAgainstTime";
import { Failures } from "./Failures";
import { errorTitle, NONE } from "./wording";

interface Props {
  report: TournamentReport;
  table: PlayedTable;
}

export function TablePage({ report, table }: Props) {
  const scored = table.results.filter(({ errors }) => errors.some((error) => error !== null));
  const weights = report.run.weights[table.task === "regression" ? "regressor" : "classifier"];
  const credit = [table.credit.origin, table.credit.licence].filter(Boolean).join(". Licence: ");
  return (
    <div class="result">
      <div class="result-part">
        <h3>The entrants, by mean rank</h3>
        <p class="quiet">{table.protocol.question}</p>
        <Results report={report} table={table} />
      </div>
      <Failures failures={report.failures.filter((failure) => failure.table === table.name)} />
      {scored.length > 0 && (
        <div class="charts">
          <ErrorAgainstTime
            measure={errorTitle(table)}
            entrants={report.entrants}
            results={table.results.map((each) => ({ ...each, error: each.mean_error }))}
            format={score}
          />
          <DotsBySplit
            title="How much the error varies"
            caption="Each split tests on other rows. The wider the dots scatter, the more an error owes to luck."
            x={axis(`${errorTitle(table)}, lower is better`)}
            splits={table.splits.map((split, _, all) => splitTitle(split, all))}
            models={scored.map(({ entrant, mean_error, errors }) => ({
              model: entrant,
              isBaseline: BASELINES.includes(entrant),
              mean: mean_error,
              splits: errors,
            }))}
            format={score}
          />
        </div>
      )}
      <WorthKnowing findings={table.findings} />
      <div class="what-ran">
        {credit && <p class="quiet">The table is from: {credit}</p>}
        <Disclosure summary="Columns, method and versions">
          <Facts
            report={{
              ...table,
              run: {
                versions: report.run.versions,
                weights_digest: weights?.digest,
                text_model: report.run.text_models?.[table.name],
              },
            }}
          />
        </Disclosure>
      </div>
    </div>
  );
}

function Results({ report, table }: Props) {
  return (
    <>
      <Scrolls label="The errors">
        <table class="numbers standings">
          <thead>
            <tr>
              <th scope="col">Entrant</th>
              <th scope="col">{errorTitle(table)}</th>
              <PlacingHeadings />
            </tr>
          </thead>
          <tbody>
            {table.results.map((each) => (
              <tr key={each.entrant}>
                <EntrantName name={each.entrant} entrants={report.entrants} />
                <td>{each.mean_error === null ? NONE : <strong>{score(each.mean_error)}</strong>}</td>
                <PlacingCells {...each} />
              </tr>
            ))}
          </tbody>
        </table>
      </Scrolls>
      {table.notes.length > 0 && <p class="quiet standings-notes">{table.notes.join(" ")}</p>}
    </>
  );
}
