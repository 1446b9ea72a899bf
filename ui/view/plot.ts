import uPlot from "uplot";
import { save } from "../actions";
import type { Axis, Marker, Range } from "../protocol";
import { type Drawing, markerAt, paint, readTheme } from "./paint";

export const AXIS_NAMES: Record<Axis, string> = {
  step: "Step",
  epoch: "Epoch",
  relative: "Relative time",
  wall: "Wall time",
};

export interface PlotEvents {
  highlight(): string;
  /** The pointer's last move, while it is over the chart. */
  pointer(): MouseEvent | undefined;
  zoom(range: Range): void;
  /** The cursor's place in the plotting area, or nothing when it leaves. */
  hover(at?: { left: number; top: number; x: number; marker?: Marker }): void;
}

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 8 });

function tick(value: number | null): string {
  if (value === null) return "";
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e15)) return Number(value.toPrecision(6)).toExponential();
  return size >= 1e4 ? compact.format(value) : String(Number(value.toPrecision(8)));
}

function elapsed(seconds: number | null, span: number): string {
  const [unit, name] = span > 10800 ? [3600, "h"] : span > 180 ? [60, "min"] : [1, "s"];
  return seconds === null ? "" : `${Number((seconds / unit).toPrecision(4))} ${name}`;
}

export function createPlot(parent: HTMLElement, drawing: Drawing, events: PlotEvents): uPlot {
  const theme = readTheme();
  const font = "11px system-ui, sans-serif";
  const axis = { stroke: theme.text, font, grid: { stroke: theme.grid, width: 1 }, ticks: { show: false } };
  // Within less than a decade, a logarithmic axis would have no labels.
  const scale = (range: Range, log: boolean): uPlot.Scale => ({
    auto: false,
    range: () => range,
    ...(log && (range[1] / range[0] > 10 ? { distr: 3 } : { distr: 100, fwd: Math.log, bwd: Math.exp })),
  });
  const span = drawing.x[1] - drawing.x[0];
  const xValues: Record<Axis, uPlot.Axis> = {
    step: {
      values: (_, ticks) => ticks.map((value) => (Number.isInteger(value) ? tick(value) : "")),
    },
    epoch: { values: (_, ticks) => ticks.map(tick) },
    relative: {
      values: (_, ticks) => ticks.map((value) => elapsed(value, span)),
      incrs: [
        0.01, 0.05, 0.1, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 86400, 864000, 8640000,
      ],
    },
    wall: { size: 40 },
  };
  const options: uPlot.Options = {
    width: parent.clientWidth,
    height: parent.clientHeight,
    padding: [14, 16, 0, 0],
    legend: { show: false },
    scales: {
      x: { ...scale(drawing.x, drawing.logX), time: drawing.axis === "wall" },
      y: scale(drawing.y, drawing.logY),
    },
    series: [{}, { paths: () => null, points: { show: false } }],
    axes: [
      { ...axis, size: 26, space: 70, ...xValues[drawing.axis] },
      {
        ...axis,
        values: (_, ticks) => ticks.map(tick),
        size: (_, labels) => 16 + 6.5 * Math.max(4, ...(labels ?? []).map((label) => label.length)),
      },
    ],
    cursor: { y: false, points: { show: false }, drag: { x: true, setScale: false, dist: 5 } },
    hooks: {
      ready: [(plot) => placeCursor(plot, events.pointer())],
      draw: [(plot) => paint(plot, drawing, theme, events.highlight())],
      setSelect: [
        (plot) => {
          const { left, width } = plot.select;
          if (width > 0) events.zoom([plot.posToVal(left, "x"), plot.posToVal(left + width, "x")]);
        },
      ],
      setCursor: [
        (plot) => {
          const { left = -1, top = -1 } = plot.cursor;
          if (left < 0) return events.hover();
          events.hover({ left, top, x: plot.posToVal(left, "x"), marker: markerNear(plot, drawing, left, top) });
        },
      ],
    },
  };
  return new uPlot(options, [drawing.x, drawing.y], parent);
}

/** A plot that is drawn under a resting pointer gets no event to tell it so. */
function placeCursor(plot: uPlot, pointer?: MouseEvent): void {
  if (!pointer) return;
  const area = plot.over.getBoundingClientRect();
  const [left, top] = [pointer.clientX - area.left, pointer.clientY - area.top];
  if (left >= 0 && top >= 0 && left <= area.width && top <= area.height) plot.setCursor({ left, top }, true);
}

function markerNear(plot: uPlot, drawing: Drawing, left: number, top: number): Marker | undefined {
  let [nearest, reach]: [Marker | undefined, number] = [undefined, 12];
  for (const marker of drawing.markers) {
    const [x, y] = markerAt(plot, marker);
    const distance = Math.hypot(x - left, y - top);
    if (distance <= reach) [nearest, reach] = [marker, distance];
  }
  return nearest;
}

/** Saves the chart with its title and its legend, which are not on the canvas. */
export function savePicture(plot: uPlot, drawing: Drawing, title: string): void {
  const theme = readTheme();
  const source = plot.ctx.canvas;
  const [top, bottom] = [30, 18 * drawing.legend.length + 8];
  const canvas = Object.assign(document.createElement("canvas"), {
    width: source.width,
    height: source.height + (top + bottom) * devicePixelRatio,
  });
  const ctx = canvas.getContext("2d");
  if (!ctx) return;
  ctx.fillStyle = theme.surface;
  ctx.fillRect(0, 0, canvas.width, canvas.height);
  ctx.drawImage(source, 0, top * devicePixelRatio);
  ctx.scale(devicePixelRatio, devicePixelRatio);
  ctx.fillStyle = theme.text;
  ctx.font = "600 14px system-ui, sans-serif";
  ctx.fillText(`${title} by ${AXIS_NAMES[drawing.axis].toLowerCase()}`, 12, 21);
  ctx.font = "12px system-ui, sans-serif";
  drawing.legend.forEach((key, i) => {
    ctx.fillStyle = theme.runs[key.colour % theme.runs.length] ?? theme.text;
    ctx.fillText(`${key.dashed ? "╌" : "━"} ${key.label}`, 12, top + plot.height + 18 * i + 14);
  });
  canvas.toBlob((blob) => blob && save(blob, `${title}.png`));
}
