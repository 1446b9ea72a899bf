// The messages between the view and the Go worker. The shapes mirror the page and chart packages.

import type { Tab, ViewMethods, ViewSettings, Views, ViewTable, ViewToggle } from "./views";

export type * from "./views";

export interface Settings extends ViewSettings {
  metric?: string;
  mode?: string;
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
  following: boolean;
  notice: string;
  verdict: Verdict | null;
  ranking: Ranking | null;
}

export interface Verdict {
  passed: boolean;
  problem?: string;
  note: string;
  tags: { tag: string; passed: boolean; summary: string }[];
}

export interface Rows<T> {
  total: number;
  first: number;
  rows: T[];
}

export interface Row {
  id: string;
  path: string;
  folder: string;
  name: string;
  rank: number;
  colour: number;
  step: string;
  value: string;
  size: string;
  chosen: boolean;
  broken: boolean;
  detail: string;
  caution: string;
}

export interface Join {
  ties: { sentence: string; sure: boolean; family: string; rival: { winner: string } | null }[];
  moreTies: number;
  family: string;
  families: string[];
  numbers: string[];
  corrected: boolean;
  misfit: string;
}

export interface Ranking {
  metric: string;
  metrics: string[];
  mode: string;
  modeGuessed: boolean;
  score: string;
  runs: string[];
  hasCurve: boolean;
  hasGroups: boolean;
  stepsOnly: boolean;
  problem: string;
  ranked: Rows<Row>;
  others: Rows<Row>;
  join: Join;
  notes: string[];
  selection: string;
  canPack: boolean;
  cannotAverage: string;
}

export interface Recent {
  id: string;
  name: string;
  size: string;
  when: string;
}

export interface Delivery {
  name: string;
  message: string;
}

export type Toggle = "pick" | "rival" | "correction" | ViewToggle;
export type Table = "ranked" | "others" | ViewTable;
type Handles = FileSystemDirectoryHandle[];

/** Each method's parameters, the value that it answers with, and the object that comes beside that. */
export interface Methods extends ViewMethods {
  start: [{ fragment: Record<string, string> }, Screen, Handles | undefined];
  add: [{ sources: { id: number; name: string; live: boolean }[] }, Screen, undefined];
  open: [{ id: string }, Screen, Handles];
  close: [null, Screen, undefined];
  recent: [null, Recent[], undefined];
  forget: [{ id: string }, Recent[], undefined];
  update: [Partial<Settings>, Screen, undefined];
  toggle: [{ kind: Toggle; id: string }, Screen, undefined];
  scroll: [{ table: Table; first: number }, Screen, undefined];
  follow: [{ on: boolean }, Screen, undefined];
  refresh: [null, Screen | null, undefined];
  zip: [null, Delivery, Blob];
  manifest: [null, Delivery, Blob];
  average: [null, Delivery, Blob];
  copy: [null, Delivery, undefined];
  cancel: [null, null, undefined];
}

export interface Progress {
  job: string;
  done: number;
  total: number;
}

/** What Go wants of the user's files. Those that come up together travel together, since a message is dear. */
export interface Question {
  want: "file" | "list";
  source: number;
  path: string;
}

/** A file, the names in a folder with a NUL between them, or what went wrong. */
export type Found = { result?: File | string; error?: { name: string; message: string } };

export type ToWorker =
  | { type: "boot"; module: WebAssembly.Module; pump: MessagePort }
  | { type: "call"; id: number; method: string; params: string; handles: FileSystemHandle[] }
  | { type: "answer"; id: number; found: Found[] };

export type FromWorker =
  | { type: "reply"; id: number; json: string; object: unknown }
  | { type: "fail"; id: number; message: string }
  | { type: "ask"; id: number; questions: Question[] }
  | ({ type: "progress" } & Progress)
  | { type: "notice"; text: string }
  | { type: "crash"; log: string };
