// Turns the mouse, fingers and keys on a chart into a cursor, a zoom or a tick.

import { useRef, useState } from "preact/hooks";
import { toggle } from "../actions";
import type { Marker, Range } from "../protocol";
import { clamp, markerAt, markerNear, type Plot } from "./plot";

/** It is in the units of the scales, so that it keeps its position through a zoom. */
export interface Cursor {
  x: number;
  y: number;
  marker?: Marker;
}

/** A press that moves less than this, in pixels, is a click. */
const SLACK = 6;

interface Press {
  start: number;
  now: number;
}

export interface Gestures {
  cursor?: Cursor;
  /** The pixels that a drag has covered. */
  selection?: Range;
  dismiss(): void;
  onKeyDown(event: KeyboardEvent): void;
  pointer: Record<`onPointer${"Down" | "Move" | "Up" | "Cancel" | "Leave"}`, (event: PointerEvent) => void>;
}

export function useGestures(plot: Plot | undefined, zoomTo: (range?: Range) => void): Gestures {
  const [cursor, setCursor] = useState<Cursor>();
  const [selection, setSelection] = useState<Range>();
  const presses = useRef(new Map<number, Press>()).current;
  /** The plot as it was when a second finger came down. */
  const pinched = useRef<Plot | undefined>(undefined);

  const positionOf = (event: PointerEvent): [number, number] => {
    const area = (event.currentTarget as Element).getBoundingClientRect();
    return [clamp(event.clientX - area.left, 0, area.width), clamp(event.clientY - area.top, 0, area.height)];
  };
  const pointAt = (left: number, top: number, reach: number): Marker | undefined => {
    if (!plot) return;
    const marker = markerNear(plot, left, top, reach);
    setCursor({ x: plot.x.value(left), y: plot.y.value(top), marker });
    return marker;
  };
  const point = (event: PointerEvent): Marker | undefined =>
    pointAt(...positionOf(event), event.pointerType === "touch" ? 20 : 12);
  const dismiss = (): void => setCursor(undefined);
  const release = (event: PointerEvent): void => {
    presses.delete(event.pointerId);
    if (presses.size === 0) pinched.current = undefined;
    setSelection(undefined);
  };

  const pointer: Gestures["pointer"] = {
    onPointerDown(event) {
      if (event.button !== 0) return;
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
      const [left] = positionOf(event);
      presses.set(event.pointerId, { start: left, now: left });
      if (presses.size !== 2) return;
      for (const press of presses.values()) press.start = press.now;
      pinched.current = plot;
      setSelection(undefined);
      dismiss();
    },
    onPointerMove(event) {
      const press = presses.get(event.pointerId);
      if (press) [press.now] = positionOf(event);
      const [a, b] = presses.values();
      if (pinched.current) return void (a && b && pinch(pinched.current, a, b, zoomTo));
      point(event);
      if (press && Math.abs(press.now - press.start) >= SLACK && !plot?.drawing.rails.length) {
        setSelection([Math.min(press.start, press.now), Math.max(press.start, press.now)]);
      }
    },
    onPointerUp(event) {
      const press = presses.get(event.pointerId);
      if (press && plot && !pinched.current) {
        const [left, marker] = [positionOf(event)[0], point(event)];
        if (Math.abs(left - press.start) >= SLACK) {
          zoomTo([plot.x.value(Math.min(press.start, left)), plot.x.value(Math.max(press.start, left))]);
          dismiss();
          // A finger cannot hover, so its first tap only reads a marker.
        } else if (marker?.id && (event.pointerType !== "touch" || marker.id === cursor?.marker?.id)) {
          void toggle("pick", marker.id);
        }
      }
      release(event);
    },
    onPointerCancel(event) {
      release(event);
      dismiss();
    },
    onPointerLeave: (event) => event.pointerType !== "touch" && dismiss(),
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    if (!plot || event.ctrlKey || event.metaKey || event.altKey) return;
    const { width, height, x, y } = plot;
    const [left, top] = cursor ? [clamp(x.pixel(cursor.x), 0, width), y.pixel(cursor.y)] : [width / 2, height / 2];
    const move = (by: number): void => {
      if (left + by < 0 || left + by > width) zoomTo([x.value(by), x.value(width + by)]);
      pointAt(plot.drawing.zoomed ? left + by : clamp(left + by, 0, width), top, 0);
    };
    const scale = (by: number): void => zoomTo([x.value(left - left * by), x.value(left + (width - left) * by)]);
    const climb = (by: number): void => {
      const marker = nextMarker(plot, cursor?.marker, by);
      if (marker) setCursor({ x: marker.x, y: y.value(markerAt(plot, marker)[1]), marker });
      else pointAt(left, clamp(top + (by * height) / 20, 0, height), 0);
    };
    const tick = (): void => void (cursor?.marker?.id && toggle("pick", cursor.marker.id));
    const keys: Record<string, () => void> = {
      ArrowLeft: () => move(-width / 40),
      ArrowRight: () => move(width / 40),
      ArrowUp: () => climb(-1),
      ArrowDown: () => climb(1),
      Enter: tick,
      " ": tick,
      "+": () => scale(0.5),
      "=": () => scale(0.5),
      "-": () => scale(2),
      "0": () => zoomTo(),
    };
    if (event.key === "Escape") dismiss();
    if (!keys[event.key]) return;
    event.preventDefault();
    keys[event.key]?.();
  };

  return { cursor, selection, dismiss, onKeyDown, pointer };
}

/** Keeps what was under each finger under it. */
function pinch(plot: Plot, a: Press, b: Press, zoomTo: (range: Range) => void): void {
  const factor = (b.start - a.start) / (b.now - a.now);
  if (!(factor > 0 && Number.isFinite(factor))) return;
  zoomTo([plot.x.value(a.start - a.now * factor), plot.x.value(a.start + (plot.width - a.now) * factor)]);
}

/** Steps through the markers from the most important, which is drawn last. */
function nextMarker(plot: Plot, from: Marker | undefined, by: number): Marker | undefined {
  const markers = [...plot.drawing.markers].reverse();
  const at = markers.findIndex(({ id, x, y }) => id === from?.id && x === from.x && y === from.y);
  return markers[at < 0 ? 0 : clamp(at + by, 0, markers.length - 1)];
}
