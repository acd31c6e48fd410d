import { useState } from "preact/hooks";
import type { Engine } from "../../engine/engine";
import type { Finding } from "../../engine/generated";
import { OPTIONS } from "../../engine/generated";
import { rate } from "../../views/audit/wording";
import { Numbers } from "../../views/Chart";
import { Findings } from "../../views/Findings";
import { count, counted } from "../../views/format";
import { Scrolls } from "../../views/Scrolls";
import { Alert, OptionControl, unplaced, type Values } from "../controls";
import { Exports } from "../results/Exports";
import { tableExports } from "../results/files";
import { type JobState, useJob } from "../useJob";
import { SideFile } from "./fields";
import { givenShares, slotOf } from "./setup";
import type { Choices } from "./useSetup";

interface Drawn {
  drawn: number;
  by_class: { class: string; workload_share: number; available: number; wanted: number; drawn: number }[];
  findings: Finding[];
}

export function DrawSet({ engine, choices }: { engine: Engine; choices: Choices }) {
  const [asked, ask] = useState<Values>({ size: 200 });
  const job = useJob<"draw">(engine);
  const pool = choices.sides.pool?.table;
  const columns = pool?.columns.map(({ name }) => name) ?? choices.columns;
  const among = (...names: unknown[]) => names.find((name) => columns.includes(`${name}`));
  const kind = among(asked.kind, choices.options.kind, choices.actual) ?? "";
  const { report, failure }: JobState<Drawn> = job;

  const onChange = (part: Values) => ask((before) => ({ ...before, ...part }));
  const bound = { of: OPTIONS.DrawOptions, values: { ...asked, kind }, onChange };

  function draw() {
    const { case: caseColumn, seed } = choices.options;
    const options = { ...asked, kind, case: among(caseColumn), seed };
    const workload = givenShares(choices.workload) ?? {};
    job.start((run) => run("draw", { workload, options, slot: pool && slotOf("pool") }));
  }

  return (
    <div class="check-part">
      <h3>Draw an eval set with this mix</h3>
      <SideFile choices={choices} of="pool" label="Choose a pool of cases…">
        Without one, cases are drawn from the open table.
      </SideFile>
      <div class="fields">
        <OptionControl {...bound} name="kind" hint="Choose…" choices={columns} />
        {unplaced(bound.of, ["kind", "case", "seed"]).map((name) => (
          <OptionControl key={name} name={name} {...bound} />
        ))}
        <button type="button" disabled={!kind} onClick={draw}>
          Draw the set
        </button>
      </div>
      <Alert failure={failure} />
      {report && (
        <div class="audit-narrow">
          <p role="status">{counted(report.drawn, "case")} drawn at random.</p>
          <Scrolls label="The drawn set">
            <Numbers
              columns={["Class", "Workload", "In the pool", "Wanted", "Drawn"]}
              rows={report.by_class.map((each) => [
                each.class,
                rate(each.workload_share),
                ...[each.available, each.wanted, each.drawn].map(count),
              ])}
            />
          </Scrolls>
          <Findings findings={report.findings} />
          <Exports exports={tableExports(engine, "draw", "Eval set", "eval_set")} />
        </div>
      )}
    </div>
  );
}
