import * as Plot from "@observablehq/plot";
import type { PicturedSplit, SplitsChart } from "../../engine/generated";
import { Chart } from "../Chart";
import { count, moment, splitTitle } from "../format";
import type { ShownProtocol } from "../shown";
import { FIRST, onTimeAxis, SECOND, timeAxis } from "./drawing";

type Part = keyof PicturedSplit["rows"];

const PARTS: { part: Part; letter: string; label: string; color: string }[] = [
  { part: "training", letter: "L", label: "Learned from", color: "var(--series-faint)" },
  { part: "validation", letter: "V", label: "Kept for tuning", color: SECOND },
  { part: "test", letter: "T", label: "Tested on", color: FIRST },
];

const READING = {
  row: "Each mark is a row, sampled evenly from the top of the table to the bottom.",
  group: "Each mark is a row, sampled evenly with the rows of a group side by side.",
  time: "The tested rows always come after those learned from.",
};

interface Props {
  layout: SplitsChart;
  protocol: ShownProtocol;
}

export function SplitPicture({ layout: { order, dated, items }, protocol }: Props) {
  const parts = PARTS.filter(({ part }) => items.some(({ rows }) => rows[part]));
  const titles = items.map((item) => splitTitle(item, items));
  const blocks = items.flatMap(({ roles = "", spans }, at) =>
    parts.flatMap(({ part, letter, color }) => {
      const stretches = spans?.[part]
        ? [spans[part].map((time) => onTimeAxis(time, dated))]
        : [...roles].flatMap((role, place) => (role === letter ? [[place, place + 1]] : []));
      return stretches.map(([from, to]) => ({ split: titles[at], from, to, color }));
    }),
  );
  const isTimed = order === "time";
  const described = (item: PicturedSplit, part: Part) => {
    const period = item.spans?.[part]?.map((time) => moment(time, dated)).join(" to ");
    return period ? `${count(item.rows[part] ?? 0)} (${period})` : count(item.rows[part] ?? 0);
  };
  return (
    <Chart
      wide
      title="How the rows were split"
      caption={`${protocol.method} ${READING[order]}`}
      legend={parts}
      plot={(width) => ({
        height: 20 * items.length + (isTimed ? 36 : 0),
        margin: 0,
        marginLeft: 14 + 6 * Math.max(...titles.map(({ length }) => length)),
        marginRight: isTimed ? 16 : 0,
        marginBottom: isTimed ? 36 : 0,
        x: isTimed ? timeAxis(dated) : { axis: null },
        y: { type: "band", domain: titles, label: null, tickSize: 0, padding: 0.25 },
        // A period may be a single moment, which must still be seen.
        marks: [
          Plot.barX(blocks, {
            x1: "from",
            x2: "to",
            y: "split",
            fill: "color",
            insetRight: isTimed ? -3 : width > 500 ? 1.5 : 0.5,
          }),
        ],
      })}
      table={{
        columns: ["Split", ...parts.map(({ label }) => `${label}: rows`)],
        rows: items.map((item, at) => [titles[at] ?? "", ...parts.map(({ part }) => described(item, part))]),
      }}
    />
  );
}
