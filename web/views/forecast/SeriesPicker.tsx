/** The series, ranked and searchable. They are radio buttons, so the arrow keys go from chart to chart. */

import { useId, useMemo, useState } from "preact/hooks";
import type { Forecast, SeriesList } from "../../engine/generated";
import { Choice } from "../Choice";
import { count } from "../format";

const AT_A_TIME = 50;
/** So many are taken in at a glance. */
const FEW = 6;

type Order = keyof SeriesList["orders"];

const ORDERS: Record<Order, string> = {
  worst: "Worst for their size",
  behind: "Worst against the baseline",
  largest: "Largest",
};

const folded = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

export const missTitles = ({ baseline_title: baseline }: Forecast) => [
  "Usually within",
  baseline ? baseline.charAt(0).toUpperCase() + baseline.slice(1) : "Baseline",
];

interface Props {
  forecast: Forecast;
  series: SeriesList;
  chosen: number;
  onChoose(series: number): void;
}

export function SeriesPicker({ forecast, series, chosen, onChoose }: Props) {
  const id = useId();
  const [view, setView] = useState({ search: "", order: "worst" as Order, most: AT_A_TIME });
  const names = useMemo(() => series.names.map(folded), [series]);
  function matching({ search, order }: typeof view): number[] {
    const words = folded(search).split(/\s+/);
    return (series.orders[order] ?? []).filter((at) => words.every((word) => names[at]?.includes(word)));
  }
  function narrow(part: Partial<typeof view>) {
    const next = { ...view, ...part, most: AT_A_TIME };
    setView(next);
    onChoose(matching(next)[0] ?? chosen);
    document.getElementById(`${id}-list`)?.scrollTo(0, 0);
  }
  const found = matching(view);
  return (
    <div class="series-picker">
      {names.length > FEW && (
        <div class="series-tools">
          <input
            type="search"
            aria-label="Find a series"
            placeholder="Find a series"
            value={view.search}
            onInput={({ currentTarget }) => narrow({ search: currentTarget.value })}
          />
          <Choice
            label="Order"
            value={view.order}
            choices={Object.keys(ORDERS)}
            titleOf={(order) => ORDERS[order as Order]}
            onChange={(order) => narrow({ order: order as Order })}
          />
        </div>
      )}
      <fieldset id={`${id}-list`} aria-label="The series to chart">
        <table class="numbers">
          <thead>
            <tr>
              {["Series", ...missTitles(forecast), "Average"].map((title) => (
                <th scope="col" key={title}>
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {found.slice(0, view.most).map((at) => (
              <tr key={at}>
                <th scope="row">
                  <label>
                    <input type="radio" name={id} checked={at === chosen} onChange={() => onChoose(at)} />
                    {series.names[at]}
                  </label>
                </th>
                <td>{series.within[at]}</td>
                <td>{series.baseline_within[at]}</td>
                <td>{series.averages[at]}</td>
              </tr>
            ))}
          </tbody>
        </table>
        {found.length > view.most && (
          <button
            type="button"
            class="result-more"
            onClick={() => setView({ ...view, most: view.most + AT_A_TIME })}
          >
            Show more
          </button>
        )}
      </fieldset>
      <p class="quiet" aria-live="polite">
        {view.search && `${count(found.length)} of `}
        {count(names.length)} series. Choose one to see its chart.
      </p>
    </div>
  );
}
