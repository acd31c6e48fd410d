import { useState } from "preact/hooks";
import type { TellingWords } from "../engine/generated";

const AT_FIRST = 10;

/** For each text column, the words that are much commoner in one class than in the rest. */
export function Words({ words = [], task }: { words?: TellingWords[]; task: string }) {
  if (words.length === 0) return null;
  const isAmount = task === "regression";
  return (
    <div class="result-part">
      <h3>{isAmount ? "Words that go with lower and higher values" : "Words that speak for each class"}</h3>
      {[...Map.groupBy(words, ({ column }) => column)].map(([column, classes]) => (
        <OfColumn key={column} column={column} classes={classes} heading={isAmount ? "Value" : "Class"} />
      ))}
      <p class="quiet result-note">
        They are much commoner in those rows than in the others. The models weigh many more words than these.
      </p>
    </div>
  );
}

function OfColumn({
  column,
  classes,
  heading,
}: {
  column: string;
  classes: TellingWords[];
  heading: string;
}) {
  const [all, showAll] = useState(false);
  return (
    <>
      <table class="telling-words">
        <thead>
          <tr>
            <th scope="col">{heading}</th>
            <th scope="col">Words in “{column}”</th>
          </tr>
        </thead>
        <tbody>
          {classes.slice(0, all ? undefined : AT_FIRST).map(({ label, words }) => (
            <tr key={label}>
              <th scope="row">{label}</th>
              <td>
                <ul>
                  {words.map((word) => (
                    <li key={word} dir="auto">
                      {word}
                    </li>
                  ))}
                </ul>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {classes.length > AT_FIRST && (
        <button type="button" class="result-more" aria-expanded={all} onClick={() => showAll(!all)}>
          {all ? `Show the first ${AT_FIRST}` : `Show all ${classes.length}`}
        </button>
      )}
    </>
  );
}
