/** The rubric as a form. Python checks it as it changes, and reads and writes its file. */

import type { Engine } from "../../engine/engine";
import { rubrics } from "../../engine/storage/shelves";
import { count, counted } from "../../views/format";
import { asNumber, Disclosure, FileButton, Input, Select } from "../controls";
import { download } from "../download";
import { useStored } from "../platform/useWatched";
import { useCall } from "../useCall";
import { BLANKS, CriterionEditor } from "./CriterionEditor";
import { type Criterion, type Rubric, wholeRubric } from "./setup";
import type { Choices } from "./useSetup";

const listRubrics = () => rubrics.list();

export function RubricEditor({ engine, choices }: { engine: Engine; choices: Choices }) {
  const { rubric, editRubric, attempt } = choices;
  const whole = rubric && wholeRubric(rubric, choices.options);
  const file = useCall<string>(engine, "checking.write_rubric", whole && { rubric: whole });
  const standing = file.result ? "The rubric is complete." : file.failure?.message;
  const others = useStored(listRubrics) ?? [];
  const criteria = rubric?.criteria ?? [];
  const edit = (part: Partial<Rubric>) => editRubric((before) => ({ ...before, ...part }));
  const editCriteria = (change: (before: Criterion[]) => Criterion[]) =>
    editRubric((before) => ({ ...before, criteria: change(before.criteria) }));
  const load = async (given: File) =>
    choices.adoptRubric(
      await engine.call("checking.read_rubric", { text: await given.text(), name: given.name }),
    );
  const save = async () =>
    download("rubric.toml", await engine.call<string>("checking.write_rubric", { rubric: whole }));

  return (
    <Disclosure
      title="The rubric"
      brief={rubric ? counted(criteria.length, "criterion", "criteria") : "none"}
      needsAttention={choices.form === "grades" && choices.shown.has("passed") && !choices.options.passed}
    >
      <p class="quiet">
        If each case was graded on several points, name them here. A miss fails that case. A miss on a
        material point is a hard fail, and blocks the whole release.
      </p>
      {rubric && (
        <div class="fields">
          <Input label="Rubric name" value={rubric.name} onChange={(name) => edit({ name: name || null })} />
          <Input
            label="Misses allowed"
            hint="0"
            help="A case with more fails."
            numeric
            value={rubric.allowed_misses || null}
            onChange={(text) => edit({ allowed_misses: asNumber(text) })}
          />
          <Select
            label="A blank grade"
            value={rubric.blank ?? "error"}
            choices={BLANKS}
            onChange={(blank) => edit({ blank })}
          />
        </div>
      )}
      {rubric?.expected && (
        <p class="buttons">
          It lists {count(rubric.expected.length)} cases that must all be there.
          <button type="button" class="small plain" onClick={() => edit({ expected: null })}>
            Remove the list
          </button>
        </p>
      )}
      {criteria.map((criterion, at) => (
        <CriterionEditor
          key={`${at} of ${criteria.length}`}
          title={`Criterion ${at + 1}`}
          criterion={criterion}
          columns={choices.allColumns}
          onChange={(part) => editCriteria((before) => before.with(at, { ...before[at], ...part }))}
          onRemove={() => editCriteria((before) => before.toSpliced(at, 1))}
        />
      ))}
      <p role="status" class={file.result ? "quiet" : "audit-fault"}>
        {rubric && (choices.options.threshold ? standing : "A rubric needs the “Pass rate needed” above.")}
      </p>
      <div class="buttons">
        <button type="button" onClick={() => editCriteria((before) => [...before, { type: "count" }])}>
          Add a criterion
        </button>
        <FileButton label="Load a rubric…" accept=".toml" onFile={(given) => attempt(() => load(given))} />
        {rubric && (
          <>
            <button type="button" disabled={!file.result} onClick={() => attempt(save)}>
              Save the rubric
            </button>
            <button
              type="button"
              class="plain"
              onClick={() =>
                (criteria.length === 0 || confirm("Remove the rubric and its criteria?")) &&
                editRubric(() => undefined)
              }
            >
              Remove the rubric
            </button>
          </>
        )}
      </div>
      {!rubric && others.length > 0 && (
        <div class="fields">
          <Select
            label="Or use an earlier one"
            value=""
            choices={[["", "Choose…"], ...others.map(({ key, title }): [string, string] => [key, title])]}
            onChange={(key) => rubrics.get(key).then((earlier) => earlier && choices.adoptRubric(earlier))}
          />
        </div>
      )}
    </Disclosure>
  );
}
