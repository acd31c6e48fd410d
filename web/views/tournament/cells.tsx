/** The columns that the standings and a table's page share. */

import type { Entrant, Standing, TableResult } from "../../engine/generated";
import { about, rank, seconds, share } from "./wording";

/** A name from code has no spaces, so it may wrap after its punctuation and between its words. */
export function Name({ text }: { text: string }) {
  const words = text.split(/(?<=[.:_=/(])(?=\p{L})|(?<=\p{Ll})(?=\p{Lu})/u);
  return <>{words.flatMap((word, at) => (at > 0 ? [<wbr key={at} />, word] : word))}</>;
}

export function EntrantName({ name, entrants }: { name: string; entrants: Entrant[] }) {
  const entrant = entrants.find((each) => each.name === name);
  return (
    <th scope="row">
      <strong>
        <Name text={name} />
      </strong>
      <small>
        <Name text={(entrant && about(entrant)) ?? ""} />
      </small>
    </th>
  );
}

export function PlacingHeadings() {
  return (
    <>
      <th scope="col">Mean rank</th>
      <th scope="col">Win rate</th>
      <th scope="col">Improvability</th>
      <th scope="col">Time for a split</th>
    </>
  );
}

export function PlacingCells(placing: Standing | TableResult) {
  return (
    <>
      <td>{rank(placing.mean_rank)}</td>
      <td>{share(placing.win_rate)}</td>
      <td>{share(placing.improvability)}</td>
      <td>{seconds(placing.mean_split_seconds)}</td>
    </>
  );
}
