import { useEffect, useState } from "preact/hooks";
import { asFailure, type Engine, type Failure } from "../engine/engine";
import type { Meanings } from "../views/Headline";
import { Alert } from "./controls";
import { OpenStep } from "./OpenStep";
import { QuestionStep } from "./QuestionStep";
import { RunStep } from "./RunStep";
import { TableStep } from "./TableStep";
import { useEvaluation } from "./useEvaluation";
import { useKeptFocus } from "./useKeptFocus";
import { useProblem } from "./useProblem";
import { useTable } from "./useTable";

export function App({ engine }: { engine: Engine }) {
  const [meanings, setMeanings] = useState<Meanings>();
  const [bootFailure, setBootFailure] = useState<Failure>();
  useEffect(() => {
    engine.call<Meanings>("explain_metrics").then(setMeanings, (error) => setBootFailure(asFailure(error)));
  }, [engine]);

  const reading = useTable(engine);
  const asking = useProblem(engine, reading.opened);
  const running = useEvaluation(engine, asking);
  const busy = running.active || reading.share !== undefined;
  useKeptFocus(busy);

  return (
    <>
      <header>
        <h1>
          <img src="icon.svg" alt="" /> Foldwise
        </h1>
        <p>See how well a column can be predicted. Your table never leaves this machine.</p>
      </header>
      <main>
        <Alert failure={bootFailure} />
        <OpenStep
          reading={reading}
          disabled={busy}
          booted={meanings !== undefined}
          hasResult={running.report !== undefined}
        />
        {reading.opened && (
          <fieldset disabled={busy}>
            <TableStep opened={reading.opened} reread={reading.reread} failure={reading.rereadFailure} />
            <QuestionStep table={reading.opened.table} asking={asking} />
          </fieldset>
        )}
        {reading.opened && asking.problem && (
          <RunStep
            problem={asking.problem}
            shownFindings={[...reading.opened.table.findings, ...asking.problem.findings]}
            running={running}
            meanings={meanings ?? {}}
            disabled={busy}
          />
        )}
      </main>
      <footer>
        The model is TabICLv2. <a href="THIRD_PARTY_NOTICES.md">Credits and licences</a>
      </footer>
    </>
  );
}
