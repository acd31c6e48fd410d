/** Storing a table's reading options and question as they change, and taking over another tab's. */

import { useEffect, useRef } from "preact/hooks";
import { isSame, type Merge, mergeFields } from "../engine/storage/merging";
import { settings } from "../engine/storage/shelves";
import type { OpenTable, Reading } from "./open/useTable";
import type { Asking } from "./question/useProblem";
import { type TableChoices, tableKey } from "./remembered";
import { useChanged } from "./useChanged";

/** Only a tab that `isFree` takes them over, since a new reading would cost it a run or a result's rows. */
export function useTableChoices(
  opened: OpenTable,
  reread: Reading["reread"],
  asking: Asking,
  isFree: boolean,
) {
  const key = tableKey(opened.firstDigest);
  const { question } = asking;
  const known = useRef<TableChoices>({ reading: opened.options, question });

  function store(part: Partial<TableChoices>) {
    const [before, after] = [known.current, { ...known.current, ...part }];
    known.current = after;
    if (!isSame(before, after)) settings.amend(key, before, after, `Choices for ${opened.table.name}`, merge);
  }
  useChanged(() => store({ reading: opened.options }), [opened.options]);
  useChanged(() => store({ question }), [question]);

  const adopt = useRef((_: TableChoices) => {});
  adopt.current = (theirs) => {
    if (!isFree || theirs.reading.sheet !== opened.options.sheet) return;
    if (!question || theirs.question?.target === question.target) {
      known.current = { ...known.current, question: theirs.question };
      if (!isSame(theirs.question, question)) asking.ask(theirs.question);
    }
    if (!isSame(theirs.reading, opened.options)) {
      known.current = { ...known.current, reading: theirs.reading };
      reread(theirs.reading);
    }
  };
  useEffect(() => settings.watch<TableChoices>(key, (theirs) => theirs && adopt.current(theirs)), [key]);
}

/** Choices for another sheet, or about another target, do not mix with these. */
const merge: Merge<TableChoices> = (before, after = { reading: {} }, stored = after) => {
  const isSameSheet = stored.reading.sheet === after.reading.sheet;
  const isSameTarget = !after.question || stored.question?.target === after.question.target;
  const merged = (isSameSheet && mergeFields(before, after, stored)) || after;
  const choices = isSameTarget ? merged : { ...merged, question: after.question };
  return choices.question || Object.keys(choices.reading).length > 0 ? choices : undefined;
};
