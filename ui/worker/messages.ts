// The messages between the page and the worker that runs Go.

import type { Progress } from "../protocol";

/** What Go wants of the user's files, or the SQLite module. Those that come up together travel together, since a message is dear. */
export type Question = { want: "file" | "list"; source: number; path: string } | { want: "sqlite" };

/** A file, the names in a folder with a NUL between them, a compressed module, or what went wrong. */
export type Found = { result?: File | string | ArrayBuffer; error?: { name: string; message: string } };

export type ToWorker =
  | { type: "boot"; module: ArrayBuffer; pump: MessagePort }
  | { type: "call"; id: number; method: string; params: string; handles: (FileSystemHandle | null)[] }
  | { type: "answer"; id: number; found: Found[] };

export type FromWorker =
  | { type: "reply"; id: number; json: string; object: unknown }
  | { type: "fail"; id: number; message: string }
  | { type: "ask"; id: number; questions: Question[] }
  | ({ type: "progress" } & Progress)
  | { type: "kept"; saved: boolean; notice: string }
  | { type: "crash"; log: string };
