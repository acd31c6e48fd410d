/** Labelled form controls and other small parts that the steps share. */

import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import type { Failure } from "../engine/engine";
import type { Count } from "../engine/types";

type Choice = string | [value: string, title: string];

interface FieldProps {
  label: string;
  value: string | number | null | undefined;
  onChange(value: string): void;
}

export function Options({ choices }: { choices: Choice[] }) {
  return choices.map((choice) => {
    const [value, title] = typeof choice === "string" ? [choice, choice] : choice;
    return (
      <option key={value} value={value}>
        {title}
      </option>
    );
  });
}

export function Select({ label, value, choices, onChange }: FieldProps & { choices: Choice[] }) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value ?? ""} onChange={(event) => onChange(event.currentTarget.value)}>
        <Options choices={choices} />
      </select>
    </div>
  );
}

export function Input({
  label,
  value,
  onChange,
  hint,
  numeric,
}: FieldProps & { hint?: string; numeric?: boolean }) {
  const input = useRef<HTMLInputElement>(null);
  const isBeingTyped = useRef(false);
  // The field shows the value in force, except that a redraw must not wipe what is being typed.
  useLayoutEffect(() => {
    if (input.current && !isBeingTyped.current) input.current.value = `${value ?? ""}`;
  });
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        id={id}
        ref={input}
        inputMode={numeric ? "numeric" : "text"}
        placeholder={hint}
        onInput={() => {
          isBeingTyped.current = true;
        }}
        onChange={(event) => {
          isBeingTyped.current = false;
          onChange(event.currentTarget.value.trim());
        }}
      />
    </div>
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

export function FileButton(props: { label: string; primary?: boolean; onFile(file: File): void }) {
  const input = useRef<HTMLInputElement>(null);
  const take = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    const file = currentTarget.files?.[0];
    // Cleared so that choosing the same file again, after editing it, counts as a change.
    currentTarget.value = "";
    if (file) props.onFile(file);
  };
  return (
    <>
      <button type="button" class={props.primary ? "primary" : ""} onClick={() => input.current?.click()}>
        {props.label}
      </button>
      <input ref={input} type="file" hidden onChange={take} />
    </>
  );
}

/** Opens when it needs attention, and closes only when the user closes it. */
export function Disclosure(props: { title: string; needsAttention: boolean; children: ComponentChildren }) {
  const details = useRef<HTMLDetailsElement>(null);
  useLayoutEffect(() => {
    if (props.needsAttention && details.current) details.current.open = true;
  }, [props.needsAttention]);
  return (
    <details ref={details}>
      <summary>{props.title}</summary>
      {props.children}
    </details>
  );
}

export function Alert({ failure, children }: { failure?: Failure; children?: ComponentChildren }) {
  if (!failure) return null;
  return (
    <div class="alert" role="alert">
      <p>{failure.message}</p>
      {children}
    </div>
  );
}

/** Text that is no whole number is passed on as it is, for Python to say what is wrong with it. */
export const asCount = (text: string): Count => (/^\d+$/.test(text) ? Number(text) : text || null);
