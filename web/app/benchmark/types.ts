/** The benchmark's JSON. `foldwise.jobs.benchmark.report` writes it. */

export interface Adapter {
  name: string;
  vendor: string;
  architecture: string;
  is_software: boolean;
  features: string[];
  largest_buffer: number;
}

export interface Row {
  title: string;
  status: "waiting" | "done" | "software" | "too_slow" | "failed";
  summary: string;
  passed?: boolean | null;
  meets_aim?: boolean | null;
  aim_seconds?: number | null;
  split_seconds?: number[];
}

export interface ModelResults {
  title: string;
  load_seconds: number | null;
  compile_seconds: number | null;
  parity: Row[];
  speed: Row[];
}

export interface Results {
  report: {
    precision: string;
    verdict: { passed: boolean | null; sentence: string };
    models: ModelResults[];
    partial: boolean;
  };
  text: string;
}
