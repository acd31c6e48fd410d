/** A tournament's report as the views read it. */

import type { Problem, SplitName, Table } from "../../engine/generated";

export interface Entrant {
  name: string;
  kind: "model" | "blend" | "estimator" | "predictions";
  parts: string[];
  about: string | null;
}

export interface Placing {
  entrant: string;
  mean_rank: number | null;
  win_rate: number | null;
  improvability: number | null;
  mean_split_seconds: number | null;
}

export interface Standing extends Placing {
  elo: number | null;
  elo_interval: [number, number] | null;
  separated: "above" | "below" | null;
  forfeited_splits: number;
}

export interface Board {
  tables: string[];
  anchor: string | null;
  standings: Standing[];
  notes: string[];
}

export interface TableResult extends Placing {
  mean_error: number | null;
  errors: (number | null)[];
}

export interface PlayedTable extends Problem {
  table: Table;
  name: string;
  credit: { origin?: string; licence?: string };
  metric: string;
  splits: SplitName[];
  results: TableResult[];
  notes: string[];
}

export interface Failure {
  table: string;
  entrant: string | null;
  splits: number | null;
  message: string;
}

export interface TournamentReport {
  job: "tournament";
  index: string | null;
  verdict: string;
  entrants: Entrant[];
  overall: Board;
  by_regime: Record<string, Board>;
  by_task: Record<string, Board>;
  tables: PlayedTable[];
  failures: Failure[];
  settings: { repeats: number | null; ensemble: number };
  run: {
    pool: "local" | "dask";
    threads: number;
    weights: Record<string, { name: string; digest: string }>;
    computed: number;
    reused: number;
    versions: Record<string, string>;
  };
}
