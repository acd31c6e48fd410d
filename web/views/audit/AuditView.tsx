import type { ComponentChildren } from "preact";
import type { AuditReport, Diagnosis, Readiness, ScoreReport } from "../../engine/generated";
import { Figure } from "../Chart";
import { BarTable } from "../charts/BarTable";
import { Disclosure } from "../Disclosure";
import { count, counted, percent } from "../format";
import { Bar } from "../Meter";
import { BeforeAndAfter } from "./BeforeAndAfter";
import { ClassMix, PassRates } from "./Classes";
import { Criteria } from "./Criteria";
import { likely, outOf, rate } from "./wording";

const TONES = { ready: "good", inconclusive: "caution", not_ready: "danger" };
/** Whether something says when a case passes. Any other audit has only scores to show. */
export const isAudit = (report: ScoreReport): report is AuditReport => "cases" in report && !!report.cases;

const CAUSES: Record<Diagnosis["cause"], string> = {
  composition: "Fix the set’s mix",
  labels: "Fix the labels",
  model: "Fix the model",
  unclear: "Cannot tell yet",
};
const RULES: Record<string, string> = {
  all: "passes if all its trials do",
  majority: "passes if most of its trials do",
  any: "passes if any trial does",
  first: "counts once, by its first prediction",
};
const DIAGNOSES_AT_FIRST = 6;

interface Props {
  report: AuditReport;
  /** A control beside a diagnosis, which takes the next step. */
  actionFor?(diagnosis: Diagnosis): ComponentChildren;
}

export function AuditView({ report, actionFor }: Props) {
  const { readiness, pass_rates, relabel } = report;
  return (
    <>
      <div class={`verdict ${readiness.verdict ? TONES[readiness.verdict] : ""}`}>
        <p class="verdict-sentence">{readiness.sentence}</p>
        <p>
          {readiness.verdict
            ? readiness.reasons.join(" ")
            : "Set the pass rate that you need, to get a verdict."}
        </p>
      </div>
      <Aggregate report={report} />
      {relabel && <BeforeAndAfter relabel={relabel} cases={report.rows} />}
      <div class="charts">
        <PassRates report={report} />
        {pass_rates.weighted && <ClassMix classes={report.by_class} />}
      </div>
      <Diagnoses report={report} actionFor={actionFor} />
      {report.criteria.length > 0 && <Criteria report={report} />}
      <Drags {...readiness.drags} />
    </>
  );
}

function Aggregate({ report: { readiness, pass_rates, cases } }: Props) {
  const { measured, weighted } = pass_rates;
  const cards = [
    ["As measured", measured, `${outOf(readiness.passed, cases.count)} cases passed.`],
    ["Weighted to the workload", weighted, "What to expect in real use. The verdict goes by this."],
  ] as const;
  return (
    <div class="result-part">
      <dl class="result-cards">
        {cards.map(
          ([title, each, about]) =>
            each && (
              <div key={title}>
                <dt>{title}</dt>
                <dd>
                  <strong>{rate(each.pass_rate)}</strong>
                  <small>{likely(each.interval)}</small>
                  <p>{about}</p>
                </dd>
              </div>
            ),
        )}
        {readiness.threshold !== null && (
          <div>
            <dt>Needed</dt>
            <dd>
              <strong>{rate(readiness.threshold)}</strong>
              <p>To be ready, the whole likely range must reach it.</p>
            </dd>
          </div>
        )}
      </dl>
      <p class="quiet result-note">
        “Likely” is a {percent(cases.level)} interval: other cases of this kind would give a somewhat
        different rate.
        {cases.unit !== "rows" && ` It allows for the cases coming in ${count(cases.units)} ${cases.unit}.`}
        {cases.trials > cases.count &&
          ` There are ${count(cases.trials)} trials, and a case ${RULES[cases.rule]}. The trials disagree in ${counted(cases.unsteady, "case")}.`}
      </p>
    </div>
  );
}

function Diagnoses({ report: { diagnosis }, actionFor }: Props) {
  const items = diagnosis.map((each) => (
    <li key={each.class} data-cause={each.cause}>
      <div class="result-heading">
        <h4>{each.class}</h4>
        <span class="result-tag">{CAUSES[each.cause]}</span>
      </div>
      <p class="quiet">{each.evidence.join(" ")}</p>
      <p>
        <strong>Next:</strong> {each.next_step}
      </p>
      {actionFor?.(each)}
    </li>
  ));
  return (
    <div class="result-part">
      <h3>Is it the model or the set?</h3>
      <p class="quiet result-note">
        {items.length > 0
          ? "The set is checked first. The model is blamed only where a class has enough cases and sound labels."
          : "No class stands out as weak."}
      </p>
      {items.length > 0 && (
        <ul class="audit-diagnoses" aria-label="Diagnoses">
          {items.slice(0, DIAGNOSES_AT_FIRST)}
        </ul>
      )}
      {items.length > DIAGNOSES_AT_FIRST && (
        <Disclosure summary={`${count(items.length - DIAGNOSES_AT_FIRST)} more`}>
          <ul class="audit-diagnoses">{items.slice(DIAGNOSES_AT_FIRST)}</ul>
        </Disclosure>
      )}
    </div>
  );
}

function Drags({ criteria, classes }: Readiness["drags"]) {
  const drags = [
    ...classes.map((each) => ({ ...each, name: each.class, what: "Class" })),
    ...criteria.map((each) => ({ ...each, name: each.criterion, what: "Criterion" })),
  ].toSorted((one, other) => other.cost - one.cost);
  const largest = drags[0]?.cost;
  if (!largest) return null;
  return (
    <Figure
      title="What pulls the pass rate down"
      caption="The points that are lost on the failed cases of each weak class, and of each missed criterion. A case can count under several."
    >
      <BarTable
        columns={["Cause", "Points lost"]}
        rows={drags.map(({ name, what, failed, cost }) => ({
          name: (
            <>
              {name}
              <small>
                {what}, {counted(failed, "failed case")}
              </small>
            </>
          ),
          cells: [[(100 * cost).toFixed(1), <Bar key="bar" value={cost / largest} />]],
        }))}
      />
    </Figure>
  );
}
