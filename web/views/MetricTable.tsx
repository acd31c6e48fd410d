import type { MetricMeaning, MetricSummary, Report } from "../engine/types";
import { counted, modelTitle, score, span } from "./format";
import type { Meanings } from "./Headline";

export function MetricTable({ report, meanings }: { report: Report; meanings: Meanings }) {
  const models = Object.entries(report.models);
  const metrics = Object.keys(models[0]?.[1].metrics ?? {});
  return (
    <table class="numbers">
      <thead>
        <tr>
          <th scope="col">Mean over splits</th>
          {models.map(([name]) => (
            <th scope="col" key={name}>
              {modelTitle(name)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {metrics.map((metric) => (
          <tr key={metric}>
            <th scope="row">{meanings[metric] ? <Meaning {...meanings[metric]} /> : metric}</th>
            {models.map(([name, model]) => (
              <td key={name}>{model.metrics[metric] && <Estimate {...model.metrics[metric]} />}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Meaning({ title, formula, range, direction, use, pitfall }: MetricMeaning) {
  return (
    <details class="meaning">
      <summary>{title}</summary>
      <dl>
        <dt>Formula</dt>
        <dd>{formula}</dd>
        <dt>Range</dt>
        <dd>
          {range}
          {direction !== "target" && `; ${direction} is better`}
        </dd>
        <dt>When to use it</dt>
        <dd>{use}</dd>
        <dt>Pitfall</dt>
        <dd>{pitfall}</dd>
      </dl>
    </details>
  );
}

function Estimate(summary: MetricSummary) {
  return (
    <>
      {score(summary.mean)}
      {summary.interval && <small>{span(summary.interval)}</small>}
      {summary.undefined > 0 && (
        <small>
          Undefined in {counted(summary.undefined, "split")}: {summary.reason}
        </small>
      )}
    </>
  );
}
