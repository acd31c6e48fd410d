import { useLayoutEffect, useState } from "preact/hooks";
import { asFailure, type Engine, type Failure } from "../engine/engine";
import type { Jobs } from "../engine/generated";
import type { Extra, JobName } from "../engine/jobs";
import { useWatched } from "./platform/useWatched";

interface Reply<Result> {
  result?: Result;
  failure?: Failure;
}

/**
 * Python's reply to a call that changes nothing. It is asked again when `args` or `subject` change, and after a
 * restart; without `args` it is not asked. The last reply stays until the next, but is no longer `isCurrent`.
 */
export function useCall<Result>(engine: Engine, method: string, args: object | undefined, subject?: unknown) {
  const [reply, setReply] = useState<Reply<Result> & { asked?: string; subject?: unknown }>({});
  const [asked, isDown] = [JSON.stringify(args), useWatched(engine.failure) !== undefined];
  useLayoutEffect(() => {
    if (!args || isDown) return;
    let isLatest = true;
    const take = (next: Reply<Result>) => isLatest && setReply({ ...next, asked, subject });
    engine.call<Result>(method, args).then(
      (result) => take({ result }),
      (error) => take({ failure: asFailure(error) }),
    );
    return () => {
      isLatest = false;
    };
  }, [engine, method, asked, subject, isDown]);
  const isCurrent = args !== undefined && reply.asked === asked && reply.subject === subject;
  return { result: reply.result, failure: reply.failure, isCurrent };
}

/** Likewise for an extra of a job's last run. */
export const useExtra = <Job extends JobName, Name extends Extra<Job>>(
  engine: Engine,
  job: Job,
  extra: Name,
  args: (Jobs[Job]["takes"][Name] & object) | undefined,
  subject: unknown,
) => useCall<Jobs[Job]["gives"][Name]>(engine, "session.ask", args && { ...args, job, extra }, subject);
