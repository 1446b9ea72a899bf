import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { update } from "../actions";
import type { ChartQuery, Name, Range, Subject, Tooltip } from "../protocol";
import { engine, state } from "../store";
import { readTheme } from "./colours";
import { useGestures } from "./gestures";
import { useLatest, useSize } from "./hooks";
import { Legend, Readings } from "./legend";
import { Modal } from "./modal";
import { inFull, Parts } from "./name";
import { paint } from "./paint";
import { Input } from "./parts";
import { savePicture } from "./picture";
import { type Drawing, layOut, pixels } from "./plot";

interface Props extends Subject {
  /** Whose histograms these are. */
  run?: Name;
  highlight?: string;
  onHighlight?(id: string): void;
  /** More buttons. */
  children?: ComponentChildren;
}

interface Zoom {
  zoom?: Range;
  zoomTo(range?: Range): void;
}

/** A zoom holds only for the chart and the axis that it was made on. */
function useZoom({ tag, figure }: Subject): Zoom {
  const [zoomed, setZoomed] = useState<{ range: Range; of: string }>();
  const of = [tag, figure, state.screen?.settings.axis, state.screen?.runs?.against].join();
  return { zoom: zoomed?.of === of ? zoomed.range : undefined, zoomTo: (range) => setZoomed(range && { range, of }) };
}

export function ChartView(props: Props): JSX.Element {
  return <Figure {...props} {...useZoom(props)} />;
}

/** A chart with a larger twin, which shares its zoom and may have buttons of its own. */
export function ChartCard({ children, enlarged, ...props }: Props & { enlarged?: ComponentChildren }): JSX.Element {
  const zoom = useZoom(props);
  const [large, setLarge] = useState(false);
  return (
    <>
      <Figure {...props} {...zoom} compact>
        {children}
        <button type="button" class="small" aria-label={`Enlarge ${props.tag}`} onClick={() => setLarge(true)}>
          Enlarge
        </button>
      </Figure>
      {large && (
        <Modal label={props.tag} focus=".plot" onClose={() => setLarge(false)}>
          {(close) => (
            <Figure {...props} {...zoom}>
              {enlarged}
              <button type="button" class="small" onClick={close}>
                Close chart
              </button>
            </Figure>
          )}
        </Modal>
      )}
    </>
  );
}

/** Asks Go for a chart whenever it may look different. A small change of height only stretches it. */
function useDrawing(query: ChartQuery): Drawing | undefined {
  const [drawing, setDrawing] = useState<Drawing>();
  const whenFree = useLatest();
  useLayoutEffect(() => {
    if (query.width === 0) return;
    whenFree(async () => {
      const { value, object } = await engine.call("chart", query);
      setDrawing({ ...value, data: new Float64Array(object) });
    });
  }, [JSON.stringify({ ...query, height: Math.round(query.height / 150) }), state.screen?.revision]);
  return drawing;
}

/** A compact one leaves its slider to its larger twin, and the room to the legend. */
function Figure(props: Props & Zoom & { compact?: boolean }): JSX.Element {
  const { tag, figure, marked, reel, zoom, zoomTo, highlight } = props;
  const [box, size] = useSize<HTMLDivElement>();
  const [canvas, area] = [useRef<HTMLCanvasElement>(null), useRef<HTMLDivElement>(null)];
  const [whole, setWhole] = useState(false);
  const query = { tag, figure, marked, reel, zoom, whole, ...size };
  const drawing = useDrawing(query);
  const plot = useMemo(() => drawing && layOut(drawing, size), [drawing, size]);
  const { cursor, selection, dismiss, onKeyDown, pointer } = useGestures(plot, zoomTo);
  const [tooltip, setTooltip] = useState<Tooltip>();
  const [keyed, setKeyed] = useState<number>();
  const whenFree = useLatest();
  const [owner, id] = [keyed ?? (cursor && tooltip?.lit), cursor?.marker?.id ?? ""];

  useLayoutEffect(() => {
    if (!cursor) return;
    const { x, y } = cursor.marker ?? cursor;
    whenFree(async () => setTooltip((await engine.call("probe", { ...query, x, y })).value));
    addEventListener("scroll", dismiss);
    return () => removeEventListener("scroll", dismiss);
  }, [cursor, drawing]);

  useLayoutEffect(() => {
    if (!id) return;
    props.onHighlight?.(id);
    return () => props.onHighlight?.("");
  }, [id]);

  useLayoutEffect(() => {
    const ctx = canvas.current?.getContext("2d");
    if (!plot || !ctx) return;
    [ctx.canvas.width, ctx.canvas.height] = [size.width * devicePixelRatio, size.height * devicePixelRatio];
    ctx.scale(devicePixelRatio, devicePixelRatio);
    paint(ctx, plot, readTheme(), { owner, id: id || highlight });
  }, [plot, owner, id, highlight, state.dark]);

  // The benchmark times a redraw by this.
  useLayoutEffect(
    () => void (drawing && box.current?.dispatchEvent(new Event("plotted", { bubbles: true }))),
    [drawing],
  );

  const title = [tag, props.run && inFull(props.run)].filter(Boolean).join(", ");
  return (
    <figure class="chart">
      <figcaption>
        <span class="chart-title" title={title}>
          {tag} <span class="axis-name">{drawing?.caption}</span>
        </span>
        {drawing?.zoomed && (
          <button type="button" class="small active" onClick={() => zoomTo()}>
            Fit
          </button>
        )}
        {(drawing?.focused || whole) && (
          <button type="button" class="small" aria-pressed={whole} onClick={() => setWhole(!whole)}>
            Whole curve
          </button>
        )}
        <button
          type="button"
          class="small"
          aria-label={`Save ${tag} as PNG`}
          onClick={() => drawing && savePicture(drawing, size, title)}
        >
          PNG
        </button>
        {props.children}
      </figcaption>
      <div
        ref={box}
        class="plot"
        role="application"
        aria-label={`Chart of ${title}. Arrow keys read values and checkpoints, Enter ticks one, plus and minus zoom, zero fits.`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes keys, as its role says.
        tabIndex={0}
        onKeyDown={onKeyDown}
        onBlur={dismiss}
        onDblClick={() => id || zoomTo()}
      >
        {plot && <canvas ref={canvas} />}
        {plot && (
          <div
            ref={area}
            class={id ? "plot-area pickable" : "plot-area"}
            style={pixels({ left: plot.left, top: plot.top, width: plot.width, height: plot.height })}
            {...pointer}
          >
            {cursor && <i class="cursor" style={pixels({ left: plot.x.pixel(cursor.x) })} />}
            {selection && (
              <i class="selection" style={pixels({ left: selection[0], width: selection[1] - selection[0] })} />
            )}
          </div>
        )}
        {drawing?.lines.length === 0 && drawing.markers.length === 0 && (
          <p class="plot-empty">
            {drawing.outliers.length > 0 ? "Every value is NaN or infinite." : "Nothing to draw here."}
          </p>
        )}
      </div>
      {plot && cursor && !selection && tooltip && tooltip.rows.length > 0 && (
        <Readings
          tooltip={tooltip}
          title={cursor.marker?.label ?? ""}
          area={area.current}
          left={plot.x.pixel(cursor.x)}
        />
      )}
      <div class="chart-foot">
        {props.run && <Parts name={props.run} />}
        <Legend keys={drawing?.legend ?? []} width={size.width} onLight={setKeyed} />
        {!figure && !props.compact && (
          <Smoothing value={drawing?.smoothing ?? 0} onInput={(weight) => update({ weights: { [tag]: weight } })} />
        )}
        {!!drawing?.notes.length && <small class="chart-notes">{drawing.notes.join(" ")}</small>}
      </div>
    </figure>
  );
}

export function Smoothing(props: { value: number; scope?: string; onInput(weight: number): void }): JSX.Element {
  return (
    <Input
      class="smoothing"
      label="Smoothing"
      type="range"
      min={0}
      max={0.999}
      step={0.001}
      value={props.value}
      reading={props.value ? `${props.value} ${props.scope ?? ""}`.trim() : "off"}
      onInput={(value) => props.onInput(Number(value))}
    />
  );
}
