/** Labelled form controls. */

import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

/** A whole number, null for the default, or whatever else the user typed. */
export type Count = number | string | null;

export type Choice = string | [value: string, title: string];

interface FieldProps {
  label: string;
  /** The option that it sets, by which a finding's button finds it. */
  name?: string;
  help?: string;
  value: string | number | null | undefined;
  onChange(value: string): void;
}

const titled = (choice: Choice) => (typeof choice === "string" ? [choice, choice] : choice);

export function Options({ choices }: { choices: readonly Choice[] }) {
  return choices.map(titled).map(([value, title]) => (
    <option key={value} value={value}>
      {title}
    </option>
  ));
}

function Field(props: { id: string; label: string; help?: string; children: ComponentChildren }) {
  return (
    <div class="field">
      <label for={props.id}>{props.label}</label>
      {props.children}
      {props.help && <small id={`${props.id}-help`}>{props.help}</small>}
    </div>
  );
}

export function Select({
  label,
  name,
  help,
  value,
  choices,
  onChange,
}: FieldProps & { choices: readonly Choice[] }) {
  const id = useId();
  return (
    <Field id={id} label={label} help={help}>
      <select
        id={id}
        name={name}
        aria-describedby={help && `${id}-help`}
        value={value ?? ""}
        onChange={(event) => onChange(event.currentTarget.value)}
      >
        <Options choices={choices} />
      </select>
    </Field>
  );
}

export function Input(props: FieldProps & { hint?: string | number; numeric?: boolean }) {
  const input = useRef<HTMLInputElement>(null);
  const isBeingTyped = useRef(false);
  // The field shows the value in force, except that a redraw must not wipe what is being typed.
  useLayoutEffect(() => {
    if (input.current && !isBeingTyped.current) input.current.value = `${props.value ?? ""}`;
  });
  const id = useId();
  return (
    <Field id={id} label={props.label} help={props.help}>
      <input
        id={id}
        ref={input}
        name={props.name}
        autocomplete="off"
        aria-describedby={props.help && `${id}-help`}
        inputMode={props.numeric ? "decimal" : "text"}
        placeholder={props.hint?.toString()}
        onInput={() => {
          isBeingTyped.current = true;
        }}
        onChange={(event) => {
          isBeingTyped.current = false;
          props.onChange(event.currentTarget.value.trim());
        }}
      />
    </Field>
  );
}

export function Checkbox(props: {
  checked: boolean;
  disabled?: boolean;
  onChange(checked: boolean): void;
  children: ComponentChildren;
}) {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={props.checked}
        disabled={props.disabled}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      <span>{props.children}</span>
    </label>
  );
}

/** A question with a few short answers, side by side. */
export function Radios({ label, value, choices, onChange }: FieldProps & { choices: readonly Choice[] }) {
  const name = useId();
  return (
    <fieldset class="radios">
      <legend>{label}</legend>
      <div>
        {choices.map(titled).map(([choice = "", title]) => (
          <label key={choice}>
            <input type="radio" name={name} checked={choice === value} onChange={() => onChange(choice)} />
            {title}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

export function FileButton(props: {
  label: string;
  primary?: boolean;
  small?: boolean;
  accept?: string;
  onFile(file: File): void;
}) {
  const input = useRef<HTMLInputElement>(null);
  const take = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    const file = currentTarget.files?.[0];
    // Cleared so that choosing the same file again, after editing it, counts as a change.
    currentTarget.value = "";
    if (file) props.onFile(file);
  };
  return (
    <>
      <button
        type="button"
        class={props.primary ? "primary" : props.small ? "small" : ""}
        onClick={() => input.current?.click()}
      >
        {props.label}
      </button>
      <input ref={input} type="file" accept={props.accept} hidden onChange={take} />
    </>
  );
}

/** Text that is no number is passed on as it is, for Python to say what is wrong with it. */
export const asNumber = (text: string): Count =>
  text && Number.isFinite(Number(text)) ? Number(text) : text || null;
