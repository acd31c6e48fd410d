/** Controls that each set one option, and stay away where it does not apply. */

import type { ComponentChildren } from "preact";
import { counted } from "../../views/format";
import { asNumber, Checkbox, FileButton, Input, Select } from "../controls";
import type { Role } from "./setup";
import type { Choices } from "./useSetup";

interface Props {
  choices: Choices;
  option: string;
  label: string;
  help?: string;
}

type Titled = [value: string, title: string];

export function orNone(none: string, values: (string | Titled)[], chosen?: unknown): (string | Titled)[] {
  const isListed = values.some((each) => (typeof each === "string" ? each : each[0]) === chosen);
  return [
    ["", none],
    ...values,
    ...(chosen && !isListed ? [[`${chosen}`, `${chosen} (not found)`] as Titled] : []),
  ];
}

export function Pick(props: Props & { among?: (string | Titled)[]; none?: string; onChange?(): void }) {
  const { choices, option, label, help, among = choices.allColumns, none = "None" } = props;
  if (!choices.shown.has(option)) return null;
  const value = choices.options[option] as string | undefined;
  function change(chosen: string) {
    choices.set({ [option]: chosen || null });
    props.onChange?.();
  }
  return (
    <Select label={label} help={help} value={value} choices={orNone(none, among, value)} onChange={change} />
  );
}

export function Typed({
  choices,
  option,
  label,
  help,
  hint,
  isText,
}: Props & { hint?: string; isText?: boolean }) {
  if (!choices.shown.has(option)) return null;
  const change = (text: string) => choices.set({ [option]: isText ? text : asNumber(text) });
  return (
    <Input
      label={label}
      help={help}
      hint={hint ?? choices.defaults[option]}
      value={choices.options[option] as string}
      onChange={change}
    />
  );
}

export function Switch({ choices, option, label }: Props) {
  if (!choices.shown.has(option)) return null;
  return (
    <Checkbox checked={choices.options[option] === true} onChange={(isOn) => choices.set({ [option]: isOn })}>
      {label}
    </Checkbox>
  );
}

export function Several({
  choices,
  option,
  label,
  help,
  among = choices.allColumns,
}: Props & { among?: string[] }) {
  if (!choices.shown.has(option)) return null;
  const chosen = [choices.options[option] ?? []].flat() as string[];
  const toggle = (name: string, isOn: boolean) =>
    choices.set({ [option]: isOn ? [...chosen, name] : chosen.filter((other) => other !== name) });
  return (
    <fieldset class="check-several">
      <legend>{label}</legend>
      {help && <small>{help}</small>}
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
