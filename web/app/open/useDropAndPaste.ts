import { useLayoutEffect, useState } from "preact/hooks";

const isInside = (target: EventTarget | null, selector: string) =>
  target instanceof Element && target.closest(selector) !== null;

/** As plain text, a merged cell fills only its first place. Excel also spans text that merely runs over. */
const hasMergedCells = (page: string) =>
  /^\s*<(html|meta|table|google-sheets)/i.test(page) &&
  /<t[dh]\b(?![^>]*mso-ignore)[^>]*\s(row|col)span=["']?([2-9]|1\d)/i.test(page);

/**
 * The whole window takes files, since a near miss would otherwise leave the page to show the file.
 * Returns whether one is being dragged over it.
 */
export function useDropAndPaste(open: ((file: File) => void) | undefined): boolean {
  const [dragging, setDragging] = useState(false);
  useLayoutEffect(() => {
    const listeners = new AbortController();
    const on = <Name extends keyof WindowEventMap>(
      name: Name,
      listener: (event: WindowEventMap[Name]) => void,
    ) => addEventListener(name, listener, { signal: listeners.signal });
    on("dragover", (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDragging(open !== undefined && !isInside(event.target, "dialog"));
    });
    on("dragleave", ({ relatedTarget }) => relatedTarget || setDragging(false));
    on("drop", (event) => {
      setDragging(false);
      const file = event.dataTransfer?.files[0];
      if (!file) return;
      event.preventDefault();
      if (!isInside(event.target, "dialog")) open?.(file);
    });
    on("paste", ({ target, clipboardData }) => {
      if (isInside(target, "dialog, textarea, input:not([type=checkbox], [type=radio])")) return;
      // Spreadsheets put a picture of the cells on the clipboard too, so text comes first.
      const page = clipboardData?.getData("text/html") ?? "";
      const text = hasMergedCells(page) ? page : clipboardData?.getData("text/plain");
      const file = text ? new File([text], "pasted cells") : clipboardData?.files[0];
      if (file) open?.(file);
    });
    return () => listeners.abort();
  });
  return dragging;
}
