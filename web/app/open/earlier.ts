/** What was stored for a file while it read otherwise is found by reading it that way again. */

import type { Engine } from "../../engine/engine";
import { type InspectReport, OPTIONS, type ReadOptions, type RelabelLog } from "../../engine/generated";
import { reviews, settings } from "../../engine/storage/shelves";
import { recallChoices, type TableChoices } from "../remembered";

/** A larger file is read again only if a record bears its name. */
const QUICKLY_READ_BYTES = 2 ** 20;
const NO_GUESSES = Object.fromEntries(
  Object.entries(OPTIONS.ReadOptions).flatMap(([name, each]) =>
    each.default === true ? [[name, false]] : [],
  ),
);

/** The choices of an earlier visit, with whatever else gives the table the rows that it had then. */
export async function storedChoices(
  engine: Engine,
  file: File,
  first: InspectReport,
): Promise<TableChoices | undefined> {
  const [own, reviewed] = [await recallChoices(first.digest), await reviews.list()];
  for (const { key } of first.tidied ? reviewed : []) {
    const log = key.includes(first.digest) && (await reviews.get<RelabelLog>(key));
    if (log && !log.table.tidied) return { ...own, reading: { ...own?.reading, tidy_cells: false } };
  }
  if (own) return own;

  const records = [...(await settings.list()), ...reviewed].filter(({ key }) => /t1-/.test(key));
  const isStored = (digest: string) => records.some(({ key }) => key.includes(digest));
  const isLikely = records.some(({ title }) => file.size < QUICKLY_READ_BYTES || title.includes(file.name));
  const found = isLikely && !isStored(first.digest) && (await search(engine, file, isStored));
  if (!found) return undefined;
  const choices = await recallChoices(found.digest);
  // Another sheet or header row may call for guesses that the first reading did not.
  const given = Object.keys(choices?.reading ?? {}).length > 0 && { ...NO_GUESSES, ...choices?.reading };
  return { ...choices, reading: { ...found.reading, ...given } };
}

/** The reading that a report, a log or a split file was made with, if that is not the open table's. */
export async function readingCitedIn(engine: Engine, file: File, stored: string) {
  return (await search(engine, file, (digest) => stored.includes(digest), stored))?.reading;
}

async function search(engine: Engine, file: File, isWanted: (digest: string) => boolean, stored?: string) {
  for (const reading of await engine.call<ReadOptions[]>("page.earlier_readings", { stored })) {
    const table = await engine.read(file, reading, { slot: null }).catch(() => undefined);
    if (table && isWanted(table.digest)) return { reading, digest: table.digest };
  }
  return undefined;
}
