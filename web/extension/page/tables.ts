/** The HTML tables of a page. All that comes back from a page is untrusted, and is only ever text. */

const LIMITS = { tables: 50, cells: 2_000_000, columns: 2000, characters: 100e6 };

export interface PageTable {
  title: string;
  rows: string[][];
}

export async function tablesOf(tabId: number): Promise<PageTable[]> {
  const frames = await chrome.scripting
    .executeScript({ target: { tabId, allFrames: true }, func: collectTables, args: [LIMITS] })
    .catch(() => {
      throw new Error(
        "Foldwise may read a page only after you click its toolbar icon there. Click it, and try again. " +
          "Chrome’s own pages cannot be read.",
      );
    });
  const found = frames.flatMap(({ result }): unknown => result).slice(0, LIMITS.tables);
  if (found.includes(null)) throw new Error("This page’s tables are too large to read. Save one as a file.");
  return found.filter(isTable);
}

export function asFile({ title, rows }: PageTable): File {
  const lines = rows.map((cells) => `${cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(",")}\n`);
  return new File(lines, `${title}.csv`);
}

function isTable(value: unknown): value is PageTable {
  const { title, rows } = Object(value);
  const isRow = (row: unknown) => Array.isArray(row) && row.every((cell) => typeof cell === "string");
  return typeof title === "string" && Array.isArray(rows) && rows.every(isRow);
}

/** Runs in the page, apart from its scripts, so it can use nothing outside itself. Null is too much. */
function collectTables(limits: typeof LIMITS): (PageTable | null)[] {
  // A sheet that is embedded in a page shows as a table, even if its owner has turned off downloads.
  if (location.hostname === "docs.google.com") return [];
  const left = { ...limits };
  // biome-ignore lint/performance/useDomNodeTextContent: hidden sort keys and scripts are not a cell's text.
  const textOf = (element?: HTMLElement | null) => element?.innerText.trim().replace(/\s+/g, " ") ?? "";

  function rowsOf(table: HTMLTableElement): string[][] | null {
    const shown = [...table.rows].filter((row) => row.checkVisibility());
    const rows = shown.map((): string[] => []);
    for (const [index, row] of shown.entries()) {
      let at = 0;
      for (const cell of row.cells) {
        while (rows[index]?.[at] !== undefined) at++;
        const text = textOf(cell);
        // A cell over several rows applies to each. One over several columns is a title, and stands once.
        for (const spanned of rows.slice(index, index + (cell.rowSpan || 1))) {
          left.cells -= cell.colSpan;
          left.characters -= text.length;
          if (left.cells < 0 || left.characters < 0 || at + cell.colSpan > limits.columns) return null;
          for (let more = 0; more < cell.colSpan; more++) spanned[at + more] = more ? "" : text;
        }
      }
    }
    return rows.map((cells) => Array.from(cells, (cell) => cell ?? ""));
  }

  function headingOf(table: HTMLTableElement): string {
    const before = table.previousElementSibling;
    return before instanceof HTMLHeadingElement ? textOf(before) : "";
  }

  // A table that holds another lays out the page.
  const tables = [...document.querySelectorAll("table")].filter(
    (table) => table.rows.length > 1 && table.checkVisibility() && !table.querySelector("table"),
  );
  return tables.slice(0, limits.tables).map((table, index) => {
    const title =
      textOf(table.caption) ||
      table.ariaLabel ||
      headingOf(table) ||
      `Table ${index + 1} of ${location.hostname}`;
    const rows = rowsOf(table);
    return rows && { title: title.slice(0, 80), rows };
  });
}
