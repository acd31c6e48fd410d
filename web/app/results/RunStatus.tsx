import { Alert, Working } from "../controls";
import type { JobState } from "../useJob";

interface Props {
  run: JobState<unknown> & { isOutdated?: boolean; stop(): void };
  /** What the bar measures, and the verb that starts the job again. */
  label: string;
  verb: string;
  doing: string;
  outcome: string;
}

/** A job's progress and its Stop button, or else how it ended. */
export function RunStatus({ run, label, verb, doing, outcome }: Props) {
  const { active, stopped, progress, report, isOutdated } = run;
  return (
    <>
      {active ? (
        <Working
          label={label}
          share={progress?.share}
          secondsLeft={stopped ? undefined : (progress?.seconds_left ?? undefined)}
          onStop={stopped ? undefined : run.stop}
        >
          {stopped ? "Stopped. Gathering what is finished…" : doing}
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
