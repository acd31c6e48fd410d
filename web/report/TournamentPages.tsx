import { useLayoutEffect, useRef } from "preact/hooks";
import type { TournamentReport } from "../engine/generated";
import { counted } from "../views/format";
import { Overview } from "../views/tournament/Overview";
import { addressOf, useChosenTable } from "../views/tournament/route";
import { TablePage } from "../views/tournament/TablePage";
import { Sheet } from "./Sheet";

/** leaderboard.html: the standings, and a page for each table. */
export function TournamentPages({ report }: { report: TournamentReport }) {
  const chosen = useChosenTable();
  const table = report.tables.find(({ name }) => name === chosen);
  const version = report.run.versions.foldwise;
  useTitleInView(table);
  if (!table) {
    const sizes = [counted(report.tables.length, "table"), counted(report.entrants.length, "entrant")];
    return (
      <Sheet
        above="Foldwise tournament"
        title="Which model does best?"
        facts={[report.index, ...sizes]}
        version={version}
      >
        <Overview report={report} />
      </Sheet>
    );
  }
  return (
    <Sheet
      above={<a href={addressOf()}>← The leaderboard</a>}
      title={`Predicting “${table.target.name}” in ${table.name}`}
      facts={[
        counted(table.table.rows ?? 0, "row"),
        `${counted(table.features.length, "column")} used`,
        counted(table.splits.length, "split"),
      ]}
      version={version}
    >
      <TablePage key={table.name} report={report} table={table} />
    </Sheet>
  );
}

/** Following a link starts the reader at the top, as another file would. */
function useTitleInView(page: unknown) {
  const shown = useRef(page);
  useLayoutEffect(() => {
    if (shown.current === page) return;
    shown.current = page;
    document.querySelector("h1")?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [page]);
}
