/** Handing predictions back, one way at a time. Undo outlasts the table. */

import { asFailure, type Engine, type Failure } from "../../engine/engine";
import type { Copied } from "../../engine/generated";
import { Watched } from "../../engine/watched";
import { type Address, isSameTab, keyOf, parseAddress, urlOf } from "../sheets/address";
import { type Outcome, runPlan } from "../sheets/api";
import { takeTab } from "../sheets/download";

interface Handing {
  work?: { doing: string; share?: number; stop(): void };
  outcome?: Outcome;
  failure?: Failure;
  canUndo?: boolean;
  /** The outcome speaks of a copy, so it holds only while the predictions and the clipboard stay as they are. */
  copy?: "waiting" | "on the clipboard";
  next?: { label: string; act(): void };
}

export const handing = new Watched<Handing>({});

const OUTDATED = "The predictions have changed since they were copied. Copy again before you paste.";

export async function copy(engine: Engine, address: Address | undefined, check: boolean): Promise<void> {
  await alone(address ? "Reading the sheet again…" : "Copying…", "Nothing was copied.", async (signal) => {
    const making = makeCopy(engine, address, check, signal);
    // Asked for now, while the click still counts.
    const writing = toClipboard(making);
    const [made, isCopied] = await Promise.all([making, writing]);
    return isCopied ? copied(made, address) : notYetCopied(made, address);
  });
  await recheckCopy(engine);
}

export function withdrawCopy(): void {
  if (handing.value.copy) handing.set({});
}

export async function recheckCopy(engine: Engine): Promise<void> {
  const shown = handing.value;
  if (!shown.copy || (await engine.call<boolean>("sheets.is_copy_current").catch(() => false))) return;
  if (handing.value === shown)
    handing.set({ outcome: { message: OUTDATED, findings: [] }, copy: shown.copy });
}

/** Chrome tells of another program's copy from version 144, and gives only its types. Ours has HTML. */
export function watchClipboard(): void {
  addEventListener("copy", withdrawCopy);
  navigator.clipboard.addEventListener("clipboardchange", (event) => {
    const { types } = event as Event & { types: string[] };
    if (handing.value.copy === "on the clipboard" && !types.includes("text/html")) withdrawCopy();
  });
}

export async function write(engine: Engine, address: Address, undo = false): Promise<void> {
  if (handing.value.work) return;
  const doing = undo ? "Clearing the predictions…" : "Writing to the sheet…";
  await alone(doing, "", async (signal, show) => {
    const onProgress = (note: string | undefined, share: number) => show(note ?? doing, share || undefined);
    return { outcome: await runPlan({ engine, address, undo, signal, onProgress }) };
  });
  if (!(await engine.call<boolean>("sheets.finish", { tab: keyOf(address) }).catch(() => false))) return;
  const label = handing.value.failure && !undo ? "Undo the last write" : "Undo";
  handing.set({ ...handing.value, canUndo: true, next: { label, act: () => write(engine, address, true) } });
}

type Work = (signal: AbortSignal, show: (doing: string, share?: number) => void) => Promise<Handing>;

async function alone(doing: string, afterFailure: string, work: Work): Promise<void> {
  if (handing.value.work) return;
  const stopper = new AbortController();
  const show = (doing: string, share?: number) =>
    handing.set({ work: { doing, share, stop: () => stopper.abort() } });
  show(doing);
  try {
    handing.set(await work(stopper.signal, show));
  } catch (error) {
    const failure = asFailure(error);
    const message = `${stopper.signal.aborted ? "Stopped." : failure.message} ${afterFailure}`;
    handing.set({ failure: { ...failure, message } });
  }
}

async function makeCopy(engine: Engine, address: Address | undefined, check: boolean, signal: AbortSignal) {
  if (address) await takeTab(engine, address, signal, { needsDisplayed: true });
  const showing = address ? await tabsShowing(address) : [];
  const in_filter_view = showing.some(({ url }) => parseAddress(url)?.inFilterView);
  const usual_decimal = (0.5).toLocaleString(navigator.language).includes(",") ? "," : ".";
  return engine.call<Copied>(
    "sheets.copy",
    { was_taken: !!address, check, in_filter_view, usual_decimal },
    signal,
  );
}

function toClipboard(making: Promise<Copied>): Promise<boolean> {
  const as = (type: string, part: "text" | "html") => {
    const blob = making.then((made) => new Blob([made[part]], { type }));
    // Whoever awaits `making` tells of its failure.
    blob.catch(() => {});
    return { [type]: blob };
  };
  const item = new ClipboardItem({ ...as("text/plain", "text"), ...as("text/html", "html") });
  return navigator.clipboard.write([item]).then(
    () => true,
    () => false,
  );
}

const copied = (made: Copied, address: Address | undefined): Handing => ({
  outcome: made,
  copy: "on the clipboard",
  next: address && { label: `Go to ${made.cell}`, act: () => goTo(address, made.cell) },
});

/** Chrome keeps the clipboard from a panel that has lost the focus. */
function notYetCopied(made: Copied, address: Address | undefined): Handing {
  const act = async () => (await toClipboard(Promise.resolve(made))) && handing.set(copied(made, address));
  const message = "The predictions are ready, but Chrome needs another click to copy them.";
  return { outcome: { message, findings: [] }, copy: "waiting", next: { label: "Copy now", act } };
}

async function tabsShowing(address: Address, isWanted = isSameTab): Promise<chrome.tabs.Tab[]> {
  const tabs = await chrome.tabs.query({ url: "https://docs.google.com/*" });
  return tabs.filter(({ url }) => {
    const shown = parseAddress(url);
    return shown && isWanted(shown, { ...address, gid: address.gid ?? shown.gid });
  });
}

/** Changing only the hash selects the cell without loading the sheet again. */
async function goTo(address: Address, cell: string): Promise<void> {
  const open = await tabsShowing(address, (one, other) => one.id === other.id);
  const tab = open.find(({ active }) => active) ?? open[0];
  const url = new URL(tab?.url ?? urlOf(address));
  url.hash = `${address.gid === undefined ? "" : `gid=${address.gid}&`}range=${cell}`;
  if (tab?.id === undefined) await chrome.tabs.create({ url: url.href });
  else await chrome.tabs.update(tab.id, { url: url.href, active: true });
}
