import type { Finding } from "../engine/types";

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
