import { asNumber, Checkbox, Input, Select } from "../controls";
import type { Count } from "../controls/fields";
import { orNone } from "./fields";
import type { Criterion } from "./setup";

export const BLANKS: [string, string][] = [
  ["error", "Is a mistake"],
  ["miss", "Is a miss"],
  ["skip", "Does not apply"],
];
const GRADINGS: [string, string][] = [
  ["marks", "Pass or fail"],
  ["score", "A score to reach"],
  ["percent", "A percentage"],
];
/** The keys that mean something else under another way of grading. */
const UNSET: Criterion = {
  cleared: null,
  missed: null,
  minimum: null,
  out_of: null,
  material: null,
  material_below: null,
};

interface Props {
  title: string;
  criterion: Criterion;
  columns: string[];
  onChange(part: Criterion): void;
  onRemove(): void;
}

export function CriterionEditor({ title, criterion, columns, onChange, onRemove }: Props) {
  const { name, type, minimum, material, material_column } = criterion;
  const column = criterion.column ?? name;
  const grading = type === "percent" ? type : minimum == null ? "marks" : "score";
  const regrade = (to: string) =>
    onChange({ ...UNSET, type: to === "percent" ? to : "count", minimum: to === "score" ? 1 : null });
  const marks = (key: "cleared" | "missed" | "material", label: string, hint: string, help: string) => {
    const listed = criterion[key];
    const change = (text: string) =>
      onChange({
        [key]: text
          ? text
              .split(";")
              .map((mark) => mark.trim())
              .filter(Boolean)
          : null,
      });
    return (
      <Input
        label={label}
        hint={hint}
        help={help}
        value={Array.isArray(listed) ? listed.join("; ") : ""}
        onChange={change}
      />
    );
  };
  const bound = (key: "minimum" | "material_below", label: string, help: string) => (
    <Input
      label={label}
      help={help}
      hint={grading === "percent" ? "such as 80%" : undefined}
      value={grading === "percent" ? inPercent(criterion[key]) : criterion[key]}
      onChange={(text) => onChange({ [key]: asNumber(text) })}
    />
  );

  return (
    <fieldset class="check-criterion">
      <legend>{title}</legend>
      <div class="fields">
        <Select
          label="Column"
          value={column}
          choices={orNone("Choose…", columns, column)}
          onChange={(chosen) => onChange({ column: chosen || null })}
        />
        <Input
          label="Name"
          hint={column ?? undefined}
          value={name}
          onChange={(text) => onChange({ name: text || null, column })}
        />
        <Select label="Graded as" value={grading} choices={GRADINGS} onChange={regrade} />
        <Select
          label="A blank here"
          value={criterion.blank}
          choices={[["", "As in the rubric"], ...BLANKS]}
          onChange={(blank) => onChange({ blank: blank || null })}
        />
      </div>
      <div class="fields">
        {grading === "marks" ? (
          <>
            {marks("cleared", "Marks that clear it", "pass; yes; 1", "Put ; between marks.")}
            {marks("missed", "Marks for a miss", "fail; no; 0", "Besides the usual ones.")}
            {material !== true &&
              marks("material", "Marks for a material miss", "none", "Each is a hard fail.")}
          </>
        ) : (
          <>
            {bound("minimum", "Minimum", "Less is a miss.")}
            {bound("material_below", "Material below", "Less is a hard fail.")}
          </>
        )}
        {grading === "percent" && (
          <Input
            label="Out of"
            hint="1, or cells with %"
            help="The highest score."
            numeric
            value={criterion.out_of}
            onChange={(text) => onChange({ out_of: asNumber(text) })}
          />
        )}
        <Select
          label="Material column"
          help="If it says yes, the miss is material."
          value={material_column}
          choices={orNone("None", columns, material_column)}
          onChange={(chosen) => onChange({ material_column: chosen || null })}
        />
      </div>
      <div class="buttons">
        <Checkbox checked={material === true} onChange={(isOn) => onChange({ material: isOn || null })}>
          Every miss is material
        </Checkbox>
        <Checkbox
          checked={criterion.decides === false}
          onChange={(isOn) => onChange({ decides: isOn ? false : null })}
        >
          Only report plain misses: they fail no case
        </Checkbox>
        <button type="button" class="small plain" onClick={onRemove}>
          Remove {title.toLowerCase()}
        </button>
      </div>
    </fieldset>
  );
}

const inPercent = (value: Count | undefined) =>
  typeof value === "number" && value <= 1 ? `${Number((100 * value).toPrecision(12))}%` : value;
