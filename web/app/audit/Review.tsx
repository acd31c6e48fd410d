/** The review queue, one case at a time. */

import { useRef, useState } from "preact/hooks";
import type { Engine } from "../../engine/engine";
import type { AuditReport, Decision } from "../../engine/generated";
import { caseTitle, outOf } from "../../views/audit/wording";
import { Disclosure } from "../../views/Disclosure";
import { count, counted } from "../../views/format";
import { Card, FileButton } from "../controls";
import { Exports } from "../results/Exports";
import { jsonExport, tableExports } from "../results/files";
import { useExtra } from "../useCall";
import { ReviewCase } from "./ReviewCase";
import type { Reviewing } from "./useReview";
import { WholeQueue } from "./WholeQueue";

const MORE = 100;

interface Props {
  engine: Engine;
  report: AuditReport;
  review: Reviewing;
  disabled: boolean;
  onApply(file?: File): void;
  onLengthen(size: number): void;
}

export function Review({ engine, report, review, disabled, onApply, onLengthen }: Props) {
  const { queue, waiting, warning } = report.review;
  const { entries } = review.log;
  const decided = new Map(entries.map((each) => [each.row, each]));
  const [wanted, want] = useState(() =>
    Math.max(
      0,
      queue.findIndex(({ row }) => !decided.has(row)),
    ),
  );
  const [notes, setNotes] = useState(new Map<number, string>());
  const others = useExtra(engine, "audit", "other_labels", {}, report).result;
  const stage = useRef<HTMLDivElement>(null);
  const place = Math.min(wanted, queue.length - 1);
  const entry = queue[place];
  if (!entry) return null;

  const decision = decided.get(entry.row);
  const note = (notes.get(entry.row) ?? decision?.note) || null;
  const other = others?.[entry.row] ?? null;
  const done = queue.filter(({ row }) => decided.has(row)).length;
  const changed = entries.filter(({ given, label }) => given !== label).length;
  const settled = (list: Decision[]) => JSON.stringify(list.map(({ row, label }) => [row, label]).toSorted());
  const isApplied = settled(entries) === settled(report.relabel?.log.entries ?? []);

  function go(to: number) {
    want(Math.max(0, Math.min(queue.length - 1, to)));
    stage.current?.focus({ preventScroll: true });
  }

  const record = (label: string, note: string | null) =>
    review.decide({ row: entry.row, case: entry.case, given: entry.given, label, note });

  function decide(label: string) {
    record(label, note);
    go(place + 1);
  }

  /** A note can come before its decision, or after it. */
  const annotate = (text: string) => {
    setNotes(new Map(notes).set(entry.row, text));
    if (decision) record(decision.label, text || null);
  };

  function press(event: KeyboardEvent) {
    const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
    const action = {
      arrowleft: () => go(place - 1),
      arrowright: () => go(place + 1),
      k: () => entry && decide(entry.given),
      c: () => other !== null && decide(other),
    }[event.key.toLowerCase()];
    if (!action || isTyping || disabled || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }

  return (
    <Card
      label="The review"
      title={report.settings.actual ? "Are the labels right?" : "Are the grades right?"}
      actions={
        <button type="button" class="primary" disabled={disabled || isApplied} onClick={() => onApply()}>
          Apply the review
        </button>
      }
    >
      <p class="quiet audit-narrow">
        The most doubtful cases come first, with some that passed mixed in at random. {warning} Your table is
        never changed.
      </p>
      <p role="status" class="review-progress">
        <progress aria-label="Cases reviewed" value={done} max={queue.length} />
        {outOf(done, queue.length)} reviewed, {count(changed)} changed{isApplied ? "." : ", not yet applied."}
      </p>
      <fieldset disabled={disabled}>
        {/* biome-ignore lint/a11y/useSemanticElements: it takes the focus, which a fieldset around it cannot give back. */}
        <div
          class="review-case"
          role="group"
          aria-label="The case to review"
          tabIndex={-1}
          ref={stage}
          onKeyDown={press}
        >
          <div class="result-heading">
            <h3 aria-live="polite">
              {caseTitle(entry)} <small>{outOf(place + 1, queue.length)}</small>
            </h3>
            <div class="buttons">
              <button type="button" class="small" disabled={place === 0} onClick={() => go(place - 1)}>
                <span class="review-key" aria-hidden="true">
                  ←
                </span>{" "}
                Previous
              </button>
              <button
                type="button"
                class="small"
                disabled={place === queue.length - 1}
                onClick={() => go(place + 1)}
              >
                Next{" "}
                <span class="review-key" aria-hidden="true">
                  →
                </span>
              </button>
            </div>
          </div>
          <ReviewCase
            key={entry.row}
            engine={engine}
            report={report}
            entry={entry}
            decision={decision}
            other={other}
            note={note}
            onDecide={decide}
            onNote={annotate}
            onUndo={() => review.undo(entry.row)}
          />
        </div>
        <Disclosure summary="Show the whole queue">
          <WholeQueue
            queue={queue}
            decided={decided}
            onGo={(to) => {
              go(to);
              stage.current?.scrollIntoView({ block: "nearest" });
            }}
          />
        </Disclosure>
        <Exports
          exports={[
            ...tableExports(engine, "audit", "Queue", "review_queue", { decisions: entries }),
            ...(entries.length > 0 ? [jsonExport("Relabel log", "relabel_log.json", review.log)] : []),
          ]}
        />
        <div class="buttons">
          <FileButton label="Load a filled-in queue or a log…" onFile={onApply} />
          {waiting > 0 && (
            <button type="button" onClick={() => onLengthen(queue.length + MORE)}>
              Lengthen the queue ({counted(waiting, "more doubtful case")})
            </button>
          )}
          {entries.length > 0 && (
            <button
              type="button"
              class="plain"
              onClick={() => confirm(`Forget ${counted(entries.length, "decision")}?`) && review.replace([])}
            >
              Clear the review
            </button>
          )}
        </div>
      </fieldset>
    </Card>
  );
}
