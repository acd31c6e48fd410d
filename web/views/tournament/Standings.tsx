import type { Board, Entrant, Standing } from "../../engine/generated";
import { Whisker } from "../Meter";
import { BASELINES } from "../ranking";
import { Scrolls } from "../Scrolls";
import { EntrantName, PlacingCells, PlacingHeadings } from "./cells";
import { ErrorAgainstTime } from "./ErrorAgainstTime";
import { NONE, share } from "./wording";

/** A baseline's interval can run on for thousands of points, which would squeeze all others. */
const FURTHEST = 400;
const near = (end: number, elo: number) => Math.min(Math.max(end, elo - FURTHEST), elo + FURTHEST);

export function Standings({ board, entrants }: { board: Board; entrants: Entrant[] }) {
  const ends = board.standings.flatMap(({ elo, elo_interval, separated }) =>
    separated || elo === null ? [] : [elo, ...(elo_interval ?? []).map((end) => near(end, elo))],
  );
  const [least, most] = [Math.min(...ends), Math.max(...ends)];
  const place = (elo: number) => (most > least ? (elo - least) / (most - least) : 0.5);
  return (
    <>
      <Scrolls label="The standings">
        <table class="numbers standings">
          <thead>
            <tr>
              <th scope="col">Entrant</th>
              <th scope="col">Elo</th>
              <td class="standings-picture" />
              <PlacingHeadings />
            </tr>
          </thead>
          <tbody>
            {board.standings.map((each) => (
              <tr key={each.entrant}>
                <EntrantName name={each.entrant} entrants={entrants} />
                <Elo standing={each} isAnchor={each.entrant === board.anchor} />
                <td class="standings-picture">
                  {each.elo !== null && !each.separated && (
                    <Whisker
                      value={place(each.elo)}
                      range={each.elo_interval?.map(place)}
                      muted={BASELINES.includes(each.entrant)}
                    />
                  )}
                </td>
                <PlacingCells {...each} />
              </tr>
            ))}
          </tbody>
        </table>
      </Scrolls>
      <p class="quiet standings-notes">
        Two entrants battle on every split, and the lower error wins. 400 points of Elo are odds of 10 to 1,
        and the range is a 95% interval against the anchor. Improvability is the share of its error that an
        entrant would shed by being the best on every split.
      </p>
      {board.notes.length > 0 && <p class="quiet standings-notes">{board.notes.join(" ")}</p>}
      <ErrorAgainstTime
        measure="Improvability"
        entrants={entrants}
        // The time of one that forfeits is a mean over other splits than the rest's.
        results={board.standings.map((each) => ({
          ...each,
          error: each.forfeited_splits ? null : each.improvability,
        }))}
        format={share}
        tickFormat="~%"
      />
    </>
  );
}

function Elo({ standing, isAnchor }: { standing: Standing; isAnchor: boolean }) {
  const { elo, elo_interval: interval, separated } = standing;
  if (elo === null) return <td>{NONE}</td>;
  const reach = separated ? `far ${separated}` : interval?.map(points).join(" to ");
  return (
    <td>
      <strong>{points(elo)}</strong>
      <small>{isAnchor ? "anchor" : reach}</small>
    </td>
  );
}

const points = (elo: number): string => String(Math.round(elo)).replace("-", "−");
