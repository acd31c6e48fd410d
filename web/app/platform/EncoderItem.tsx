import { adding, addPinned } from "../../engine/weights/adding";
import { checkpoints } from "../../engine/weights/checkpoints";
import { filesOf, savedName } from "../../engine/weights/encoder";
import { size } from "../../views/format";
import { type Encoder, useEncoder } from "./useEncoder";
import { useWatched } from "./useWatched";

export function DownloadEncoder({ encoder, onClick }: { encoder: Encoder; onClick?(): void }) {
  const { release, lacking, lackingBytes } = encoder;
  return (
    <button
      type="button"
      aria-label={`Download ${size(lackingBytes)} for the sentence encoder`}
      disabled={useWatched(adding) !== undefined}
      onClick={() => {
        onClick?.();
        addPinned(lacking, { name: release.name });
      }}
    >
      Download {size(lackingBytes)}
    </button>
  );
}

/** The sentence encoder's line in the list of weights. */
export function EncoderItem() {
  const encoder = useEncoder();
  if (!encoder) return null;
  const { release, isHere, stored } = encoder;
  const bytes = size(stored.reduce((sum, each) => sum + each.bytes, 0));
  const how = stored.some(({ unsaved }) => unsaved)
    ? "held until this page closes"
    : "stored in this browser";
  return (
    <li>
      <div>
        <strong>Sentence encoder, for text</strong>
        <small>Reads the meaning of English descriptions and messages. It is all-MiniLM-L6-v2.</small>
        {isHere ? (
          <small>
            {stored.length ? `${bytes}, ${how}` : "Part of this site"}. SHA-256{" "}
            {release.model.sha256.slice(0, 12)}…
          </small>
        ) : (
          filesOf(release).map((pinned) => (
            <small key={pinned.sha256}>
              <a href={pinned.url} target="_blank" rel="noreferrer">
                {savedName(pinned)}
              </a>
            </small>
          ))
        )}
      </div>
      {!isHere && <DownloadEncoder encoder={encoder} />}
      {isHere && stored.length > 0 && (
        <button
          type="button"
          aria-label="Remove the sentence encoder"
          onClick={() => Promise.all(stored.map(({ key }) => checkpoints.remove(key)))}
        >
          Remove
        </button>
      )}
    </li>
  );
}
