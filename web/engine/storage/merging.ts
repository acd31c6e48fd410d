/** Two tabs may change one record, each from what it last saw. */

/** What to store when this tab has turned `before` into `after`, and storage holds `stored`. */
export type Merge<Value> = (before?: Value, after?: Value, stored?: Value) => Value | undefined;

type Fields = Record<string, unknown>;

const hasFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const isSame = (one: unknown, other: unknown): boolean =>
  JSON.stringify(one) === JSON.stringify(other);

/** Field by field: this tab's changes win, and all else stays as it is stored. A list is one value. */
export function mergeFields<Value>(before?: Value, after?: Value, stored?: Value): Value | undefined {
  if (isSame(before, after)) return stored;
  if (!hasFields(after) || !hasFields(stored)) return after;
  const known: Fields = hasFields(before) ? before : {};
  const fields = Object.keys({ ...stored, ...after }).map((name) => [
    name,
    mergeFields(known[name], after[name], stored[name]),
  ]);
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}
