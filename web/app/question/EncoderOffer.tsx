import { useState } from "preact/hooks";
import type { Bench } from "../bench";
import { Downloading } from "../platform/Downloading";
import { DownloadEncoder } from "../platform/EncoderItem";
import { useEncoder } from "../platform/useEncoder";
import { useCall } from "../useCall";

/** Where a model would read text and the sentence encoder is not here, a button to get it. */
export function EncoderOffer({ bench: { engine, asking, choosing } }: { bench: Bench }) {
  const { problem } = asking;
  const columns = useCall<string[]>(engine, "page.columns_to_encode", problem && {}, problem).result ?? [];
  const encoder = useEncoder();
  const [wasAsked, setAsked] = useState(false);
  if (!problem || !encoder || columns.length === 0 || choosing.choices.text_model === "none") return null;
  if (encoder.isHere && !wasAsked) return null;
  const names = new Intl.ListFormat("en").format(columns.map((name) => `“${name}”`));
  const host = new URL(encoder.release.model.url).host;
  return (
    <div class="encoder-offer">
      <p aria-live="polite">
        {encoder.isHere ? (
          "The sentence encoder is here, and the next run uses it."
        ) : (
          <>
            Models read {names} by words and spelling. A sentence encoder adds the meaning of English text,
            which often makes them better.{" "}
            <span class="quiet">It comes from {host}, once. No text is sent.</span>
          </>
        )}
      </p>
      {!encoder.isHere && <DownloadEncoder encoder={encoder} onClick={() => setAsked(true)} />}
      {wasAsked && <Downloading />}
    </div>
  );
}
