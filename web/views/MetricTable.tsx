import type { MetricMeaning, MetricSummary, Report } from "../engine/types";
import { counted, modelTitle, score, span } from "./format";
import type { Meanings } from "./Headline";

interface Props {
  report: Report;
  meanings: Meanings;
}

const isAverage = (metric: string) => /_(micro|macro|weighted)$/.test(metric);

export function MetricTable(props: Props) {
  const metrics = Object.keys(Object.values(props.report.models)[0]?.metrics ?? {});
  return (
    <>
      <Rows {...props} metrics={metrics.filter((metric) => !isAverage(metric))} />
      {metrics.some(isAverage) && (
        <details class="more">
          <summary>Averages over the classes</summary>
          <Rows {...props} metrics={metrics.filter(isAverage)} />
        </details>
      )}
    </>
  );
}

function Rows({ report, meanings, metrics }: Props & { metrics: string[] }) {
  const models = Object.entries(report.models);
  return (
    <table class="numbers metrics">
      <thead>
        <tr>
          <th scope="col">Mean</th>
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

function Meaning({ title, formula, range, direction, unit, use, pitfall }: MetricMeaning) {
  return (
    <details class="meaning">
      <summary>
        {title}
        {unit === "percent" && " (%)"}
      </summary>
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
