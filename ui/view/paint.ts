import type { Line, Look, Marker, Style } from "../protocol";
import { colourOf, type Theme } from "./colours";
import { clamp, markerAt, type Plot } from "./plot";

const FONT = "11px system-ui, sans-serif";

type Canvas = CanvasRenderingContext2D;

/** What stands out: the lines of an owner, and the marker with an id. */
export interface Lit {
  owner?: number;
  id?: string;
}

export function paint(ctx: Canvas, plot: Plot, theme: Theme, lit: Lit = {}): void {
  const { drawing } = plot;
  ctx.save();
  ctx.translate(plot.left, plot.top);
  ctx.font = FONT;
  paintAxes(ctx, plot, theme);

  ctx.save();
  ctx.beginPath();
  ctx.rect(0, 0, plot.width, plot.height);
  ctx.clip();
  for (const line of drawing.lines) paintLine(ctx, plot, line, theme);
  for (const line of drawing.lines.filter(
    ({ owner, style }) => lit.owner && owner === lit.owner && LIFTED.has(style),
  )) {
    paintLine(ctx, plot, line, theme, true);
  }
  ctx.restore();

  paintRestarts(ctx, plot, theme);
  paintRails(ctx, plot, theme);
  for (const outlier of drawing.outliers) {
    const y = outlier.style === "above" ? -4 : plot.height + (outlier.style === "below" ? 4 : -6);
    paintSign(ctx, outlier, plot.x.pixel(outlier.x), y, theme);
  }
  for (const marker of drawing.markers) paintMarker(ctx, plot, marker, theme, false);
  const lifted = drawing.markers.find(({ id, style, owner }) =>
    style === "dot" ? owner === lit.owner : id && id === lit.id,
  );
  if (lifted) paintMarker(ctx, plot, lifted, theme, true);
  ctx.restore();
}

function paintAxes(ctx: Canvas, plot: Plot, theme: Theme): void {
  ctx.textBaseline = "middle";
  const rule = (x: number, y: number, width: number, height: number): void => {
    ctx.fillStyle = theme("line-faint");
    ctx.fillRect(Math.round(x), Math.round(y), width, height);
    ctx.fillStyle = theme("muted");
  };
  ctx.textAlign = "center";
  for (const { at, label } of plot.drawing.x.ticks) {
    const [x, half] = [plot.x.pixel(at), ctx.measureText(label).width / 2];
    rule(x, 0, 1, plot.height);
    ctx.fillText(label, clamp(x, half - plot.left, plot.width + 16 - half), plot.height + 16);
  }
  ctx.textAlign = "right";
  for (const { at, label } of plot.drawing.y.ticks) {
    rule(0, plot.y.pixel(at), plot.width, 1);
    ctx.fillText(label, -7, plot.y.pixel(at));
  }
}

function paintRestarts(ctx: Canvas, plot: Plot, theme: Theme): void {
  const { restarts } = plot.drawing;
  ctx.save();
  ctx.setLineDash([2, 3]);
  ctx.strokeStyle = ctx.fillStyle = theme("muted");
  ctx.textAlign = "center";
  let labelled = Number.NEGATIVE_INFINITY;
  for (const x of restarts.map(plot.x.pixel).sort((a, b) => a - b)) {
    ctx.stroke(new Path2D(`M${Math.round(x) + 0.5} 0V${plot.height}`));
    if (x - labelled < 48) continue;
    ctx.fillText("restart", x, -7);
    labelled = x;
  }
  ctx.restore();
}

/** Keeps both ends of a text that is too wide. */
function fitted(ctx: Canvas, text: string, width: number): string {
  const keep = Math.floor((text.length * width) / ctx.measureText(text).width);
  return keep >= text.length ? text : `${text.slice(0, keep / 3)}…${text.slice(2 - (2 * keep) / 3)}`;
}

function paintRails(ctx: Canvas, plot: Plot, theme: Theme): void {
  const room = plot.width / plot.drawing.rails.length - 8;
  ctx.textAlign = "center";
  for (const rail of plot.drawing.rails) {
    const x = Math.round(plot.x.pixel(rail.x));
    ctx.fillStyle = theme("muted");
    ctx.fillRect(x, 0, 1, plot.height);
    ctx.font = `600 ${FONT}`;
    ctx.fillText(fitted(ctx, rail.title, room), x, -15);
    ctx.font = FONT;
    for (const tick of rail.ticks) {
      const [label, y] = [fitted(ctx, tick.label, room), plot.y.pixel(tick.at)];
      const { width } = ctx.measureText(label);
      [ctx.fillStyle, ctx.globalAlpha] = [theme("surface"), 0.85];
      ctx.fillRect(x - width / 2 - 2, y - 7, width + 4, 13);
      [ctx.fillStyle, ctx.globalAlpha] = [theme("text"), 1];
      ctx.fillText(label, x, y);
    }
  }
}

const OPACITY: Partial<Record<Style, number>> = {
  golden: 0.25,
  spread: 0.18,
  raw: 0.22,
  behind: 0.25,
  abandoned: 0.5,
  overlay: 0.6,
};
const LIFTED = new Set<Style>(["main", "partial", "behind", "ridge"]);

/** Past this many lines, dashes and dots are lost, and what stands behind the runs' own lines is fainter. */
const CROWD = 24;

/** A hairline is many times cheaper to draw, and a dense line needs no more. */
function isBold({ style, count }: Line, lines: Line[]): boolean {
  if (style !== "main" && style !== "partial" && style !== "abandoned") return false;
  const standsOut = style === "abandoned" || lines.length <= CROWD || lines[0]?.style === "behind";
  return standsOut ? count < 600 : count * lines.length < 3000;
}

function paintLine(ctx: Canvas, plot: Plot, line: Line, theme: Theme, lifted = false): void {
  const { data, lines } = plot.drawing;
  const { style, count } = line;
  const crowded = lines.length > CROWD;
  const x = (i: number): number => plot.x.pixel(data[2 * (line.from + i)] ?? 0);
  const y = (i: number): number => plot.y.pixel(data[2 * (line.from + i) + 1] ?? 0);
  const faint = crowded && (style === "raw" || style === "overlay");
  ctx.strokeStyle = ctx.fillStyle = colourOf(line, theme);
  ctx.globalAlpha = lifted ? 1 : (OPACITY[style] ?? 1) * (faint ? 0.35 : 1);
  ctx.lineWidth = lifted ? 2.5 : isBold(line, lines) ? 1.75 : 1 / devicePixelRatio;
  ctx.lineJoin = "bevel";
  ctx.setLineDash(style === "overlay" && (count < 200 || !crowded) ? [5, 3] : style === "partial" ? [2, 3] : []);
  ctx.beginPath();
  for (let i = 0; i < count; i++) ctx.lineTo(x(i), y(i));
  if (style === "golden" || style === "spread") {
    ctx.fill();
    return;
  }
  if (style === "ridge" && !lifted) {
    // Older ridges are paler, and each hides those behind it.
    const share = 25 + (60 * (line.owner ?? 0)) / lines.length;
    ctx.fillStyle = `color-mix(in srgb, ${ctx.strokeStyle} ${share}%, ${theme("surface")})`;
    ctx.fill();
    [ctx.strokeStyle, ctx.lineWidth] = [theme("surface"), 1];
  } else if (style === "ridge") ctx.strokeStyle = theme("text");
  ctx.stroke();
  if (style === "abandoned") paintSign(ctx, line, x(count - 1), y(count - 1), theme);
  if (count === 1 || (style === "main" && count <= 30 && !crowded && !line.heat)) {
    ctx.beginPath();
    for (let i = 0; i < count; i++) {
      ctx.moveTo(x(i), y(i));
      ctx.arc(x(i), y(i), 2.25, 0, 2 * Math.PI);
    }
    ctx.fill();
  }
}

/** The small sign of each style, about the origin, as an outline or filled. The legend shows the same. */
const CIRCLE = "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0";
const BAND = "M-7-4h14v8h-14z";
const SIGNS: Record<Style, { path: string; outline?: boolean; opacity?: number }> = {
  "": { path: "" },
  main: { path: CIRCLE },
  dot: { path: CIRCLE },
  ranked: { path: CIRCLE },
  behind: { path: CIRCLE, opacity: 0.45 },
  unscored: { path: CIRCLE, outline: true },
  raw: { path: BAND },
  ridge: { path: BAND },
  golden: { path: BAND, opacity: 0.35 },
  spread: { path: BAND, opacity: 0.3 },
  overlay: { path: "M-7 0h5m3 0h5", outline: true },
  partial: { path: "M-7 0h2m2 0h2m2 0h2m2 0h2", outline: true },
  abandoned: { path: "M-4-4l8 8m0-8l-8 8", outline: true },
  nan: { path: "M0-5v6m0 2v2", outline: true },
  unsaved: { path: "M0-6l6 6l-6 6l-6-6z" },
  failing: { path: "M-5-5h10v10h-10z" },
  above: { path: "M0-4l4 7h-8z" },
  below: { path: "M0 4l4-7h-8z" },
};

export const signOf = (look: Look): (typeof SIGNS)[""] => SIGNS[look.style];

export function paintSign(ctx: Canvas, look: Look, x: number, y: number, theme: Theme): void {
  const { path, outline, opacity = 1 } = signOf(look);
  ctx.save();
  ctx.translate(x, y);
  ctx.strokeStyle = ctx.fillStyle = colourOf(look, theme);
  [ctx.lineWidth, ctx.globalAlpha] = [1.75, opacity];
  if (outline) ctx.stroke(new Path2D(path));
  else ctx.fill(new Path2D(path));
  ctx.restore();
}

function paintMarker(ctx: Canvas, plot: Plot, marker: Marker, theme: Theme, lifted: boolean): void {
  const [x, y] = markerAt(plot, marker);
  const radius = marker.number ? (marker.chosen ? 10 : 8) : marker.style === "dot" ? 5 : 4;
  const circle = (size: number, fill: string): void => {
    ctx.beginPath();
    ctx.arc(x, y, size, 0, 2 * Math.PI);
    ctx.fillStyle = fill;
    ctx.fill();
  };
  if (lifted) {
    ctx.globalAlpha = 0.25;
    circle(radius + 7, theme("accent"));
    ctx.globalAlpha = 1;
  }
  const { style } = marker;
  if (style !== "ranked" && style !== "unscored" && style !== "dot") {
    paintSign(ctx, marker, x, y, theme);
    return;
  }
  const colour = colourOf(marker, theme);
  const hollow = marker.style === "unscored" && !marker.chosen;
  circle(radius, marker.chosen ? theme("accent") : hollow ? theme("surface") : marker.number ? theme("lit") : colour);
  ctx.strokeStyle = hollow ? theme("muted") : marker.number ? colour : theme("surface");
  ctx.lineWidth = 1.5;
  ctx.stroke();
  if (!marker.number) return;
  ctx.fillStyle = theme(marker.chosen ? "on-accent" : "accent");
  ctx.font = `600 ${marker.chosen ? 12 : 10}px system-ui, sans-serif`;
  ctx.textAlign = "center";
  ctx.fillText(String(marker.number), x, y + 0.5);
}
