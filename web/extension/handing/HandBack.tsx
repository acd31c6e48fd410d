import { useLayoutEffect } from "preact/hooks";
import type { PredictionAction } from "../../app/bench";
import { Checkbox } from "../../app/controls";
import { useWatched } from "../../app/platform/useWatched";
import { useSetting } from "../../app/remembered";
import { useChanged } from "../../app/useChanged";
import { addresses } from "../sheets/download";
import { canWrite } from "../sheets/signIn";
import { copy, handing, recheckCopy, withdrawCopy, write } from "./handing";

export const HandBack: PredictionAction = ({ engine, report, file }) => {
  const [{ check }, choose] = useSetting("handing", "Choices for pasting predictions", { check: false });
  const address = addresses.get(file);
  const writable = canWrite ? address : undefined;
  const isBusy = useWatched(handing).work !== undefined;
  useChanged(() => recheckCopy(engine), [report]);
  // These buttons go with their predictions: when the table is read again, or filled again.
  useLayoutEffect(() => withdrawCopy, []);
  return (
    <div class="hand-back buttons">
      {writable && (
        <button type="button" class="primary" disabled={isBusy} onClick={() => write(engine, writable)}>
          Write to the sheet
        </button>
      )}
      <button
        type="button"
        class={writable ? "" : "primary"}
        disabled={isBusy}
        onClick={() => copy(engine, address, check)}
      >
        Copy for the sheet
      </button>
      <Checkbox checked={check} onChange={(check) => choose({ check })}>
        Copy a check column too, which shows a misplaced paste
      </Checkbox>
    </div>
  );
};
