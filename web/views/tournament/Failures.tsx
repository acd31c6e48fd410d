import type { TournamentFailure } from "../../engine/generated";
import { counted } from "../format";

export function Failures({ failures }: { failures: TournamentFailure[] }) {
  if (failures.length === 0) return null;
  return (
    <div class="result-part">
      <h3>Failures</h3>
      <ul class="findings failures">
        {failures.map(({ table, entrant, splits, message }, at) => (
          <li key={at}>
            <strong>
              {entrant === null
                ? `${table} was left out.`
                : `${entrant} failed on ${counted(splits ?? 0, "split")} of ${table}.`}
            </strong>{" "}
            {message}
          </li>
        ))}
      </ul>
    </div>
  );
}
