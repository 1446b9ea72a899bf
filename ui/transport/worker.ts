// Carries calls to the Go module in a worker, and answers its questions about the dropped files.

import { type Answer, type Engine, Failure, type Listener } from "../engine";
import type { Methods } from "../protocol";
import type { Source } from "../sources";
import type { Found, FromWorker, Question, ToWorker } from "../worker/messages";

async function download(file: string): Promise<ArrayBuffer> {
  const response = await fetch(file);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.arrayBuffer();
}

/** Calls made before the worker has loaded wait for it. */
export class WorkerEngine implements Engine {
  readonly sources: Source[] = [];
  private readonly worker: Worker;
  private readonly pump: Worker;
  private readonly waiting = new Map<number, { resolve(answer: never): void; reject(error: Error): void }>();
  private nextCall = 0;
  private crashed = false;

  constructor(private readonly listener: Listener) {
    this.worker = this.start("engine", WORKER_SOURCE);
    // The page starts this one too, because Firefox can hang when a worker starts another.
    this.pump = this.start("pump", PUMP_SOURCE);
    this.worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.receive(data);
    this.boot().catch((error) => this.crash(`The engine could not be loaded: ${error.message}`));
  }

  call<M extends keyof Methods>(
    method: M,
    params: Methods[M][0],
    handles: (FileSystemHandle | null)[] = [],
  ): Promise<Answer<M>> {
    return new Promise((resolve, reject) => {
      if (this.crashed) return reject(new Failure());
      this.waiting.set(this.nextCall, { resolve, reject });
      this.post({ type: "call", id: this.nextCall++, method, params: JSON.stringify(params), handles });
    });
  }

  private start(name: string, source: string): Worker {
    // A worker that starts from a blob is bound by the page's Content-Security-Policy; one from a URL is not.
    const worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })), { name });
    worker.onerror = (event) => this.crash(event.message ?? "The worker could not start.");
    return worker;
  }

  private async boot(): Promise<void> {
    const { port1, port2 } = new MessageChannel();
    this.pump.postMessage(port1, [port1]);
    const module = await download(WASM_FILE);
    this.post({ type: "boot", module, pump: port2 }, [module, port2]);
  }

  private post(message: ToWorker, transfer: Transferable[] = []): void {
    this.worker.postMessage(message, transfer);
  }

  private receive(message: FromWorker): void {
    if (message.type === "progress") this.listener.progress(message);
    else if (message.type === "kept") this.listener.kept(message.saved, message.notice);
    else if (message.type === "crash") this.crash(message.log);
    else if (message.type === "ask") void this.answer(message);
    else {
      const call = this.waiting.get(message.id);
      this.waiting.delete(message.id);
      if (message.type === "fail") call?.reject(new Failure(message.message));
      else call?.resolve({ value: JSON.parse(message.json), object: message.object } as never);
    }
  }

  private async answer({ id, questions }: FromWorker & { type: "ask" }): Promise<void> {
    this.post({ type: "answer", id, found: await Promise.all(questions.map((question) => this.find(question))) });
  }

  private async find(question: Question): Promise<Found> {
    try {
      if (question.want === "sqlite") return { result: await download(SQLITE_FILE) };
      const { want, source, path } = question;
      const from = this.sources[source];
      return { result: want === "file" ? await from?.file(path) : (await from?.list(path))?.join("\0") };
    } catch (error) {
      const { name, message } = error as DOMException;
      return { error: { name, message } };
    }
  }

  private crash(cause: string): void {
    if (this.crashed) return;
    this.crashed = true;
    this.worker.terminate();
    this.pump.terminate();
    for (const call of this.waiting.values()) call.reject(new Failure());
    this.listener.crash(cause);
  }
}
