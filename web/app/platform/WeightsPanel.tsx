import { useLayoutEffect, useState } from "preact/hooks";
import type { Engine } from "../../engine/engine";
import { storageProblem } from "../../engine/storage/state";
import type { CatalogEntry, Report } from "../../engine/types";
import { addFiles, adding, addingFailure, downloadOfficial } from "../../engine/weights/adding";
import { kindOf, listReleases, type Release } from "../../engine/weights/catalog";
import { checkpoints, type Kind } from "../../engine/weights/checkpoints";
import { size } from "../../views/format";
import { BENCHMARK_LINK } from "../benchmark/address";
import { Alert, FileButton, Working } from "../controls";
import { useModels } from "./useModels";
import { useStored, useWatched } from "./useWatched";

export type Device = Pick<Report["run"], "backend" | "adapter" | "why_not_webgpu">;

interface Props {
  engine: Engine;
  /** Those that the open question needs, or else both. */
  kinds: Kind[];
  inUse: CatalogEntry[];
  device?: Device;
  onLeave(): void;
}

const PURPOSES: Record<Kind, string> = { classifier: "for categories", regressor: "for numbers" };
const listKept = () => checkpoints.list();

export function WeightsPanel({ engine, kinds, inUse, device, onLeave }: Props) {
  const [models, releases, kept] = [useModels(), useStored(listReleases) ?? [], useStored(listKept) ?? []];
  const [progress, failure, problem] = [
    useWatched(adding),
    useWatched(addingFailure),
    useWatched(storageProblem),
  ];
  const isDragging = useDropAnywhere(engine);
  const official = (release: Release) => models.find(({ digest }) => digest === release.sha256);
  const own = models.filter(({ name }) => name !== "official" && name !== "compact");
  const isInUse = (model: CatalogEntry) => inUse.some(({ digest }) => digest === model.digest);

  const present = (model: CatalogEntry, title: string) => {
    const stored = kept.find(({ key }) => key === model.digest);
    const place = stored
      ? `${size(stored.bytes)}, ${stored.unsaved ? "held until this page closes" : "stored in this browser"}`
      : "Part of this site";
    return (
      <li key={model.digest}>
        <div>
          <strong>{title}</strong> {isInUse(model) && <span class="in-use">In use</span>}
          <small>
            {place}. SHA-256 {model.digest.slice(0, 12)}…
          </small>
        </div>
        {stored && (
          <button
            type="button"
            aria-label={`Remove ${title}`}
            onClick={() => checkpoints.remove(model.digest)}
          >
            Remove
          </button>
        )}
      </li>
    );
  };

  const absent = (release: Release, title: string) => (
    <li key={release.sha256}>
      <div>
        <strong>{title}</strong>
        <small>
          <a href={release.url} target="_blank" rel="noreferrer">
            {release.file}
          </a>
        </small>
      </div>
      <button
        type="button"
        class={kinds.includes(release.kind) ? "primary" : ""}
        aria-label={`Download ${size(release.size)} ${PURPOSES[release.kind]}`}
        disabled={progress !== undefined}
        onClick={() => downloadOfficial(engine, release)}
      >
        Download {size(release.size)}
      </button>
    </li>
  );

  return (
    <div class="panel">
      <h3>Official TabICLv2 weights</h3>
      <p>
        The model as its authors published it: more accurate, and slower. The download comes from{" "}
        {releases[0] ? new URL(releases[0].url).host : "the model hub"}, once, and sends nothing about your
        tables.
      </p>
      <ul class="items">
        {releases.map((release) => {
          const [model, title] = [official(release), `Official, ${PURPOSES[release.kind]}`];
          return model ? present(model, title) : absent(release, title);
        })}
        {own.map((model) => present(model, `${model.name}, ${PURPOSES[kindOf(model)]}`))}
      </ul>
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
      {problem && kept.some(({ unsaved }) => unsaved) && (
        <Alert failure={{ kind: "unavailable", message: problem }} />
      )}
      <fieldset class={`checkpoint-drop ${isDragging ? "dragging" : ""}`} disabled={progress !== undefined}>
        <span>Have the file already, or a checkpoint of your own? Drop it here.</span>
        <FileButton label="Choose a checkpoint" onFile={(file) => addFiles(engine, [file])} />
      </fieldset>

      <h3>
        Compact weights {inUse.some(({ name }) => name === "compact") && <span class="in-use">In use</span>}
      </h3>
      <p>The weaker fallback: a small model that comes with Foldwise. It is quick, and less accurate.</p>

      <h3>Device</h3>
      <p>
        {describe(device)}{" "}
        <a href={BENCHMARK_LINK} onClick={onLeave}>
          Benchmark this GPU
        </a>
      </p>
    </div>
  );
}

/** While the panel is open, no drop reaches the page behind it, which would take the file for a table. */
function useDropAnywhere(engine: Engine): boolean {
  const [isDragging, setDragging] = useState(false);
  useLayoutEffect(() => {
    const closed = new AbortController();
    const take = (event: DragEvent) => {
      event.preventDefault();
      event.stopImmediatePropagation();
      setDragging(event.type === "dragenter" || event.type === "dragover");
      if (event.type === "drop") void addFiles(engine, [...(event.dataTransfer?.files ?? [])]);
    };
    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const) {
      addEventListener(type, take, { capture: true, signal: closed.signal });
    }
    return () => closed.abort();
  }, [engine]);
  return isDragging;
}

function describe(device: Device | undefined): string {
  if (!device) return "Known once the engine has started.";
  if (device.backend === "webgpu") {
    return `The GPU (${device.adapter}), through WebGPU. It must give a known answer before each model is trusted to it.`;
  }
  return `The CPU, through WebAssembly (WASM). ${device.why_not_webgpu ?? ""}`;
}
