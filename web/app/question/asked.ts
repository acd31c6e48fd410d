/** Changes to a question that keep its parts consistent. */

import { OPTIONS } from "../../engine/generated";
import type { Asked } from "./types";

export const NO_TIME = {
  time: null,
  horizon: null,
  gap: null,
  calendar: undefined,
  forecast: undefined,
  aggregate: undefined,
  every: undefined,
};

export const boundTo = (question: Asked, onChange: (part: Partial<Asked>) => void) => ({
  of: OPTIONS.Question,
  values: question,
  onChange,
});

/** How the rows are split and which columns are known still hold, since they are facts about the table. */
export function retargeted(question: Asked | undefined, target: string): Asked {
  if (!question) return { target };
  const others = (names?: string[]) => names?.filter((name) => name !== target);
  return {
    ...question,
    ...(question.time === target && NO_TIME),
    target,
    task: null,
    positive: null,
    keep: [],
    group: others(question.group),
    returning: others(question.returning),
    exclude: others(question.exclude),
  };
}

/** Several columns, such as Year and Month, have the one name that reports give them. */
export const timeName = (time: Asked["time"]) => [time ?? []].flat().join(" + ") || undefined;

/** Whether the user has left the kind of test to Foldwise. */
export const isOpen = ({ regime, group, time, returning }: Asked) =>
  regime !== "iid" && !group?.length && !time && !returning?.length;

/** As Python takes it. Returning entities are tested at random or, with a time column, are the series. */
export function forEngine({ returning, ...question }: Asked): Asked {
  if (question.group?.length) return question;
  if (question.time) return { ...question, group: returning };
  return returning?.length ? { ...question, regime: "iid" } : question;
}
