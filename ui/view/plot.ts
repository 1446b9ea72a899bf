// Places what Go worked out on a canvas.

import type { Chart, Marker, Scale } from "../protocol";

export interface Drawing extends Chart {
  /** Every line's points, as x and y in turn. */
  data: Float64Array;
}

export interface Size {
  width: number;
  height: number;
}

/** Converts between the units of a scale and pixels from the corner of the plotting area. */
export interface Ruler {
  pixel(value: number): number;
  value(pixel: number): number;
}

/** A drawing in its plotting area, which is the canvas less the labels. */
export interface Plot extends Size {
  drawing: Drawing;
  left: number;
  top: number;
  x: Ruler;
  y: Ruler;
}

/** A canvas draws nothing of a line that reaches much farther than this. */
const FAR = 1e6;

export const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);

/** A style that gives lengths in pixels. */
export const pixels = (lengths: Record<string, number | undefined>): Record<string, string> =>
  Object.fromEntries(
    Object.entries(lengths).map(([name, length]) => [name, length === undefined ? "" : `${length}px`]),
  );

function rulerOf({ range, log }: Scale, from: number, to: number): Ruler {
  const [warp, unwarp] = log ? [(value: number) => Math.log(Math.max(value, 0)), Math.exp] : [Number, Number];
  const start = warp(range[0]);
  const factor = (to - from) / (warp(range[1]) - start);
  return {
    pixel: (value) => clamp(from + factor * (warp(value) - start), -FAR, FAR),
    value: (pixel) => unwarp(start + (pixel - from) / factor),
  };
}

export function layOut(drawing: Drawing, canvas: Size): Plot {
  const letters = Math.max(4, ...drawing.y.ticks.map(({ label }) => label.length));
  const [left, top, right, bottom] = drawing.rails.length
    ? [0, 26, 0, 8]
    : [Math.round(14 + 6.5 * letters), 14, 16, 26];
  const [width, height] = [Math.max(canvas.width - left - right, 1), Math.max(canvas.height - top - bottom, 1)];
  return { drawing, left, top, width, height, x: rulerOf(drawing.x, 0, width), y: rulerOf(drawing.y, height, 0) };
}

/** Where a marker is. One that is out of range sits at the edge. */
export const markerAt = (plot: Plot, marker: Marker): [number, number] => [
  plot.x.pixel(marker.x),
  clamp(plot.y.pixel(marker.y), 0, plot.height),
];

export function markerNear(plot: Plot, left: number, top: number, reach: number): Marker | undefined {
  let nearest: Marker | undefined;
  for (const marker of plot.drawing.markers) {
    const [x, y] = markerAt(plot, marker);
    const distance = Math.hypot(x - left, y - top);
    if (distance <= reach) [nearest, reach] = [marker, distance];
  }
  return nearest;
}
