/** Which columns hold what. The first few controls are enough for most sheets. */

import { counted, modelTitle } from "../../views/format";
import { Disclosure, Select } from "../controls";
import { orNone, Pick, Several, SideFile, Switch, Typed } from "./fields";
import type { Choices } from "./useSetup";

const TASKS: [string, string][] = [
  ["binary", "Two classes"],
  ["multiclass", "Several classes"],
  ["multilabel", "Several labels in a cell"],
  ["regression", "Numbers"],
  ["forecast", "A forecast"],
  ["ranking", "A ranking"],
  ["clustering", "Clusters"],
];
const TRIALS: [string, string][] = [
  ["majority", "Most trials pass"],
  ["any", "Any trial passes"],
  ["first", "The first trial passes"],
  ["none", "There are no trials"],
];

export function MainColumns({ choices }: { choices: Choices }) {
  const on = { choices };
  const { columns, answerColumns, models, form, options } = choices;
  const forgetClasses = () => choices.set({ probability: undefined, positive: null });
  const isRanking = options.task === "ranking";
  return (
    <>
      <div class="fields">
        <Pick
          {...on}
          option="actual"
          label="Actual"
          help={isRanking ? "How relevant each item is." : "The true values."}
          among={columns}
          none="Choose…"
          onChange={forgetClasses}
        />
        <Pick
          {...on}
          option="predicted"
          label="Predicted"
          help={isRanking ? "A higher score comes first." : "What the model said."}
          among={answerColumns}
          none="Choose…"
        />
        <Pick {...on} option="task" label="Treat it as" among={TASKS} none="Whatever fits" />
        {form === "grades" && <Passed choices={choices} />}
        <Pick
          {...on}
          option="model"
          label="Model"
          among={models.map((name) => [name, modelTitle(name)])}
          none="The blend, if it ran"
        />
        <Pick {...on} option="query" label="Query" help="Rows that share it are one list." />
        <Typed {...on} option="k" label="Items that count" />
        <Pick {...on} option="series" label="Series" help="If the table has several." />
        {options.task === "forecast" && (
          <Pick {...on} option="time" label="Time column" none="The rows’ order" />
        )}
        <Typed {...on} option="season" label="Season" hint="1" help="Rows in one season." />
      </div>
      <Switch {...on} option="ranks" label="The predictions are ranks, where 1 comes first" />
      <Several {...on} option="feature" label="The columns that were clustered" />
      <SideFile {...on} of="history" label="Choose the history…">
        The rows that the forecast learned from, if they are not at the top of this table.
      </SideFile>
      <SideFile {...on} of="source" label="Choose the evaluated table…">
        It lets you see each case, and sort the cases by any of its columns.
      </SideFile>
    </>
  );
}

function Passed({ choices }: { choices: Choices }) {
  return (
    <Pick
      choices={choices}
      option="passed"
      label="Pass or fail"
      help="A column with each case’s overall grade."
    />
  );
}

export function AuditColumns({ choices }: { choices: Choices }) {
  const on = { choices };
  const byLabel = choices.labels.length > 0 && !choices.shown.has("tolerance");
  return (
    <>
      <Typed
        {...on}
        option="threshold"
        label="Pass rate needed"
        hint="such as 85%"
        help="For a verdict on readiness."
        isText
      />
      <Pick
        {...on}
        option="kind"
        label="Kind of case"
        none={byLabel ? "Its actual class" : "None"}
        help="Results are split by it."
      />
      <Typed
        {...on}
        option="tolerance"
        label="Tolerance"
        hint="such as 5 or 10%"
        help="How far off a number may be, and pass."
        isText
      />
    </>
  );
}

export function Probabilities({ choices }: { choices: Choices }) {
  if (!choices.shown.has("probability")) return null;
  const given = new Map(Object.entries(choices.options.probability ?? {}));
  const choose = (label: string, column: string) =>
    choices.set({
      probability: Object.fromEntries([...new Map(given).set(label, column)].filter(([, each]) => each)),
    });
  return (
    <Disclosure title="Probabilities" brief={given.size > 0 ? counted(given.size, "column") : "none"}>
      <p class="quiet">
        If the model said how sure it was of each class, name those columns. They give more scores, and let
        the audit find wrong labels, provided that the model did not learn from these rows. Of two classes,
        one column is enough.
      </p>
      <div class="fields">
        {[...new Set([...choices.labels, ...given.keys()])].map((label) => (
          <Select
            key={label}
            label={`Probability of “${label}”`}
            value={given.get(label)}
            choices={orNone("None", choices.answerColumns, given.get(label))}
            onChange={(column) => choose(label, column)}
          />
        ))}
      </div>
    </Disclosure>
  );
}

export function MoreOptions({ choices }: { choices: Choices }) {
  const on = { choices };
  const { options, form, answerColumns } = choices;
  return (
    <Disclosure title="Trials, groups and more">
      <div class="fields">
        <Pick
          {...on}
          option="case"
          label="Case"
          none="Whatever fits"
          help="Rows that share it are trials of one case, which counts once."
        />
        <Pick {...on} option="trials" label="A case passes if" among={TRIALS} none="All trials pass" />
        <Pick {...on} option="group" label="Group" help="If several cases belong to one person or thing." />
        {options.task !== "forecast" && (
          <Pick {...on} option="time" label="Time column" help="If cases that are close in time are alike." />
        )}
        <Pick {...on} option="sample_weight" label="Sample weight" help="If some rows count for more." />
        {form === "labels" && <Passed choices={choices} />}
        <Pick
          {...on}
          option="positive"
          label="Class to look for"
          among={choices.labels}
          none="The rarer of two"
        />
        <Typed {...on} option="label_separator" label="Label separator" hint="; | or ," isText />
        <Pick
          {...on}
          option="low"
          label="Low"
          among={answerColumns}
          help="The lower end of a predicted range."
        />
        <Pick {...on} option="high" label="High" among={answerColumns} help="Its upper end." />
        <Typed {...on} option="feature_count" label="Feature count" help="For adjusted R²." />
        <Typed
          {...on}
          option="min_cases"
          label="Fewest of a class"
          help="A class with fewer is too thin to judge."
        />
        <Typed {...on} option="level" label="Level" help="Of the likely ranges." />
        <Typed {...on} option="resamples" label="Resamples" help="0 is fastest, and gives fewer ranges." />
        <Typed {...on} option="seed" label="Seed" />
      </div>
      <Switch {...on} option="skip_blank" label="Skip blank predictions" />
      <SideFile {...on} of="predictions" label="Choose a file of predictions…">
        If they are not in this table.
      </SideFile>
      <Several
        {...on}
        option="id"
        label="Id"
        help="Columns that match the two tables’ rows. Without any, they are matched by order."
        among={choices.columns.filter((name) => answerColumns.includes(name))}
      />
      <SideFile {...on} of="expected" label="Choose the expected cases…">
        A list of the cases that must all be there.
      </SideFile>
      <Several
        {...on}
        option="input"
        label="Columns that make a duplicate"
        help="Cases that agree in these should have one label. Without any, the audit uses all that describe a case."
      />
    </Disclosure>
  );
}
