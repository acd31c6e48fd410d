/** Controls that each set one option, and stay away where it does not apply. */

import type { ComponentChildren } from "preact";
import { OPTIONS } from "../../engine/generated";
import { counted } from "../../views/format";
import { Checkbox, FileButton, OptionControl, type Particulars, type Values } from "../controls";
import type { Options, Role } from "./setup";
import type { Choices } from "./useSetup";

const of = OPTIONS.AuditOptions;

type Titled = [value: string, title: string];

export function orNone(none: string, values: (string | Titled)[], chosen?: unknown): (string | Titled)[] {
  const isListed = values.some((each) => (typeof each === "string" ? each : each[0]) === chosen);
  return [
    ["", none],
    ...values,
    ...(chosen && !isListed ? [[`${chosen}`, `${chosen} (not found)`] as Titled] : []),
  ];
}

interface Props {
  choices: Choices;
  names: string[];
  /** By option, where the form knows better. A column is otherwise chosen among those of every table. */
  particulars?: Record<string, Particulars & { among?: (string | Titled)[] }>;
  onChange?(part: Values): void;
}

export function Fields({ choices, names, particulars = {}, onChange }: Props) {
  const { options, shown, allColumns } = choices;
  return names
    .filter((name) => shown.has(name))
    .map((name) => {
      const { among = of[name]?.is_column ? allColumns : undefined, ...own } = particulars[name] ?? {};
      const hint = own.hint ?? of[name]?.hint ?? "None";
      return (
        <OptionControl
          key={name}
          {...{ of, name, ...own }}
          {...(among && { hint: null, choices: orNone(hint, among, options[name]) })}
          values={options}
          onChange={onChange ?? ((part) => choices.set(part as Options))}
        />
      );
    });
}

export function Several({
  choices,
  option,
  among = choices.allColumns,
}: {
  choices: Choices;
  option: string;
  among?: string[];
}) {
  if (!choices.shown.has(option)) return null;
  const chosen = [choices.options[option] ?? []].flat() as string[];
  const toggle = (name: string, isOn: boolean) =>
    choices.set({ [option]: isOn ? [...chosen, name] : chosen.filter((other) => other !== name) });
  return (
    <fieldset class="check-several">
      <legend>{of[option]?.label}</legend>
      <small>{of[option]?.help}</small>
      <div class="checks">
        {[...new Set([...among, ...chosen])].map((name) => (
          <Checkbox key={name} checked={chosen.includes(name)} onChange={(isOn) => toggle(name, isOn)}>
            {name}
          </Checkbox>
        ))}
      </div>
    </fieldset>
  );
}

/** A further table. The children say what it is for. */
export function SideFile(props: { choices: Choices; of: Role; label: string; children: ComponentChildren }) {
  const { choices, of: role } = props;
  if (role !== "pool" && !choices.shown.has(role)) return null;
  const table = choices.sides[role]?.table;
  return (
    <div class="buttons check-file">
      <FileButton label={props.label} onFile={(file) => choices.addSide(role, file)} />
      {table ? (
        <>
          <span>
            {table.name}, {counted(table.rows, "row")}
          </span>
          <button type="button" class="small plain" onClick={() => choices.removeSide(role)}>
            Remove {table.name}
          </button>
        </>
      ) : (
        <span class="quiet">{props.children}</span>
      )}
    </div>
  );
}
