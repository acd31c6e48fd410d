import { adding, addingFailure } from "../../engine/weights/adding";
import { size } from "../../views/format";
import { Alert, Working } from "../controls";
import { useWatched } from "./useWatched";

/** The progress of the file that is being added, or why it failed. */
export function Downloading() {
  const [progress, failure] = [useWatched(adding), useWatched(addingFailure)];
  return (
    <>
      {progress && (
        <Working
          label="Getting the weights"
          share={progress.stage === "downloading" ? progress.received / progress.size : undefined}
          stopLabel="Cancel"
          onStop={progress.cancel}
        >
          {progress.stage === "downloading"
            ? `Downloading: ${size(progress.received)} of ${size(progress.size)}`
            : `Checking ${progress.file}…`}
        </Working>
      )}
      <Alert failure={failure} />
    </>
  );
}
