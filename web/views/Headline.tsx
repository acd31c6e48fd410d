import type { MetricMeaning, Report } from "../engine/types";
import { modelTitle, score, span } from "./format";

export type Meanings = Record<string, MetricMeaning>;

/** The metrics that suit this target, for the first model, with the others to compare. */
export function Headline({ report, meanings }: { report: Report; meanings: Meanings }) {
  const [lead, ...others] = Object.entries(report.models);
  if (!lead) return null;
  const [name, model] = lead;
  return (
    <ul class="headline">
      {report.headline.map(({ metric, reason }) => {
        const summary = model.metrics[metric];
        const random = report.random_split?.models[name]?.[metric];
        return (
          <li key={metric} data-metric={metric}>
            <h3>{meanings[metric]?.title ?? metric}</h3>
            <strong>
              {score(summary?.mean)}
              {summary?.mean != null && meanings[metric]?.unit === "percent" && "%"}
            </strong>
            {summary?.interval && (
              <p>
                95% interval: <span class="unbroken">{span(summary.interval)}</span>
              </p>
            )}
            {others.map(([other, { metrics }]) => (
              <p key={other}>
                {modelTitle(other)}: {score(metrics[metric]?.mean)}
              </p>
            ))}
            {random && <p>With random splits: {score(random.mean)}</p>}
            <p class="quiet">{reason}</p>
          </li>
        );
      })}
    </ul>
  );
}
