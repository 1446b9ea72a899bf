// The messages between the view and the Go worker. The shapes mirror the page and chart packages.

import type { Name, Tab, ViewMethods, ViewSettings, Views, ViewTable, ViewToggle } from "./views";

export type * from "./views";

export interface Settings extends ViewSettings {
  metric?: string;
  mode?: string;
  columns?: string[];
  also?: string[];
  modes?: Record<string, string>;
  where?: string[];
  versus?: string;
  score?: string;
  smoothing: number;
  top: number;
  runs?: string[];
  together?: boolean;
  weightsOnly?: boolean;
  number?: number;
  unit?: string;
  offset?: number | null;
  scale?: number;
  log?: string;
  family?: string;
  template?: string;
  stretch?: string;
  stretchCount?: number;
  safetensors?: boolean;
  modelKey?: string;
  tab?: Tab;
  theme?: string;
}

export interface Screen extends Views {
  settings: Settings;
  fragment: Record<string, string>;
  revision: number;
  name: string;
  summary: string;
  connected: boolean;
  sources: SourceRow[];
  example: boolean;
  saved: boolean;
  following: boolean;
  notice: string;
  verdict: Verdict | null;
  ranking: Ranking | null;
}

export interface SourceRow {
  id: number;
  name: string;
  detail: string;
  connected: boolean;
  frozen: boolean;
}

export interface Verdict {
  file: string;
  unchecked?: string[] | null;
  canMerge: boolean;
  merged: boolean;
  passed: boolean;
  problem?: string;
  note: string;
  tags: { tag: string; passed: boolean; summary: string }[] | null;
}

export interface Rows<T> {
  total: number;
  first: number;
  rows: T[];
}

export interface Row {
  id: string;
  path: string;
  folder: Name | null;
  name: Name;
  rank: number;
  colour: number;
  step: string;
  value: string;
  values: string[];
  unbeaten: boolean;
  size: string;
  chosen: boolean;
  broken: boolean;
  detail: string;
  caution: string;
}

export interface Join {
  ties: { sentence: string; sure: boolean; family: string; rival: { winner: string } | null }[];
  moreTies: number;
  leader: string;
  family: string;
  families: string[];
  numbers: string[];
  corrected: boolean;
  misfit: string;
}

export interface LogReading {
  excerpts: { log: string; line: number; text: string; read: string }[];
  pattern: string;
  offered: boolean;
}

export interface Models {
  average: { possible: boolean; text: string };
  convert: { possible: boolean; text: string };
  count: number;
  extension: string;
}

export interface Pruning {
  text: string;
  command: string;
  advice: string;
}

export interface Ranking {
  metric: string;
  metrics: string[];
  mode: string;
  modeGuessed: boolean;
  score: string;
  measures: { metric: string; mode: string; chooses: boolean }[];
  versus: string;
  runs: string[];
  hasCurve: boolean;
  hasGroups: boolean;
  stepsOnly: boolean;
  problem: string;
  ranked: Rows<Row>;
  others: Rows<Row>;
  missing: { id: string; text: string }[];
  reading: LogReading;
  join: Join;
  notes: string[];
  selection: string;
  canPack: boolean;
  models: Models;
  pruning: Pruning | null;
}

export interface Recent {
  id: string;
  name: string;
  size: string;
  about: string;
  when: string;
  deleted: boolean;
}

export interface Delivery {
  name: string;
  message: string;
}

export type Toggle = "pick" | "missing" | "merge" | "check" | "rival" | "correction" | ViewToggle;
export type Table = "ranked" | "others" | ViewTable;
/** They come with every screen: the folders of its sources that the browser can connect again. */
type Handles = FileSystemDirectoryHandle[];

/** Each method's parameters, the value that it answers with, and the object that comes beside that. */
export interface Methods extends ViewMethods {
  start: [{ fragment: Record<string, string> }, Screen, Handles];
  add: [{ sources: { id: number; name: string; live: boolean }[]; example: boolean }, Screen, Handles];
  remove: [{ id: number }, Screen, Handles];
  pattern: [{ pattern: string }, Screen, Handles];
  prune: [null, Screen, Handles];
  open: [{ id: string }, Screen, Handles];
  close: [null, Screen, Handles];
  recent: [null, Recent[], undefined];
  forget: [{ ids: string[] }, Recent[], undefined];
  undelete: [{ ids: string[] }, Recent[], undefined];
  update: [Partial<Settings>, Screen, Handles];
  toggle: [{ kind: Toggle; id: string }, Screen, Handles];
  scroll: [{ table: Table; first: number }, Screen, Handles];
  follow: [{ on: boolean }, Screen, Handles];
  refresh: [null, Screen | null, Handles];
  zip: [null, Delivery, Blob];
  manifest: [null, Delivery, Blob];
  average: [null, Delivery, Blob];
  convert: [null, Delivery, Blob];
  copy: [null, Delivery, undefined];
  cancel: [null, null, undefined];
}

export interface Progress {
  job: string;
  done: number;
  total: number;
}

/** What Go wants of the user's files, or the SQLite module. Those that come up together travel together, since a message is dear. */
export type Question = { want: "file" | "list"; source: number; path: string } | { want: "sqlite" };

/** A file, the names in a folder with a NUL between them, a module, or what went wrong. */
export type Found = { result?: File | string | WebAssembly.Module; error?: { name: string; message: string } };

export type ToWorker =
  | { type: "boot"; module: WebAssembly.Module; pump: MessagePort }
  | { type: "call"; id: number; method: string; params: string; handles: (FileSystemHandle | null)[] }
  | { type: "answer"; id: number; found: Found[] };

export type FromWorker =
  | { type: "reply"; id: number; json: string; object: unknown }
  | { type: "fail"; id: number; message: string }
  | { type: "ask"; id: number; questions: Question[] }
  | ({ type: "progress" } & Progress)
  | { type: "kept"; saved: boolean; notice: string }
  | { type: "crash"; log: string };
