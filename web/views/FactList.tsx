/** A fact may have several lines. One without any is left out. */
export function FactList({ facts }: { facts: Record<string, string | string[] | undefined> }) {
  return (
    <dl class="facts">
      {Object.entries(facts)
        .filter(([, fact]) => fact?.length)
        .map(([name, fact]) => (
          <div key={name}>
            <dt>{name}</dt>
            {[fact].flat().map((line) => (
              <dd key={line}>{line}</dd>
            ))}
          </div>
        ))}
    </dl>
  );
}
