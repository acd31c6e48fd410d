import { useMemo } from "preact/hooks";
import type { Diagnosis, ScoreReport } from "../../engine/generated";
import { AuditView, isAudit } from "../../views/audit/AuditView";
import { ScoreView } from "../../views/audit/ScoreView";
import { Disclosure } from "../../views/Disclosure";
import { WorthKnowing } from "../../views/Findings";
import { modelTitle, roughly } from "../../views/format";
import type { Meanings } from "../../views/shown";
import { Command } from "../../views/WhatRan";
import { Alert, Card, Working } from "../controls";
import { goToRegion } from "../focus";
import { Exports } from "../results/Exports";
import { jsonExport } from "../results/files";
import type { Checking } from "./useCheck";

interface Props {
  checking: Checking;
  meanings: Meanings;
  hasReview: boolean;
}

export function Result({ checking, meanings, hasReview }: Props) {
  const { report, active, progress, failure, check } = checking;
  const secondsLeft = progress?.seconds_left ?? undefined;
  const shown = useMemo(() => report && <Shown report={report} meanings={meanings} />, [report, meanings]);
  const isAudited = report ? isAudit(report) : check === "audit";
  const model = report?.settings.model;
  const title = isAudited ? "Is it ready?" : "How good are the predictions?";
  return (
    <Card
      label="The check"
      title={model ? `${title} ${modelTitle(String(model))}, on rows that it had not seen` : title}
      busy={active}
    >
      {active ? (
        <Working label="Checking" share={progress?.share} onStop={checking.stop}>
          {check === "audit" ? "Auditing" : "Scoring"}
          {secondsLeft === undefined ? "…" : `, about ${roughly(secondsLeft)} left`}
        </Working>
      ) : (
        <p class="outcome" role="status">
          {checking.stopped && "Stopped. "}
          {(checking.stopped || failure) && report && "The result below is the earlier one. "}
          {checking.isOutdated && <mark>Your choices have changed since. Run it again to use them.</mark>}
        </p>
      )}
      <Alert failure={failure}>
        {hasReview && /relabel log/i.test(failure?.message ?? "") && (
          <button type="button" onClick={() => checking.start("audit", { withoutReview: true })}>
            Audit without my review
          </button>
        )}
      </Alert>
      {report && (
        <Exports
          exports={[
            jsonExport(
              isAudited ? "Audit as JSON" : "Scores as JSON",
              isAudited ? "audit.json" : "scores.json",
              report,
            ),
          ]}
        />
      )}
      {shown}
    </Card>
  );
}

function Shown({ report, meanings }: { report: ScoreReport; meanings: Meanings }) {
  const scores = <ScoreView report={report} meanings={meanings} />;
  return (
    <div class="result audit-view">
      {isAudit(report) ? <AuditView report={report} actionFor={reviewButton} /> : scores}
      <WorthKnowing findings={report.findings} />
      {isAudit(report) && report.task !== "graded" && (
        <Disclosure summary="Every score, with charts" class="disclosure">
          <div class="result">{scores}</div>
        </Disclosure>
      )}
      <div class="what-ran">
        <p class="quiet result-note">
          {report.task !== "graded" && `Scored as ${report.task}. `}
          {report.task_reason}
        </p>
        {report.command && <Command text={report.command} />}
      </div>
    </div>
  );
}

function reviewButton({ cause, checks }: Diagnosis) {
  if (cause !== "labels" && (cause !== "unclear" || checks.labels === "pass")) return null;
  return (
    <button type="button" class="small" onClick={() => goToRegion("The review")}>
      Go to the review
    </button>
  );
}
