import type { Failure } from "../../engine/engine";
import { Alert, Working } from "../controls";

interface Props {
  run: {
    active: boolean;
    stopping?: boolean;
    progress?: { share: number; seconds_left: number };
    report?: unknown;
    failure?: Failure;
    isOutdated: boolean;
    stop(): void;
  };
  /** What the bar measures, and the verb that starts the job again. */
  label: string;
  verb: string;
  doing: string;
  outcome: string;
}

/** A job's progress and its Stop button, or else how it ended. */
export function RunStatus({ run, label, verb, doing, outcome }: Props) {
  const { active, stopping, progress, report, isOutdated } = run;
  return (
    <>
      {active ? (
        <Working
          label={label}
          share={progress?.share}
          secondsLeft={stopping ? undefined : progress?.seconds_left}
          onStop={stopping ? undefined : run.stop}
        >
          {stopping ? "Stopped. Gathering what is finished…" : doing}
        </Working>
      ) : (
        <p class="outcome" role="status">
          {outcome}{" "}
          {isOutdated && report !== undefined && (
            <mark>Your choices have changed since. {verb} again to use them.</mark>
          )}
        </p>
      )}
      <Alert failure={run.failure} />
    </>
  );
}
