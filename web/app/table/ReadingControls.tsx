/** Controls that overrule the reader's guesses. Python names the options and their choices. */

import { useState } from "preact/hooks";
import type { Failure } from "../../engine/engine";
import type { Guess, InspectReport } from "../../engine/generated";
import type { ReadOptions } from "../../engine/types";
import { asCount, Checkbox, Input, Select } from "../controls";

const TITLES: Record<string, string> = {
  sheet: "Sheet",
  encoding: "Encoding",
  separator: "Separator",
  quote: "Quote mark",
  escape: "Quotes inside quotes",
  header_row: "Header row",
  first_row: "First data row",
  last_row: "Last data row",
  decimal: "Decimal mark",
  date_order: "Date order",
};
const CHOICE_TITLES: Record<string, string> = {
  dmy: "Day first",
  mdy: "Month first",
  ymd: "Year first",
  boolean: "yes or no",
  ".": "Point",
  ",": "Comma",
};
const ROW_OPTIONS = ["header_row", "first_row", "last_row"];
/** For a file that could not be read, and so has no guesses. */
const UNGUESSED: Guess[] = ["encoding", "separator", ...ROW_OPTIONS].map((option) => ({
  option,
  column: null,
  value: "",
  given: false,
  ambiguous: false,
  choices: [],
}));

interface Props {
  guesses?: Guess[];
  options: ReadOptions;
  onChange(options: ReadOptions): void;
}

const titleOf = (option: string, choice: string) => (option !== "sheet" && CHOICE_TITLES[choice]) || choice;

/** One button for each way in which an ambiguous file could be read. */
export function AmbiguityButtons({
  failure: { option, choices },
  options,
  onChange,
}: Props & { failure: Failure }) {
  if (!option) return null;
  return (
    <div class="buttons">
      {TITLES[option]}:
      {choices?.map((choice) => (
        <button type="button" key={choice} onClick={() => onChange({ ...options, [option]: choice })}>
          {titleOf(option, choice)}
        </button>
      ))}
    </div>
  );
}

export const typeChoices = ({ guesses }: InspectReport): [string, string][] =>
  (guesses.find(({ option }) => option === "types")?.choices ?? []).map((type) => [
    type,
    titleOf("types", type),
  ]);

export const retyped = (options: ReadOptions, name: string, type: string): ReadOptions => ({
  ...options,
  types: { ...options.types, [name]: type },
});

/** The keyboard's way to the menus in the grid, which would otherwise be hundreds of tab stops. */
export function TypeOptions({ table, options, onChange }: Props & { table: InspectReport }) {
  const [name, setName] = useState<string>();
  const column = table.columns.find((each) => each.name === name) ?? table.columns[0];
  if (!column) return null;
  return (
    <div class="fields">
      <Select
        label="Column"
        value={column.name}
        choices={table.columns.map((each) => each.name)}
        onChange={setName}
      />
      <Select
        label="Its type"
        value={column.type}
        choices={typeChoices(table)}
        onChange={(type) => onChange(retyped(options, column.name, type))}
      />
    </div>
  );
}

export function FileOptions({ guesses = UNGUESSED, options, onChange }: Props) {
  const titled = guesses.filter(({ option }) => option in TITLES);
  const onePerOption = titled.filter(
    (guess) => guess === titled.find(({ option }) => option === guess.option),
  );
  return (
    <div class="fields">
      {onePerOption.map(({ option, value, choices }) => {
        const numeric = ROW_OPTIONS.includes(option);
        const field = {
          name: option,
          help: option === "header_row" ? "0 for none." : undefined,
          label: TITLES[option] ?? option,
          value: `${value === "" ? (options[option] ?? "") : value}`,
          onChange: (text: string) =>
            onChange({ ...options, [option]: numeric ? asCount(text) : text || null }),
        };
        return choices.length > 0 ? (
          <Select
            key={option}
            {...field}
            choices={choices.map((choice) => [choice, titleOf(option, choice)])}
          />
        ) : (
          <Input key={option} {...field} numeric={numeric} hint="guessed" />
        );
      })}
    </div>
  );
}

export function CellOptions({ guesses = [], options, onChange }: Props) {
  const listed = (option: string) => (options[option] as unknown[] | undefined)?.join(", ");
  const split = (text: string) => text.split(/\s*,\s*/).filter(Boolean);
  const marks = (option: string) =>
    guesses
      .filter((guess) => guess.option === option)
      .map(({ column, value }) => `${[value].flat().join(", ")} in ${column}`)
      .join("; ");
  return (
    <>
      {marks("missing") && <p class="quiet">Read as missing: {marks("missing")}.</p>}
      {marks("not_missing") && <p class="quiet">Kept as categories: {marks("not_missing")}.</p>}
      <div class="fields">
        <Input
          label="Also missing"
          hint="such as -999, tbd"
          value={listed("missing")}
          onChange={(text) => onChange({ ...options, missing: split(text) })}
        />
        <Input
          label="Not missing"
          hint="such as NA"
          value={listed("not_missing")}
          onChange={(text) => onChange({ ...options, not_missing: split(text) })}
        />
        <Input
          label="Rows to skip"
          hint="such as 7, 12"
          value={listed("skip_rows")}
          onChange={(text) => onChange({ ...options, skip_rows: split(text).map(asCount) })}
        />
      </div>
      <Checkbox
        checked={options.keep_case === true}
        onChange={(keep_case) => onChange({ ...options, keep_case })}
      >
        Keep Yes and YES as two categories
      </Checkbox>
    </>
  );
}
