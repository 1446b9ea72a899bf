// Starts the Go module, and gives it what only JavaScript can reach.

import { decompress } from "fzstd";
import { batched, type Request } from "./batch";
import type { Found, FromWorker, Question, ToWorker } from "./messages";
import { BlobReader } from "./reader";
import { sqliteModule } from "./sqlite";
import { connectPump } from "./stream";

type Handles = (FileSystemHandle | null)[];
type Dispatch = (id: number, method: string, params: string, handles: Handles) => void;

const post = (message: FromWorker, transfer: Transferable[] = []): void => self.postMessage(message, { transfer });

const asked = new Map<number, (found: Found[]) => void>();
let lastBatch = 0;

/** Go works on the first answers while the browser finds the next. */
const QUESTIONS_A_BATCH = 32;

async function askTogether(batch: Request<Question, Found>[]): Promise<void> {
  post({ type: "ask", id: ++lastBatch, questions: batch.map(({ item }) => item) });
  const all = await new Promise<Found[]>((answer) => asked.set(lastBatch, answer));
  for (const [i, found] of all.entries()) batch[i]?.answer(found);
}

const askPage = batched(askTogether, () => QUESTIONS_A_BATCH);

async function ask(question: Question): Promise<unknown> {
  const { result, error } = await askPage(question);
  return error ? Promise.reject(error) : result;
}

// Waking Go is dear, so it hears at once of all the promises that settle together.
const settled: unknown[] = [];

function report(settle: (...outcomes: unknown[]) => void, ...outcome: [id: number, ok: boolean, value: unknown]): void {
  if (settled.push(...outcome) === outcome.length) queueMicrotask(() => settle(...settled.splice(0)));
}

// Unlike a timer, a message to oneself is not delayed.
const pauses: (() => void)[] = [];
const loop = new MessageChannel();
loop.port1.onmessage = () => pauses.shift()?.();

const log: string[] = [];
console.log = (line: string) => log.push(line);
const crash = (error?: unknown): void => post({ type: "crash", log: log.slice(0, 40).join("\n") || String(error) });

/** Modules come as Zstandard, which is a quarter smaller than the gzip that static hosts offer. */
const compile = (packed: ArrayBuffer): Promise<WebAssembly.Module> =>
  WebAssembly.compile(decompress(new Uint8Array(packed)) as Uint8Array<ArrayBuffer>);

const readers = new Map<number, BlobReader>();
let lastReader = 0;

const dispatcher = new Promise<Dispatch>((ready) => {
  const podiumHost = {
    ready,
    reply: (id: number, json: string, object: unknown) =>
      post({ type: "reply", id, json, object }, object instanceof ArrayBuffer ? [object] : []),
    fail: (id: number, message: string) => post({ type: "fail", id, message }),
    progress: (job: string, done: number, total: number) => post({ type: "progress", job, done, total }),
    kept: (saved: boolean, notice: string) => post({ type: "kept", saved, notice }),
    list: (source: number, path: string) => ask({ want: "list", source, path }),
    file: (source: number, path: string) => ask({ want: "file", source, path }),
    sqlite: sqliteModule(async () => compile((await ask({ want: "sqlite" })) as ArrayBuffer)),
    openReader: (blob: Blob, isLog: boolean) => {
      readers.set(++lastReader, new BlobReader(blob, isLog));
      return lastReader;
    },
    fill: (reader: number, offset: number, length: number) => readers.get(reader)?.fill(offset, length),
    pause: () =>
      new Promise<void>((resume) => {
        pauses.push(resume);
        loop.port2.postMessage(null);
      }),
    watch(promise: Promise<unknown>, id: number, settle: () => void): void {
      promise.then(
        (value) => report(settle, id, true, value),
        (reason) => report(settle, id, false, reason),
      );
    },
  };
  Object.assign(self, { podiumHost });
});

async function boot(module: WebAssembly.Module): Promise<void> {
  const go = new Go();
  go.exit = crash;
  const podium = {
    copyHeld(reader: number, offset: number, address: number, length: number): number {
      const held = readers.get(reader)?.held(offset, length);
      if (held) new Uint8Array((instance.exports.mem as WebAssembly.Memory).buffer, address >>> 0).set(held);
      return held?.length ?? 0;
    },
    closeReader(reader: number): void {
      readers.get(reader)?.close();
      readers.delete(reader);
    },
  };
  const instance = await WebAssembly.instantiate(module, { ...go.importObject, podium });
  await go.run(instance);
}

self.addEventListener("error", (event) => crash(event.message));
self.addEventListener("unhandledrejection", (event) => crash(event.reason));
self.addEventListener("message", async ({ data }: MessageEvent<ToWorker>) => {
  if (data.type === "boot") {
    connectPump(data.pump);
    await boot(await compile(data.module));
  } else if (data.type === "call") {
    (await dispatcher)(data.id, data.method, data.params, data.handles);
  } else {
    asked.get(data.id)?.(data.found);
    asked.delete(data.id);
  }
});
