// The messages of charts and of the tabs beside the ranking. The shapes mirror the page and chart packages.

import type { Delivery, Rows } from "./protocol";

export type Tab = "" | "curves" | "histograms" | "media" | "runs" | "compare";
export type Range = [number, number];
export type ViewToggle = "pin" | "run" | "runs" | "column";
export type ViewTable = "boxes" | "runs" | "metrics";

/** A text in parts. Those of the least worth are shortened first. */
export type Name = { text: string; worth: 0 | 1 | 2 }[];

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
  smoothAll?: boolean;
  noOverlay?: boolean;
  group?: string;
  groupPattern?: string;
  runColumns?: Record<string, boolean> | null;
  columnFilter?: string;
  having?: Condition[];
  against?: string;
  distributions?: boolean;
  everyStep?: boolean;
}

export interface Condition {
  name: string;
  relation: string;
  value: string;
}

export interface Views {
  curves: Curves | null;
  histograms: Gallery | null;
  media: Gallery | null;
  runs: RunTable | null;
  compare: Comparison | null;
}

export interface ViewMethods {
  chart: [ChartQuery, Chart, ArrayBuffer];
  probe: [ChartQuery & { x: number; y: number }, Tooltip, undefined];
  frame: [Card & { steps: Record<string, number> }, Frame, undefined];
  sample: [Sample, null, Blob[]];
  export: [{ json: boolean; filtered: boolean }, Delivery, Blob];
}

export interface Card {
  tag: string;
  kind?: string;
  reel?: number;
  run?: Name;
}

export interface Gallery {
  sections: { title: string; cards: Card[] }[];
  runs: { boxes: Rows<{ id: string; name: Name; colour: number; shown: boolean }>; note: string };
  unshown: string;
}

export interface Curves extends Gallery {
  grouping: string;
  smoothing: number;
  smoothed: string;
  anyDense: boolean;
}

type Sorted = "" | "ascending" | "descending";

export interface Column {
  key: string;
  title: string;
  kind: string;
  shown: boolean;
  sorted: Sorted;
}

export interface RunTable {
  metric: string;
  metrics: string[];
  columns: Column[];
  rows: Rows<{ id: string; name: Name; colour: number; cells: string[] }>;
  sorted: Sorted;
  summary: string;
  choices: Column[];
  moreChoices: string;
  hyperparameters: string[];
  values: Record<string, string[]>;
  against: string;
  shared: [string, string][];
}

export interface Sample {
  tag: string;
  kind: string;
  step: number;
  offset: number;
  path: string;
}

export interface Still {
  run: Name;
  colour: number;
  step: string;
  caution: string;
  samples: Sample[];
  picks: { id: string; path: string; name: string; detail: string; chosen: boolean }[];
}

export interface Frame {
  stops: number[];
  at: number;
  unit: string;
  reading: string;
  ticked: number[];
  note: string;
  stills: Still[];
}

export interface Comparison {
  finalists: { id: string; name: Name; run: Name; colour: number; detail: string }[];
  metrics: Rows<{ tag: string; cells: { value: string; remark: string; best: boolean }[] }>;
  samples: { tag: string; cells: (Still | null)[] }[];
  notes: string[];
}

/** Which chart it is. */
export interface Subject {
  tag: string;
  figure?: "distribution" | "ridges" | "scatter" | "parallel" | "tradeoff";
  /** Puts the checkpoints on the curve. */
  marked?: boolean;
  reel?: number;
}

export interface ChartQuery extends Subject {
  width: number;
  height: number;
  zoom?: Range;
  whole: boolean;
}

export type LineStyle = "golden" | "spread" | "raw" | "behind" | "abandoned" | "overlay" | "ridge" | "main";
type MarkerStyle = "ranked" | "unscored" | "unsaved" | "failing" | "dot";
type OutlierStyle = "above" | "below" | "nan";

export interface Look<Style = LineStyle | MarkerStyle | OutlierStyle | ""> {
  style: Style;
  colour: number;
  heat?: number;
  owner?: number;
}

export interface Key extends Look {
  name: Name;
}

export interface Line extends Look<LineStyle> {
  from: number;
  count: number;
}

export interface Marker extends Look<MarkerStyle | OutlierStyle> {
  id: string;
  x: number;
  y: number;
  number: number;
  chosen: boolean;
  label: string;
}

export interface Tick {
  at: number;
  label: string;
}

export interface Scale {
  range: Range;
  log: boolean;
  ticks: Tick[];
}

export interface Chart {
  caption: string;
  x: Scale;
  y: Scale;
  zoomed: boolean;
  focused: boolean;
  smoothing: number;
  lines: Line[];
  rails: { x: number; title: string; ticks: Tick[] }[];
  markers: Marker[];
  restarts: number[];
  outliers: (Look<OutlierStyle> & { x: number })[];
  legend: Key[];
  notes: string[];
}

export interface Tooltip {
  title: string;
  columns: string[];
  rows: (Key & { cells: string[] })[];
  more: string;
  lit: number;
}
