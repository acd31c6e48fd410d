/** The control of any option, made from its declaration in Python. */

import type { Control } from "../../engine/generated";
import { asNumber, Checkbox, type Choice, Input, Select } from "./fields";

/** A class of options, as `OPTIONS` has it. */
export type Controls = Record<string, Control>;
export type Values = Record<string, unknown>;

/** What a place may know better than the declaration. */
export interface Particulars extends Partial<Pick<Control, "label" | "help" | "hint">> {
  choices?: readonly Choice[];
}

export interface Bound {
  of: Controls;
  values: object;
  onChange(part: Values): void;
}

export function OptionControl({
  of,
  name,
  values,
  onChange,
  ...particulars
}: Bound & Particulars & { name: string }) {
  const control = { ...(of[name] as Control), ...particulars };
  const { kind, several, hint, choices } = control;
  const [label, help] = [control.label ?? name, control.help || undefined];
  const value = (values as Values)[name];
  const set = (next: unknown) => onChange({ [name]: next });
  if (kind === "boolean") {
    return (
      <Checkbox checked={Boolean(value ?? control.default)} onChange={set}>
        {label}
      </Checkbox>
    );
  }
  const field = { name, label, help, value: [value].flat().join(", ") };
  if (choices.length > 0) {
    // A hint stands for the default. It takes the place of a choice of the same title.
    const others = choices.filter((choice) => choice[1] !== hint);
    const isHinted = choices.some((choice) => choice[0] === value && choice[1] === hint);
    return (
      <Select
        {...field}
        value={isHinted ? "" : field.value || `${control.default ?? ""}`}
        choices={hint ? [["", hint], ...others] : choices}
        onChange={(choice) => set(choice || null)}
      />
    );
  }
  const parse = (text: string) => (kind === "number" ? asNumber(text) : text || null);
  return (
    <Input
      {...field}
      hint={hint ?? undefined}
      numeric={kind === "number" && !several}
      onChange={(text) =>
        set(
          several
            ? text
                .split(/\s*,\s*/)
                .filter(Boolean)
                .map(parse)
            : parse(text),
        )
      }
    />
  );
}

/** The options with a label that a form has not `placed` by hand, which is how a new one gets its control. */
export const unplaced = (of: Controls, placed: readonly string[]): string[] =>
  Object.keys(of).filter((name) => of[name]?.label && !placed.includes(name));

/** Fields side by side, and then ticks. */
export function OptionControls({ names, ...bound }: Bound & Particulars & { names: string[] }) {
  const [fields, ticks] = [false, true].map((isTick) =>
    names
      .filter((name) => (bound.of[name]?.kind === "boolean") === isTick)
      .map((name) => <OptionControl key={name} name={name} {...bound} />),
  );
  return (
    <>
      {fields?.length ? <div class="fields">{fields}</div> : null}
      {ticks}
    </>
  );
}
