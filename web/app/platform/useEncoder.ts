import { checkpoints, listCheckpoints } from "../../engine/weights/checkpoints";
import { unfinished } from "../../engine/weights/download";
import { encoderRelease, filesOf, findEncoder } from "../../engine/weights/encoder";
import { useStored } from "./useWatched";

async function describeEncoder() {
  const [release, entry, sound, kept, begun] = await Promise.all([
    encoderRelease(),
    findEncoder(),
    listCheckpoints(),
    checkpoints.list(),
    unfinished.list(),
  ]);
  const files = filesOf(release);
  const lacking = files.filter(({ sha256 }) => !sound.some(({ digest }) => digest === sha256));
  const received = (sha256: string) => begun.find(({ key }) => key === sha256)?.bytes ?? 0;
  return {
    release,
    isHere: entry !== null,
    stored: kept.filter(({ key }) => files.some(({ sha256 }) => sha256 === key)),
    lacking,
    lackingBytes: lacking.reduce((sum, { size, sha256 }) => sum + size - received(sha256), 0),
  };
}

export type Encoder = Awaited<ReturnType<typeof describeEncoder>>;

/** How much of the sentence encoder is here. */
export const useEncoder = (): Encoder | undefined => useStored(describeEncoder);
