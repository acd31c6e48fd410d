import * as Plot from "@observablehq/plot";
import type { Confusion as ConfusionCounts } from "../../engine/generated";
import { Chart, Figure, Legend } from "../Chart";
import { count, counted, percent } from "../format";
import { Scrolls } from "../Scrolls";
import { clipped, FIRST, SECOND } from "./drawing";

const TITLE = "What was predicted for each class";
const READING =
  "A confusion matrix: each line shows where the rows of one actual class ended up. The diagonal holds the right answers.";
const MOST_IN_TABLE = 5;
const MOST_IN_PICTURE = 30;
const MOST_LISTED = 200;
const LEGEND = [
  { label: "Right", color: FIRST },
  { label: "Wrong", color: SECOND },
];

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

export function Confusion(counts: ConfusionCounts) {
  return counts.labels.length <= MOST_IN_TABLE ? <FewClasses {...counts} /> : <ManyClasses {...counts} />;
}

function FewClasses({ labels, matrix }: ConfusionCounts) {
  return (
    <Figure title={TITLE} caption={READING}>
      <Legend entries={LEGEND} />
      <Scrolls label={TITLE}>
        <table class="confusion">
          <thead>
            <tr>
              <td />
              <th scope="colgroup" colSpan={labels.length}>
                <small>Predicted as</small>
              </th>
            </tr>
            <tr>
              <th scope="col">
                <small>Actually</small>
              </th>
              {labels.map((label) => (
                <th scope="col" key={label}>
                  {label}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {matrix.map((line, actual) => (
              <tr key={labels[actual]}>
                <th scope="row">{labels[actual]}</th>
                {line.map((rows, predicted) => (
                  <td
                    key={labels[predicted]}
                    class={actual === predicted ? "right" : undefined}
                    style={{ "--share": String(rows / (sum(line) || 1)) }}
                  >
                    <b>{count(rows)}</b> {rows > 0 && <span>{percent(rows / sum(line))}</span>}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scrolls>
    </Figure>
  );
}

function ManyClasses({ labels, matrix }: ConfusionCounts) {
  const sizes = matrix.map(sum);
  const cells = matrix.flatMap((line, y) =>
    line.flatMap((rows, x) =>
      rows ? [{ x, y, rows, share: rows / (sizes[y] ?? 1), from: labels[y] ?? "", to: labels[x] ?? "" }] : [],
    ),
  );
  const mixUps = cells.filter(({ x, y }) => x !== y).toSorted((one, other) => other.rows - one.rows);
  const [worst] = mixUps;
  // The largest, but in their own order, which means something for ratings and grades.
  const domain = [...labels.keys()]
    .toSorted((one, other) => (sizes[other] ?? 0) - (sizes[one] ?? 0))
    .slice(0, MOST_IN_PICTURE)
    .toSorted((one, other) => one - other);
  const isNumbered = labels.some(({ length }) => length > 2);
  const heading = (at: number) => (isNumbered ? `#${domain.indexOf(at) + 1}` : (labels[at] ?? ""));
  const caption = [
    READING,
    isNumbered ? "Columns are numbered like the lines." : "",
    domain.length < labels.length ? `These are the ${domain.length} largest of ${labels.length}.` : "",
  ];
  return (
    <Chart
      title={TITLE}
      caption={caption.join(" ")}
      legend={LEGEND}
      plot={(width) => {
        const marginLeft = isNumbered ? Math.min(180, 0.45 * width) : 44;
        const side = Math.min(36, (width - marginLeft) / domain.length);
        const band = { domain, padding: 0.06, round: false, tickSize: 0, type: "band" } as const;
        const ticks = domain.filter((_, place) => place % Math.ceil(28 / side) === 0);
        const named = (at: number) =>
          `${clipped(labels[at] ?? "", Math.floor(marginLeft / 7) - 5)}  ${heading(at)}`;
        return {
          width: marginLeft + side * domain.length,
          height: 36 + Math.max(side, 13) * domain.length,
          margin: 0,
          marginLeft,
          marginTop: 36,
          x: { ...band, axis: "top", label: "Predicted", ticks, tickFormat: heading },
          y: { ...band, label: isNumbered ? null : "Actually", tickFormat: isNumbered ? named : heading },
          opacity: { type: "sqrt", domain: [0, 1], range: [0.1, 1] },
          marks: [
            Plot.frame({ stroke: "var(--line)" }),
            Plot.cell(cells, {
              filter: ({ x, y }) => domain.includes(x) && domain.includes(y),
              x: "x",
              y: "y",
              fill: ({ x, y }) => (x === y ? FIRST : SECOND),
              fillOpacity: { value: "share", scale: "opacity" },
              title: ({ rows, share, from, to }) =>
                `${counted(rows, "row")} (${percent(share)}) of “${from}” predicted as “${to}”`,
              tip: true,
            }),
          ],
        };
      }}
      table={{
        columns: ["Actually", "Predicted", "Rows", "Share of the class"],
        rows: [...mixUps.slice(0, MOST_LISTED), ...cells.filter(({ x, y }) => x === y)].map(
          ({ from, to, rows, share }) => [from, to, count(rows), percent(share)],
        ),
      }}
    >
      {worst && (
        <p class="result-note">
          The commonest mix-up: “{worst.from}” taken for “{worst.to}”, in {counted(worst.rows, "row")}.
        </p>
      )}
    </Chart>
  );
}
