import type { Report } from "../engine/types";
import { count, duration, score } from "./format";
import type { Meanings } from "./Headline";

/** The first model's score and time on each finished split. */
export function SplitTable({ report, meanings }: { report: Report; meanings: Meanings }) {
  const [model] = Object.values(report.models);
  if (!model) return null;
  const metrics = report.headline.slice(0, 2).map(({ metric }) => metric);
  return (
    <>
      <p class="quiet">
        Mean split time {duration(model.mean_split_seconds)}
        {model.rows_per_second !== null && `, ${count(model.rows_per_second)} test rows a second`}.
      </p>
      <table class="numbers splits">
        <thead>
          <tr>
            <th scope="col">Split</th>
            {metrics.map((metric) => (
              <th scope="col" key={metric}>
                {meanings[metric]?.title ?? metric}
              </th>
            ))}
            <th scope="col">Time</th>
          </tr>
        </thead>
        <tbody>
          {report.run.splits.map(({ repeat, fold }, index) => (
            <tr key={`${repeat} ${fold}`}>
              <th scope="row">
                Repeat {repeat + 1}, fold {fold + 1}
              </th>
              {metrics.map((metric) => (
                <td key={metric}>{score(model.metrics[metric]?.splits[index])}</td>
              ))}
              <td>{duration(model.split_seconds[index] ?? 0)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
