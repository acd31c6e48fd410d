import { useState } from "preact/hooks";
import type { Engine } from "../../engine/engine";
import { counted } from "../../views/format";
import { Disclosure, FileButton, Input } from "../controls";
import { DrawSet } from "./DrawSet";
import { AS_WRITTEN, givenShares, type Shares, slotOf } from "./setup";
import type { Choices } from "./useSetup";

export function Workload({ engine, choices }: { engine: Engine; choices: Choices }) {
  const { classes, workload, setWorkload } = choices;
  const [added, setAdded] = useState<string[]>([]);
  const shares = new Map(workload);
  const names = [...new Set([...classes, ...shares.keys(), ...added])];
  const given = Object.keys(givenShares(workload) ?? {}).length;

  async function load(file: File) {
    const isJson = file.name.toLowerCase().endsWith(".json");
    if (!isJson) await engine.read(file, AS_WRITTEN, { slot: slotOf("workload") });
    const from = isJson ? { text: await file.text() } : { slot: slotOf("workload") };
    const columns = [choices.options.kind ?? choices.actual].filter(Boolean);
    const read = await engine.call<Shares>("checking.workload_rows", { classes, columns, ...from });
    setWorkload(() => read);
  }

  function clear() {
    setWorkload(() => []);
    setAdded([]);
  }

  return (
    <Disclosure title="The real workload" brief={given ? counted(given, "class", "classes") : "not given"}>
      <p class="quiet">
        How often does each class come up in real use? The audit then checks that this set has the same mix,
        and works out the pass rate that you can expect. Type percentages or counts, or load a table of shares
        or of real cases to count.
      </p>
      {names.length === 0 ? (
        <p>First choose the “Kind of case”: a column with a few different values.</p>
      ) : (
        <div class="fields">
          {names.map((name) => (
            <Input
              key={name}
              label={`Share of “${name}”`}
              hint="such as 25%"
              value={shares.get(name)}
              onChange={(share) =>
                setWorkload((before) => [...new Map(before).set(name, share)].filter(([, each]) => each))
              }
            />
          ))}
          <Input
            label="Add a class"
            help="One that this set lacks."
            value=""
            onChange={(name) => name && setAdded([...added, name])}
          />
        </div>
      )}
      <div class="buttons">
        {classes.length > 0 && (
          <FileButton label="Load a workload…" onFile={(file) => choices.attempt(() => load(file))} />
        )}
        {given > 0 && (
          <button type="button" class="plain" onClick={clear}>
            Clear the workload
          </button>
        )}
      </div>
      {given > 0 && <DrawSet engine={engine} choices={choices} />}
    </Disclosure>
  );
}
