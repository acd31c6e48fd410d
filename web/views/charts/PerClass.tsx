import type { ComponentChildren } from "preact";
import type { ClassScores } from "../../engine/generated";
import { Figure } from "../Chart";
import { counted, percent } from "../format";
import { Bar } from "../Meter";
import { BarTable } from "./BarTable";

export function PerClass({ classes }: { classes: [string, ClassScores][] }) {
  return (
    <Figure
      title="Class by class"
      caption="“Found” (recall) is the share of a class's rows that were predicted as it. “Right” (precision) is the share of those predicted as it that truly are. A good overall score can hide a class that is rarely found."
    >
      <BarTable
        columns={["Class", "Found", "Right"]}
        rows={classes.map(([label, { support, recall, precision }]) => ({
          name: (
            <>
              {label} <small>{counted(support, "row")}</small>
            </>
          ),
          cells: [share(recall, "never tested"), share(precision, "never predicted")],
        }))}
      />
    </Figure>
  );
}

const share = (value: number | null, otherwise: string): [string, ComponentChildren] =>
  value === null ? [otherwise, null] : [percent(value), <Bar key="bar" value={value} />];
