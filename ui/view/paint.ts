// Draws what Go worked out onto uPlot's canvas. uPlot itself draws the axes, the cursor and the selection.

import type uPlot from "uplot";
import type { Chart, Line, Marker, Range } from "../protocol";

export const PALETTE_SIZE = 8;

export interface Drawing extends Chart {
  /** Every line's points, as x and y in turn. */
  data: Float64Array;
}

export interface Theme {
  text: string;
  grid: string;
  surface: string;
  tint: string;
  accent: string;
  onAccent: string;
  caution: string;
  good: string;
  runs: string[];
}

export function readTheme(): Theme {
  const style = getComputedStyle(document.documentElement);
  const colour = (name: string): string => style.getPropertyValue(`--${name}`);
  return {
    text: colour("muted"),
    grid: colour("line-faint"),
    surface: colour("surface"),
    tint: colour("lit"),
    accent: colour("accent"),
    onAccent: colour("on-accent"),
    caution: colour("caution"),
    good: colour("good"),
    runs: Array.from({ length: PALETTE_SIZE }, (_, i) => colour(`run-${i}`)),
  };
}

const OPACITY: Record<Line["style"], number> = { golden: 0.25, spread: 0.18, abandoned: 0.4, raw: 0.22, main: 1 };

export function paint(plot: uPlot, drawing: Drawing, theme: Theme, highlight: string): void {
  const { ctx, bbox } = plot;
  ctx.save();
  ctx.scale(devicePixelRatio, devicePixelRatio);
  ctx.translate(bbox.left / devicePixelRatio, bbox.top / devicePixelRatio);
  const [width, height] = [bbox.width / devicePixelRatio, bbox.height / devicePixelRatio];

  ctx.save();
  ctx.beginPath();
  ctx.rect(0, 0, width, height);
  ctx.clip();
  for (const line of drawing.lines) paintLine(plot, drawing, line, theme);
  ctx.globalAlpha = 1;
  ctx.lineWidth = 1;
  ctx.setLineDash([2, 3]);
  ctx.strokeStyle = ctx.fillStyle = theme.text;
  ctx.font = "11px system-ui, sans-serif";
  ctx.textAlign = "left";
  ctx.textBaseline = "alphabetic";
  for (const restart of drawing.restarts) {
    const x = Math.round(plot.valToPos(restart, "x")) + 0.5;
    ctx.stroke(new Path2D(`M${x} 0V${height}`));
    if (drawing.restarts.length <= 3) ctx.fillText("restart", x + 4, 11);
  }
  ctx.restore();

  ctx.setLineDash([]);
  for (const { x, kind, colour } of drawing.outliers) {
    const at = plot.valToPos(x, "x");
    ctx.strokeStyle = ctx.fillStyle = kind === "nan" ? theme.caution : runColour(theme, colour);
    ctx.lineWidth = 1.5;
    if (kind === "nan") ctx.stroke(new Path2D(`M${at - 3} ${height - 9}l6 6m0-6l-6 6`));
    else ctx.fill(new Path2D(kind === "above" ? `M${at} -7l4 7h-8z` : `M${at} ${height + 7}l4-7h-8z`));
  }
  for (const marker of drawing.markers) paintMarker(plot, marker, theme, false);
  const lifted = drawing.markers.find((marker) => highlight !== "" && marker.id === highlight);
  if (lifted) paintMarker(plot, lifted, theme, true);
  ctx.restore();
}

const runColour = (theme: Theme, index: number): string => theme.runs[index % PALETTE_SIZE] ?? theme.text;

/** Does what uPlot's valToPos does, several times faster. */
function scaleOf(plot: uPlot, axis: string, [low, high]: Range, log: boolean): (value: number) => number {
  const warp = log ? Math.log : Number;
  const [origin, start] = [plot.valToPos(low, axis), warp(low)];
  const factor = (plot.valToPos(high, axis) - origin) / (warp(high) - start);
  return (value) => origin + factor * (warp(value) - start);
}

function paintLine(plot: uPlot, drawing: Drawing, line: Line, theme: Theme): void {
  const { ctx } = plot;
  const { data } = drawing;
  const crowded = drawing.lines.length > 16;
  const [toX, toY] = [scaleOf(plot, "x", drawing.x, drawing.logX), scaleOf(plot, "y", drawing.y, drawing.logY)];
  const x = (i: number): number => toX(data[2 * (line.from + i)] ?? 0);
  const y = (i: number): number => toY(data[2 * (line.from + i) + 1] ?? 0);
  ctx.strokeStyle = ctx.fillStyle = line.style === "golden" ? theme.good : runColour(theme, line.colour);
  ctx.globalAlpha = OPACITY[line.style] * (line.dashed ? 0.7 : 1) * (crowded && line.style === "raw" ? 0.3 : 1);
  // A hairline is many times cheaper to draw, and dashes are lost in a dense line anyway.
  ctx.lineWidth = line.style === "main" && !line.dashed && !crowded && line.count < 600 ? 1.75 : 1 / devicePixelRatio;
  ctx.lineJoin = "bevel";
  ctx.setLineDash((line.dashed || line.style === "abandoned") && line.count < 200 ? [5, 3] : []);
  ctx.beginPath();
  for (let i = 0; i < line.count; i++) ctx.lineTo(x(i), y(i));
  if (line.style === "golden" || line.style === "spread") {
    ctx.fill();
    return;
  }
  ctx.stroke();
  if (line.count === 1 || (line.style === "main" && line.count <= 30 && !crowded)) {
    ctx.beginPath();
    for (let i = 0; i < line.count; i++) {
      ctx.moveTo(x(i), y(i));
      ctx.arc(x(i), y(i), 2.25, 0, 2 * Math.PI);
    }
    ctx.fill();
  }
}

/** Where a marker is, in CSS pixels of the plotting area. One that is out of range sits at the edge. */
export function markerAt(plot: uPlot, marker: Marker): [number, number] {
  const height = plot.bbox.height / devicePixelRatio;
  return [plot.valToPos(marker.x, "x"), Math.min(Math.max(plot.valToPos(marker.y, "y"), 0), height)];
}

function paintMarker(plot: uPlot, marker: Marker, theme: Theme, lifted: boolean): void {
  const { ctx } = plot;
  const [x, y] = markerAt(plot, marker);
  const radius = marker.number ? (marker.chosen ? 10 : 8) : 4;
  const circle = (size: number): void => {
    ctx.beginPath();
    ctx.arc(x, y, size, 0, 2 * Math.PI);
  };
  ctx.textAlign = "center";
  ctx.textBaseline = "middle";
  ctx.lineWidth = 1.5;
  if (lifted) {
    ctx.globalAlpha = 0.25;
    ctx.fillStyle = theme.accent;
    circle(radius + 7);
    ctx.fill();
    ctx.globalAlpha = 1;
  }
  if (marker.kind === "unsaved") {
    ctx.fillStyle = theme.caution;
    ctx.fill(new Path2D(`M${x} ${y - 7}l7 7l-7 7l-7-7z`));
    return;
  }
  const colour = runColour(theme, marker.colour);
  const unscored = marker.kind === "unscored" && !marker.chosen;
  ctx.fillStyle = marker.chosen ? theme.accent : unscored ? theme.surface : marker.number ? theme.tint : colour;
  ctx.strokeStyle = unscored ? theme.text : marker.number ? colour : theme.surface;
  circle(radius);
  ctx.fill();
  ctx.stroke();
  if (marker.number) {
    ctx.fillStyle = marker.chosen ? theme.onAccent : theme.accent;
    ctx.font = `600 ${marker.chosen ? 12 : 10}px system-ui, sans-serif`;
    ctx.fillText(String(marker.number), x, y + 0.5);
  }
}
