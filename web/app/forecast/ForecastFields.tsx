/** The value, the time, the horizon and the key, for a table of any shape. */

import type { ComponentChildren } from "preact";
import type { InspectReport, ProposedForecast } from "../../engine/generated";
import { OptionControl } from "../controls";
import type { Choice } from "../controls/fields";
import { boundTo, retargeted } from "../question/asked";
import { KeyFields } from "../question/SplitQuestions";
import type { Asked } from "../question/types";

interface Props {
  table: InspectReport;
  question: Asked;
  proposal: ProposedForecast;
  /** What a period is called, once Python has said. */
  period?: string;
  change(part: Partial<Asked>): void;
  /** The button that starts the forecast. */
  children: ComponentChildren;
}

export function ForecastFields({ table, question, proposal, period, change, children }: Props) {
  const bound = { ...boundTo(question, change), help: "" };
  const names = table.columns.map(({ name }) => name);
  const { target, group = [], aggregate } = question;
  const times = [question.time ?? []].flat();
  const isWide = proposal.is_wide && times.length === 0;
  const isCount = aggregate === "count" && !names.includes(target);
  const targets: Choice[] = isWide
    ? proposal.measures
    : [...names.filter((name) => !times.includes(name)), [proposal.count, "The number of rows"]];

  function retarget(name: string) {
    const counts = !isWide && name === proposal.count;
    change({ ...retargeted(question, name), aggregate: counts ? "count" : isCount ? "sum" : aggregate });
  }
  function setTime(name: string | null) {
    const next = name === proposal.joint_time ? (proposal.question as Asked).time : name;
    change({ time: next, group: group.filter((key) => key !== name) });
  }
  return (
    <>
      <div class="fields">
        {(!isWide || targets.length > 1) && (
          <OptionControl
            {...bound}
            name="target"
            values={{ target: isCount ? proposal.count : target }}
            hint={target ? null : "Choose a column"}
            choices={targets}
            onChange={(part) => retarget(`${part.target}`)}
          />
        )}
        <OptionControl
          {...bound}
          name="time"
          values={{ time: times.length > 1 ? proposal.joint_time : times[0] }}
          hint={proposal.is_wide ? "The column headings" : times.length > 0 ? null : "Choose a column"}
          choices={[proposal.joint_time ?? [], names.filter((name) => name !== target)].flat()}
          onChange={(part) => setTime(part.time as string | null)}
        />
        <OptionControl
          {...bound}
          name="horizon"
          help={period && period !== "period" && /^\d*$/.test(question.horizon ?? "") ? `In ${period}s` : ""}
        />
        {children}
      </div>
      <div class="fields forecast-shape">
        {!isWide && (
          <KeyFields
            names={names.filter((name) => name !== target && !times.includes(name))}
            chosen={group}
            none="Nothing"
            help="Each gets its own forecast"
            onChange={(keys) => change({ group: keys })}
          />
        )}
        <OptionControl {...bound} name="aggregate" hint="Nothing" />
        <OptionControl {...bound} name="every" hint="Own period" />
      </div>
    </>
  );
}
