/** Which models run, how thoroughly and where. These choices hold for every table. */

import type { ComponentChildren } from "preact";
import type { Count, Precision, RunChoices } from "../engine/types";
import { asCount, asNumber, Disclosure, Input, Select } from "./controls";
import { useModels } from "./platform/useModels";
import { useSetting } from "./remembered";

const RUNNERS: [RunChoices["runner"], string][] = [
  ["auto", "GPU if usable"],
  ["webgpu", "WebGPU only"],
  ["wasm", "CPU (WASM)"],
];

const PRECISIONS: [Precision, string][] = [
  ["fp32", "Full (fp32)"],
  ["fp16", "Half (fp16), if usable"],
];

/** Null stands for Python's default. */
const DEFAULTS = {
  runner: "auto" as RunChoices["runner"],
  precision: "fp32" as Precision,
  weights: null as string | null,
  ensemble: null as Count,
  context_rows: null as Count,
  context_columns: null as Count,
  interval: null as Count,
  repeats: null as Count,
  budget: null as Count,
  left_out: [] as string[],
  importance: true,
  compare_random: false,
  resume: true,
};

/** `offer` in foldwise.browser.forms.models. */
export interface Offer {
  contenders: string[];
  baselines: string[];
  model: string;
  budget: number;
  interval: number;
  ensemble: number;
  /** A target with one value cannot be evaluated, but it can be filled. */
  fills_untested: boolean;
}

export type ModelChoices = typeof DEFAULTS;
export type Choosing = ReturnType<typeof useModelChoices>;

export function useModelChoices() {
  const [stored, choose] = useSetting("models", "Choices of models and speed", DEFAULTS);
  const weights = [...new Set(useModels().map(({ name }) => name))];
  // Weights that were chosen once may have been removed since.
  const choices = { ...stored, weights: weights.find((name) => name === stored.weights) ?? null };
  return { choices, choose, weights };
}

interface Props {
  choosing: Choosing;
  offer?: Offer;
  brief?: string;
  isRegression: boolean;
  /** The job's own choices, which come first. */
  children?: ComponentChildren;
  fields?: ComponentChildren;
}

export function ModelOptions({
  choosing: { choices, choose, weights },
  offer,
  brief,
  isRegression,
  children,
  fields,
}: Props) {
  const counting = (name: "ensemble" | "context_rows" | "context_columns") => ({
    numeric: true,
    value: choices[name],
    onChange: (text: string) => choose({ [name]: asCount(text) }),
  });
  return (
    <Disclosure title="Models and speed" brief={brief}>
      {children}
      <div class="fields">
        {fields}
        {isRegression && (
          <Input
            label="Interval"
            hint={offer?.interval}
            help="The share of true values that a prediction’s range should hold."
            numeric
            value={choices.interval}
            onChange={(text) => choose({ interval: asNumber(text) })}
          />
        )}
      </div>
      <p class="quiet">TabICL is a neural network that was trained beforehand on many tables.</p>
      <div class="fields">
        <Select
          label="Weights"
          value={choices.weights}
          choices={[["", "Best available"], ...weights]}
          onChange={(name) => choose({ weights: name || null })}
        />
        <Select
          label="Run on"
          value={choices.runner}
          choices={RUNNERS}
          onChange={(runner) => choose({ runner: runner as RunChoices["runner"] })}
        />
        <Select
          label="Precision"
          help="Half needs a GPU that has it, and is less exact."
          value={choices.precision}
          choices={PRECISIONS}
          onChange={(precision) => choose({ precision: precision as Precision })}
        />
        <Input
          label="Ensemble members"
          hint={offer?.ensemble}
          help="Fewer are faster, and a little worse."
          {...counting("ensemble")}
        />
        <Input
          label="Context rows"
          hint="all that fit"
          help="It learns from a sample of this many."
          {...counting("context_rows")}
        />
        <Input label="Context columns" hint="all that fit" {...counting("context_columns")} />
      </div>
    </Disclosure>
  );
}
