import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Key, Look, Tooltip } from "../protocol";
import { colourOf, liveTheme } from "./colours";
import { Parts } from "./name";
import { signOf } from "./paint";
import { clamp, pixels } from "./plot";

function Sign({ look }: { look: Look }): JSX.Element | null {
  const { path, outline, opacity } = signOf(look);
  if (!path) return null;
  const style = { color: colourOf(look, liveTheme), opacity };
  return (
    <svg class={outline ? "sign outline" : "sign"} viewBox="-7 -7 14 14" style={style} aria-hidden="true">
      <path d={path} />
    </svg>
  );
}

/** More keys than this fit under no chart. */
const MOST_IN_FOOT = 24;

/** Shows the keys that fit, and a button for all of them if some do not. */
export function Legend(props: { keys: Key[]; width: number; onLight(owner?: number): void }): JSX.Element {
  const { keys, onLight } = props;
  const list = useRef<HTMLUListElement>(null);
  const [hidden, setHidden] = useState(0);
  const [open, setOpen] = useState(false);
  useLayoutEffect(() => {
    const bottom = list.current?.getBoundingClientRect().bottom ?? 0;
    const fitting = [...(list.current?.children ?? [])].filter((key) => key.getBoundingClientRect().top < bottom - 1);
    setHidden(keys.length - fitting.length);
    // The button takes room from the list.
  }, [keys, props.width, hidden > 0]);
  const item = (key: Key): JSX.Element => (
    <li onPointerEnter={() => onLight(key.owner)} onPointerLeave={() => onLight()}>
      <Sign look={key} />
      <Parts name={key.name} />
    </li>
  );
  return (
    <>
      <ul ref={list} class="legend">
        {keys.slice(0, MOST_IN_FOOT).map(item)}
      </ul>
      {hidden > 0 && (
        <button type="button" class="small" aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? "Fewer" : `${hidden} more`}
        </button>
      )}
      {hidden > 0 && open && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
        <ul class="legend whole" aria-label="The whole legend" tabIndex={0}>
          {keys.map(item)}
        </ul>
      )}
    </>
  );
}

const GAP = 14;

/** Floats beside the cursor, or clear of the chart if it is long or has no room there, and always within the window. */
export function Readings(props: { tooltip: Tooltip; title: string; area: Element | null; left: number }): JSX.Element {
  const { tooltip, title } = props;
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => box.current?.showPopover(), []);
  useLayoutEffect(() => {
    if (!box.current || !props.area) return;
    const area = props.area.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = box.current;
    const { clientWidth, clientHeight } = document.documentElement;
    const x = area.left + props.left;
    const beside = [x + GAP, x - GAP - width].find((left) => left >= 0 && left + width <= clientWidth);
    const clear = [area.bottom + 2 * GAP, area.top - GAP - height].find(
      (top) => top >= 0 && top + height <= clientHeight,
    );
    const top = (beside === undefined || height > area.height * 0.8 ? clear : undefined) ?? area.top;
    const left = beside ?? clamp(x - width / 2, 0, clientWidth - width);
    Object.assign(box.current.style, pixels({ left, top: clamp(top, 0, clientHeight - height) }));
  });
  return (
    <div ref={box} class="tooltip" role="status" popover="manual">
      {[title, tooltip.title].map((text) => text && <p>{text}</p>)}
      <table>
        {tooltip.columns.length > 0 && (
          <thead>
            <tr>
              <th>Run</th>
              {tooltip.columns.map((column) => (
                <th class="number">{column}</th>
              ))}
            </tr>
          </thead>
        )}
        <tbody>
          {tooltip.rows.map((row) => (
            <tr class={tooltip.lit && row.owner === tooltip.lit ? "lit" : ""}>
              <td>
                <span class="named">
                  <Sign look={row} />
                  <Parts name={row.name} />
                </span>
              </td>
              {row.cells.map((cell) => (
                <td class="number">{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {tooltip.more && <small>{tooltip.more}</small>}
    </div>
  );
}
