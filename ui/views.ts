// The messages of charts and of the tabs beside the ranking. The shapes mirror the page and chart packages.

import type { Delivery, Row, Rows } from "./protocol";

export type Tab = "" | "curves" | "runs" | "compare";
export type Axis = "step" | "epoch" | "relative" | "wall";
export type Range = [number, number];
export type ViewToggle = "pin" | "run" | "runs" | "column";
export type ViewTable = "boxes" | "runs" | "metrics";

export interface ViewSettings {
  tagFilter?: string;
  runFilter?: string;
  hidden?: string[];
  pins?: string[];
  weights?: Record<string, number> | null;
  axis?: string;
  logX?: boolean;
  logY?: boolean;
  keepOutliers?: boolean;
  group?: string;
  groupPattern?: string;
}

export interface Views {
  curves: Curves | null;
  runs: RunTable | null;
  compare: Comparison | null;
}

export interface ViewMethods {
  chart: [ChartQuery, Chart, ArrayBuffer];
  probe: [ChartQuery & { x: number }, Reading[], undefined];
  sample: [Sample, null, Blob];
  export: [{ json: boolean; filtered: boolean }, Delivery, Blob];
}

export interface Curves {
  sections: { title: string; tags: string[] }[];
  runs: Rows<{ name: string; label: string; colour: number; shown: boolean }>;
  grouping: string;
}

export interface RunTable {
  columns: { key: string; title: string; kind: string; sorted: "" | "ascending" | "descending" }[];
  rows: Rows<{ name: string; colour: number; cells: string[] }>;
  shared: [string, string][];
}

export interface Sample {
  tag: string;
  kind: "image" | "audio" | "text";
  step: number;
  offset: number;
  path: string;
}

export interface Comparison {
  finalists: Row[];
  metrics: Rows<{ tag: string; cells: { value: string; remark: string; best: boolean }[] }>;
  samples: { tag: string; cells: (Sample | null)[] }[];
  note: string;
}

export interface ChartQuery {
  tag: string;
  width: number;
  zoom: Range | null;
  marked: boolean;
}

export interface Key {
  label: string;
  colour: number;
  dashed: boolean;
}

export interface Line {
  style: "golden" | "spread" | "abandoned" | "raw" | "main";
  colour: number;
  dashed: boolean;
  from: number;
  count: number;
}

export interface Marker {
  id: string;
  kind: "ranked" | "unscored" | "unsaved";
  x: number;
  y: number;
  colour: number;
  number: number;
  chosen: boolean;
  label: string;
}

export interface Chart {
  axis: Axis;
  x: Range;
  y: Range;
  logX: boolean;
  logY: boolean;
  smoothing: number;
  lines: Line[];
  markers: Marker[];
  restarts: number[];
  outliers: { x: number; kind: "above" | "below" | "nan"; colour: number }[];
  legend: Key[];
}

export interface Reading extends Key {
  step: number;
  value: string;
  smoothed: string;
  elapsed: string;
}
