import type { ComponentChildren } from "preact";
import { TABS } from "./tabs";

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

interface Props {
  chosen: string;
  /** While a job runs, the others wait. */
  disabled: boolean;
  onChoose(job: string): void;
  children: ComponentChildren;
}

export function JobTabs({ chosen, disabled, onChoose, children }: Props) {
  function step({ key }: KeyboardEvent, from: number) {
    const by = STEPS[key];
    const next = by && !disabled ? TABS.at((from + by) % TABS.length) : undefined;
    if (!next) return;
    onChoose(next.name);
    document.getElementById(`job-${next.name}`)?.focus();
  }
  return (
    <>
      <div class="jobs" role="tablist" aria-label="What to do">
        {TABS.map(({ name, title, about }, index) => (
          <button
            type="button"
            role="tab"
            key={name}
            id={`job-${name}`}
            aria-controls="job"
            aria-selected={name === chosen}
            tabIndex={name === chosen ? 0 : -1}
            disabled={disabled && name !== chosen}
            onClick={() => onChoose(name)}
            onKeyDown={(event) => step(event, index)}
          >
            <strong>{title}</strong> <span>{about}</span>
          </button>
        ))}
      </div>
      <div role="tabpanel" id="job" aria-labelledby={`job-${chosen}`}>
        {children}
      </div>
    </>
  );
}
