import type { ComponentChildren, JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { scroll } from "../actions";
import type { Rows } from "../protocol";

/** Rows kept above the view, and the step in which the window moves. */
const MARGIN = 6;
/** Rows stand for this many milliseconds before the rest is asked for, which would hold up the chart or the next change. */
const REST = 80;
/** The share of the window that a table may take, as in tables.css. */
const TALLEST = 0.72;

/** A table of which Go sends only the rows around those in view. They all have one height. */
export function ScrollTable<T>(props: {
  label: string;
  table: string;
  rows: Rows<T>;
  rowHeight: number;
  /** Says that Go has more to tell of these rows, when it is asked for them. */
  unfinished?: boolean;
  /** What the rows are sorted by. A change of it shows the top. */
  order?: string;
  head?: ComponentChildren;
  row(item: T, index: number): JSX.Element;
  class?: string;
}): JSX.Element {
  const { rows, rowHeight } = props;
  const box = useRef<HTMLElement>(null);
  const asked = useRef(rows.first);
  const askForRows = (): void => {
    const first = Math.max(0, Math.floor((box.current?.scrollTop ?? 0) / rowHeight / MARGIN) - 1) * MARGIN;
    if (rows.rows.length === rows.total || first === asked.current) return;
    asked.current = first;
    void scroll(props.table, first);
  };
  // Scrolling forces a layout, which a table that is at its top is spared.
  const scrolled = useRef(false);
  useLayoutEffect(() => {
    if (scrolled.current) box.current?.scrollTo(0, 0);
  }, [props.order]);
  // Go goes back to the top for a new question.
  useLayoutEffect(() => {
    if (rows.first === 0 && asked.current > MARGIN) return box.current?.scrollTo(0, 0);
    if (rows.first === 0) asked.current = 0;
    askForRows();
  }, [rows.first]);
  useEffect(() => {
    if (!props.unfinished) return;
    const timer = setTimeout(() => scroll(props.table, rows.first), REST);
    return () => clearTimeout(timer);
  }, [rows]);
  // Go sends enough rows for the tallest screen, and each new ranking would have to lay out all of them.
  const fitting = Math.ceil((Math.max(innerHeight, screen.height) * TALLEST) / rowHeight) + MARGIN * 2;
  const shown = rows.first === 0 && rows.rows.length < rows.total ? rows.rows.slice(0, fitting) : rows.rows;
  const height = (count: number): { height: string } => ({ height: `${count * rowHeight}px` });
  return (
    <section
      ref={box}
      class={`scroller ${props.class ?? ""}`}
      style={{ "--row": `${rowHeight}px` }}
      aria-label={`${props.label}, scrollable`}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
      tabIndex={0}
      onScroll={({ currentTarget }) => {
        scrolled.current = currentTarget.scrollTop > 0;
        askForRows();
      }}
    >
      <div style={height(rows.first)} />
      <table aria-label={props.label} aria-rowcount={rows.total + 1}>
        {props.head && (
          <thead>
            <tr aria-rowindex={1}>{props.head}</tr>
          </thead>
        )}
        <tbody>{shown.map((item, i) => props.row(item, rows.first + i + 2))}</tbody>
      </table>
      <div style={height(rows.total - rows.first - shown.length)} />
    </section>
  );
}
