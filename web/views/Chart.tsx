import * as Plot from "@observablehq/plot";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Disclosure } from "./Disclosure";
import { Scrolls } from "./Scrolls";

export interface LegendEntry {
  label: string;
  color: string;
  shape?: "box" | "line" | "dash" | "dot" | "tick" | "beads" | "cross";
}

export interface TextTable {
  columns: string[];
  rows: string[][];
}

interface FigureProps {
  title: string;
  /** How to read it, for someone who has never seen one. */
  caption: ComponentChildren;
  /** Takes a whole row of `.charts`. */
  wide?: boolean;
  children?: ComponentChildren;
}

interface ChartProps extends FigureProps {
  /** Without Plot's own legends, titles and styles, which a strict content security policy blocks. */
  plot: (width: number) => Plot.PlotOptions;
  /** The same facts as text. */
  table: TextTable;
  legend?: LegendEntry[];
}

export function Figure({ title, caption, wide, children }: FigureProps) {
  return (
    <figure class={wide ? "chart wide" : "chart"}>
      <figcaption>
        <strong>{title}</strong>
        <span>{caption}</span>
      </figcaption>
      {children}
    </figure>
  );
}

export function Chart({ plot, table, legend, children, ...figure }: ChartProps) {
  return (
    <Figure {...figure}>
      {legend && <Legend entries={legend} />}
      <Drawing plot={plot} label={`${figure.title}: a chart. Its numbers follow as a table.`} />
      {children}
      <Disclosure summary="Show as a table">
        <Scrolls label={figure.title}>
          <Numbers {...table} />
        </Scrolls>
      </Disclosure>
    </Figure>
  );
}

export function Legend({ entries }: { entries: LegendEntry[] }) {
  return (
    <ul class="chart-legend">
      {entries.map(({ label, color, shape = "box" }) => (
        <li key={label}>
          <i data-shape={shape} style={{ color }} />
          {label}
        </li>
      ))}
    </ul>
  );
}

function Drawing({ plot, label }: Pick<ChartProps, "plot"> & { label: string }) {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = holder.current;
    if (!element) return;
    let [drawnWidth, frame] = [0, 0];
    const draw = () => {
      const width = element.clientWidth;
      if (width === 0 || width === drawnWidth) return;
      drawnWidth = width;
      const svg = Plot.plot({ width, height: 260, ...plot(width) });
      // The policy forbids Plot's style element, so charts.css has its rules.
      svg.querySelector("style")?.remove();
      svg.ariaHidden = "true";
      element.replaceChildren(svg);
    };
    draw();
    // Drawing changes the height, which an observer may not do while it reports.
    const observer = new ResizeObserver(() => {
      frame = requestAnimationFrame(draw);
    });
    observer.observe(element);
    return () => {
      observer.disconnect();
      cancelAnimationFrame(frame);
    };
  }, [plot]);
  return <div class="chart-drawing" role="img" aria-label={label} ref={holder} />;
}

export function Numbers({ columns, rows }: TextTable) {
  return (
    <table class="numbers">
      <thead>
        <tr>
          {columns.map((column, at) => (
            <th scope="col" key={at}>
              {column}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, ...cells], row) => (
          <tr key={row}>
            <th scope="row">{name}</th>
            {cells.map((cell, at) => (
              <td key={at}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
