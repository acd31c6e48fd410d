/** What the page says while it works, and when it cannot. */

import { type ComponentChildren, createContext } from "preact";
import { useContext, useEffect, useRef } from "preact/hooks";
import type { Failure } from "../../engine/engine";
import { roughly } from "../../views/format";

/** How an alert gets the engine going again. While the engine is down, the page says so once, at its top. */
export const Recovery = createContext({ isDown: false, restart() {} });

/** The children are the ways forward. */
export function Alert({ failure, children }: { failure?: Failure; children?: ComponentChildren }) {
  const { isDown, restart } = useContext(Recovery);
  const box = useRef<HTMLDivElement>(null);
  // Its cause may be a drop or a control that is a screen away.
  useEffect(() => void box.current?.scrollIntoView({ block: "nearest" }), [failure?.message]);
  if (!failure || (failure.restart && isDown)) return null;
  return (
    <div class="alert" role="alert" ref={box}>
      <p>{failure.message}</p>
      {failure.restart ? (
        <button type="button" onClick={restart}>
          Restart the engine
        </button>
      ) : (
        children
      )}
    </div>
  );
}

interface WorkingProps {
  /** What the bar measures, for a screen reader. */
  label: string;
  /** From 0 to 1, where that is known. */
  share?: number;
  secondsLeft?: number;
  stopLabel?: string;
  onStop?(): void;
  children: ComponentChildren;
}

/** The time left is outside the status, or a screen reader would speak five times a second. */
export function Working({ label, share, secondsLeft, stopLabel = "Stop", onStop, children }: WorkingProps) {
  return (
    <div class="working">
      <span role="status">{children}</span>
      {share === undefined ? (
        <progress key="unknown" aria-label={label} />
      ) : (
        <progress key="known" aria-label={label} value={share} />
      )}
      {secondsLeft !== undefined && <small>about {roughly(secondsLeft)} left</small>}
      {onStop && (
        <button type="button" onClick={onStop}>
          {stopLabel}
        </button>
      )}
    </div>
  );
}
