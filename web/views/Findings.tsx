import type { Finding } from "../engine/generated";
import { Disclosure } from "./Disclosure";

const AT_FIRST = 3;

export function Findings({ findings }: { findings: Finding[] }) {
  if (findings.length === 0) return null;
  return (
    <ul class="findings">
      {findings.map(({ code, message, remedy }) => (
        <li key={message} data-code={code}>
          {message} {remedy && <span class="quiet">{remedy}</span>}
        </li>
      ))}
    </ul>
  );
}

/** A report's findings, less those in `alreadyShown`. Leaks come first, as they can void the score. */
export function WorthKnowing({
  findings,
  alreadyShown,
}: {
  findings: Finding[];
  alreadyShown?: Set<string>;
}) {
  const isLeak = ({ code }: Finding) => Number(code === "leakage");
  const news = findings
    .filter(({ message }) => !alreadyShown?.has(message))
    .toSorted((one, other) => isLeak(other) - isLeak(one));
  if (news.length === 0) return null;
  return (
    <div class="result-part">
      <h3>Worth knowing</h3>
      <Findings findings={news.slice(0, AT_FIRST)} />
      {news.length > AT_FIRST && (
        <Disclosure summary={`${news.length - AT_FIRST} more`}>
          <Findings findings={news.slice(AT_FIRST)} />
        </Disclosure>
      )}
    </div>
  );
}
