import type { ModelImportance } from "../../engine/generated";
import { Figure } from "../Chart";
import { amount, counted, metricTitle, modelTitle } from "../format";
import { Bar } from "../Meter";
import type { Meanings } from "../shown";
import { BarTable } from "./BarTable";

export function Importance({ importance, meanings }: { importance: ModelImportance; meanings: Meanings }) {
  const { model, metric, rows, columns } = importance;
  const most = Math.max(Number.MIN_VALUE, ...columns.map(({ increase, error }) => increase + (error ?? 0)));
  return (
    <Figure
      title={`The columns that ${modelTitle(model)} relies on`}
      caption={`Each column was shuffled in turn on ${counted(rows, "test row")}. The longer the bar, the worse the predictions became; the thin line is one standard error either way. This shows what the model uses, not what causes the outcome, and columns that repeat each other can both look small.`}
    >
      <BarTable
        columns={["Column", `Rise in ${metricTitle(metric, meanings)} when shuffled`]}
        rows={columns.map(({ column, increase, error }) => ({
          name: column,
          cells: [
            [
              error ? `${amount(increase, 2)} ± ${amount(error, 2)}` : amount(increase, 2),
              <Bar
                key="bar"
                value={increase / most}
                range={error ? [(increase - error) / most, (increase + error) / most] : null}
              />,
            ],
          ],
        }))}
      />
    </Figure>
  );
}
