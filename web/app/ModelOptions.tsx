/** Which models run, how thoroughly and where. These choices hold for every table. */

import type { ComponentChildren } from "preact";
import { OPTIONS } from "../engine/generated";
import type { Place } from "../engine/jobs";
import {
  type Controls,
  Disclosure,
  OptionControl,
  OptionControls,
  Select,
  unplaced,
  type Values,
} from "./controls";
import { useModels } from "./platform/useModels";
import { useSetting } from "./remembered";

const RUNNERS: [Place["runner"], string][] = [
  ["auto", "GPU if usable"],
  ["webgpu", "WebGPU only"],
  ["wasm", "CPU (WASM)"],
];
const OF_TABICL = ["precision", "ensemble", "context_rows", "context_columns"];

/** The options of each job that are remembered. The rest of predicting's belong to one target, or to no control. */
export const USUAL = {
  evaluate: unplaced(OPTIONS.EvaluateOptions, []),
  predict: unplaced(OPTIONS.PredictOptions, ["model", "threshold", "costs", "top", "repeats"]),
};

export interface ModelChoices extends Place, Values {
  left_out: string[];
  resume: boolean;
}

/** Ticks and menus hold their defaults, and an empty field is null. */
const untouched = (of: Controls, names: string[]): Values =>
  Object.fromEntries(
    names.map((name) => [
      name,
      of[name]?.kind === "boolean" || of[name]?.choices.length ? of[name].default : null,
    ]),
  );

const DEFAULTS: ModelChoices = {
  ...untouched(OPTIONS.PredictOptions, USUAL.predict),
  ...untouched(OPTIONS.EvaluateOptions, USUAL.evaluate),
  ...{ runner: "auto", weights: null, left_out: [], importance: true, resume: true },
};

export const usualOf = (job: keyof typeof USUAL, choices: ModelChoices): Values =>
  Object.fromEntries(USUAL[job].map((name) => [name, choices[name]]));

export type Choosing = ReturnType<typeof useModelChoices>;

export function useModelChoices() {
  const [stored, choose] = useSetting("models", "Choices of models and speed", DEFAULTS);
  const weights = [...new Set(useModels().map(({ name }) => name))];
  // Weights that were chosen once may have been removed since.
  const choices: ModelChoices = {
    ...stored,
    weights: weights.find((name) => name === stored.weights) ?? null,
  };
  return { choices, choose, weights };
}

interface Props {
  job: keyof typeof USUAL;
  /** The job's options, and those of them that it shows elsewhere or not at all. */
  of: Controls;
  placed: string[];
  choosing: Choosing;
  brief?: string;
  isRegression: boolean;
  /** The job's own choices, which come first. */
  children?: ComponentChildren;
}

export function ModelOptions({ job, of, placed, choosing, brief, isRegression, children }: Props) {
  const { choices, choose, weights } = choosing;
  const bound = { of, values: choices, onChange: choose };
  const elsewhere = [...placed, ...OF_TABICL, !isRegression && "interval"];
  return (
    <Disclosure title="Models and speed" brief={brief}>
      {children}
      <OptionControls {...bound} names={USUAL[job].filter((name) => !elsewhere.includes(name))} />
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
          onChange={(runner) => choose({ runner: runner as Place["runner"] })}
        />
        {OF_TABICL.map((name) => (
          <OptionControl key={name} name={name} {...bound} />
        ))}
      </div>
    </Disclosure>
  );
}
