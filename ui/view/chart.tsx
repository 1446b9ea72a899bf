import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type uPlot from "uplot";
import { toggle, update } from "../actions";
import type { ChartQuery, Marker, Range, Reading } from "../protocol";
import { engine, state } from "../store";
import type { Drawing } from "./paint";
import { Input, Middle, Swatch } from "./parts";
import { AXIS_NAMES, createPlot, savePicture } from "./plot";

const TOOLTIP_ROWS = 20;

/** Runs one piece of work at a time, and of those that came meanwhile only the last. */
function useLatest(): (work: () => Promise<void>) => void {
  const queue = useRef<{ next?: () => Promise<void>; busy: boolean }>({ busy: false }).current;
  return async (work) => {
    queue.next = work;
    while (queue.next && !queue.busy) {
      const next = queue.next;
      [queue.next, queue.busy] = [undefined, true];
      // A chart can only fail with the engine, and that is reported where it happens.
      await next().catch(() => {});
      queue.busy = false;
    }
  };
}

interface Hover {
  left: number;
  top: number;
  marker?: Marker;
}

export function ChartView(props: {
  tag: string;
  /** Puts the checkpoints on the curve. */
  marked?: boolean;
  highlight?: string;
  onHighlight?(id: string): void;
  /** More buttons. */
  children?: ComponentChildren;
}): JSX.Element {
  const { tag, marked = false, highlight = "" } = props;
  const { revision, settings } = state.screen ?? {};
  const box = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot | undefined>(undefined);
  const pointer = useRef<MouseEvent | undefined>(undefined);
  const [size, setSize] = useState({ width: 0, height: 0 });
  const [zoomed, setZoomed] = useState<{ range: Range; of: string }>();
  const [drawing, setDrawing] = useState<Drawing>();
  const [hover, setHover] = useState<Hover>();
  const [readings, setReadings] = useState<Reading[]>([]);
  const [whenDrawing, whenProbing] = [useLatest(), useLatest()];

  // A zoom holds only for the tag and the axis that it was made on.
  const subject = `${tag} ${settings?.axis}`;
  const zoom = zoomed?.of === subject ? zoomed.range : null;
  const zoomTo = (range?: Range): void => setZoomed(range && { range, of: subject });
  const query: ChartQuery = { tag, marked, zoom, width: size.width };
  const now = useRef({ query, props, zoomTo });
  now.current = { query, props, zoomTo };

  useLayoutEffect(() => {
    const measure = (): void => {
      const [width, height] = [box.current?.clientWidth ?? 0, box.current?.clientHeight ?? 0];
      setSize((old) => (old.width === width && old.height === height ? old : { width, height }));
    };
    const observer = new ResizeObserver(measure);
    if (box.current) observer.observe(box.current);
    measure();
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    if (size.width === 0) return;
    whenDrawing(async () => {
      const { value, object } = await engine.call("chart", now.current.query);
      setDrawing({ ...value, data: new Float64Array(object) });
    });
  }, [tag, zoom, size.width, revision]);

  useLayoutEffect(() => {
    if (!drawing || !box.current) return;
    const made = createPlot(box.current, drawing, {
      highlight: () => now.current.props.highlight ?? "",
      pointer: () => pointer.current,
      zoom: (range) => now.current.zoomTo(range),
      hover: (at) => {
        setHover(at);
        if (at || plot.current?.status) now.current.props.onHighlight?.(at?.marker?.id ?? "");
        if (at)
          whenProbing(async () => setReadings((await engine.call("probe", { ...now.current.query, x: at.x })).value));
      },
    });
    plot.current = made;
    // The benchmark times a redraw by this.
    box.current.dispatchEvent(new Event("plotted", { bubbles: true }));
    return () => made.destroy();
  }, [drawing, size, state.dark]);

  useLayoutEffect(() => {
    if (plot.current?.status) plot.current.redraw(false);
  }, [highlight]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const made = plot.current;
    if (!made) return;
    const width = made.over.clientWidth;
    const left = (made.cursor.left ?? -1) < 0 ? width / 2 : (made.cursor.left ?? 0);
    const move = (by: number): void => made.setCursor({ left: Math.min(Math.max(left + by, 0), width), top: 10 }, true);
    const scale = (by: number): void =>
      zoomTo([made.posToVal(left - left * by, "x"), made.posToVal(left + (width - left) * by, "x")]);
    const keys: Record<string, () => void> = {
      ArrowLeft: () => move(-width / 40),
      ArrowRight: () => move(width / 40),
      "+": () => scale(0.5),
      "=": () => scale(0.5),
      "-": () => scale(2),
      "0": () => zoomTo(),
    };
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]?.();
  };

  return (
    <figure class="chart">
      <figcaption>
        <Middle text={tag} />
        <span class="axis-name">by {AXIS_NAMES[drawing?.axis ?? "step"].toLowerCase()}</span>
        {zoom && (
          <button type="button" class="small active" onClick={() => zoomTo()}>
            Fit
          </button>
        )}
        <button
          type="button"
          class="small"
          aria-label={`Save ${tag} as PNG`}
          onClick={() => plot.current && drawing && savePicture(plot.current, drawing, tag)}
        >
          PNG
        </button>
        {props.children}
      </figcaption>
      <div class="plot-frame">
        <div
          ref={box}
          class={hover?.marker?.id ? "plot pickable" : "plot"}
          role="application"
          aria-label={`Chart of ${tag}. Arrow keys read values, plus and minus zoom, zero fits.`}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes keys, as its role says.
          tabIndex={0}
          onKeyDown={onKeyDown}
          onMouseMove={(event) => Object.assign(pointer, { current: event })}
          onMouseLeave={() => Object.assign(pointer, { current: undefined })}
          onBlur={() => setHover(undefined)}
          onDblClick={() => zoomTo()}
          onClick={() => hover?.marker?.id && toggle("pick", hover.marker.id)}
        />
        {drawing?.lines.length === 0 && <p class="plot-empty">Nothing to draw here.</p>}
        {hover && <Tooltip hover={hover} readings={readings} flip={hover.left > size.width / 2 - 40} />}
      </div>
      <div class="chart-foot">
        <ul class="legend">
          {drawing &&
            drawing.legend.length > 1 &&
            drawing.legend.map((key) => (
              <li key={key.label}>
                <Swatch colour={key.colour} dashed={key.dashed} />
                <Middle text={key.label} />
              </li>
            ))}
          {drawing?.markers.some(({ kind }) => kind === "unsaved") && (
            <li>
              <span class="swatch unsaved" /> best step, not saved
            </li>
          )}
          {drawing?.markers.some(({ kind }) => kind === "unscored") && (
            <li>
              <span class="swatch dashed" /> not scored
            </li>
          )}
        </ul>
        <Smoothing value={drawing?.smoothing ?? 0} onInput={(weight) => update({ weights: { [tag]: weight } })} />
      </div>
    </figure>
  );
}

export function Smoothing(props: { value: number; onInput(weight: number): void }): JSX.Element {
  return (
    <Input
      class="smoothing"
      label="Smoothing"
      type="range"
      min={0}
      max={0.999}
      step={0.001}
      value={props.value}
      reading={props.value ? String(props.value) : "off"}
      onInput={(value) => props.onInput(Number(value))}
    />
  );
}

function Tooltip({ hover, readings, flip }: { hover: Hover; readings: Reading[]; flip: boolean }): JSX.Element {
  const smoothed = readings.some((reading) => reading.smoothed);
  const timed = readings.some((reading) => reading.elapsed);
  return (
    <div class={flip ? "tooltip left" : "tooltip"} role="status">
      {hover.marker && <p>{hover.marker.label}</p>}
      <table>
        <thead>
          <tr>
            <th>Run</th>
            {smoothed && <th class="number">Smoothed</th>}
            <th class="number">Value</th>
            <th class="number">Step</th>
            {timed && <th class="number">Time</th>}
          </tr>
        </thead>
        <tbody>
          {readings.slice(0, TOOLTIP_ROWS).map((reading) => (
            <tr key={reading.label}>
              <td>
                <span class="named">
                  <Swatch colour={reading.colour} dashed={reading.dashed} />
                  <Middle text={reading.label} />
                </span>
              </td>
              {smoothed && <td class="number">{reading.smoothed}</td>}
              <td class="number">{reading.value}</td>
              <td class="number">{reading.step.toLocaleString("en")}</td>
              {timed && <td class="number">{reading.elapsed}</td>}
            </tr>
          ))}
        </tbody>
      </table>
      {readings.length > TOOLTIP_ROWS && <p>and {readings.length - TOOLTIP_ROWS} more; filter the runs to see them</p>}
    </div>
  );
}
