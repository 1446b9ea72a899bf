// Carries calls to `podium serve` over plain HTTP, which every proxy passes on.

import { fetchAsFile } from "../address";
import { type Answer, type Engine, Failure, type Listener, sleep } from "../engine";
import { DOWNLOAD_METHODS, SCREEN_METHODS, type Transfer } from "../messages";
import type { Methods, Screen } from "../protocol";
import { Dropped, Forgotten, Line } from "./line";

/** A browser opens six connections to a server. The rest stay free for progress, Cancel and a download. */
const MOST_CALLS = 4;

/** A second toggle would undo the first, and a second refresh would see no news. If their answer is lost, the screen is asked for. */
const ONLY_ONCE = ["toggle", "refresh"];

const isOneOf = (methods: readonly string[], method: string): boolean => methods.includes(method);

export class ServerEngine implements Engine {
  readonly sources = [];
  private readonly line: Line;
  /** Requests can overtake each other, so each call waits for those before it that change the screen. */
  private changes: Promise<unknown> = Promise.resolve();
  private restarting?: Promise<unknown>;
  private underWay = 0;
  private readonly waiting: (() => void)[] = [];

  constructor(private readonly listener: Listener) {
    this.line = new Line(listener);
  }

  async call<M extends keyof Methods>(method: M, params: Methods[M][0]): Promise<Answer<M>> {
    if (method === "cancel") return unpack(await this.send(method, params));
    const answered = this.changes.then(() => this.inTurn(() => this.send(method, params)));
    if (isOneOf(SCREEN_METHODS, method)) this.changes = answered.catch(() => {});
    const answer = await answered;
    return isOneOf(DOWNLOAD_METHODS, method) ? ((await this.transfer(answer as string)) as Answer<M>) : unpack(answer);
  }

  private async inTurn(work: () => Promise<unknown>): Promise<unknown> {
    if (this.underWay++ >= MOST_CALLS) await new Promise<void>((turn) => this.waiting.push(turn));
    try {
      return await work();
    } finally {
      this.underWay--;
      this.waiting.shift()?.();
    }
  }

  /** Tries until the server answers. */
  private async send(method: string, params: unknown): Promise<unknown> {
    try {
      return await this.line.request(method, params);
    } catch (error) {
      if (error instanceof Forgotten) await this.restart();
      else if (!(error instanceof Dropped)) throw error;
      else if (isOneOf(ONLY_ONCE, method)) return this.send("update", {});
      return this.send(method, params);
    }
  }

  private restart(): Promise<unknown> {
    this.restarting ??= this.send("start", this.listener.arrival())
      .then((screen) => this.listener.resumed(screen as Screen))
      .finally(() => (this.restarting = undefined));
    return this.restarting;
  }

  /** Has the browser fetch a download once its first bytes are ready, and waits for how it ends. */
  private async transfer(ticket: string): Promise<Answer<"zip">> {
    let fetching = false;
    let object: Blob | undefined;
    for (let gap = 10; ; gap = Math.min(2 * gap, 500)) {
      const { ready, ended, delivery, failure } = (await this.send("transfer", ticket)) as Transfer;
      if (delivery) return { value: delivery, object };
      if (ended) throw new Failure(failure);
      if (ready && !fetching) {
        if (this.line.buffered) object = await this.gather(ticket);
        else fetchAsFile(`?download=${ticket}`);
      }
      fetching = ready;
      await sleep(gap);
    }
  }

  /** Fetches a download in pieces. A lost one cannot be asked for again. */
  private async gather(ticket: string): Promise<Blob> {
    const pieces: Blob[] = [];
    try {
      while (pieces.at(-1)?.size !== 0) {
        pieces.push(((await this.line.request("piece", ticket)) as FormData).get("media") as Blob);
      }
    } catch {
      void this.send("cancel", null);
      throw new Failure("The connection broke during the download. Ask for it again.");
    }
    return new Blob(pieces, { type: pieces[0]?.type });
  }
}

/** Takes apart a form that holds bytes beside the value. */
async function unpack<M extends keyof Methods>(answer: unknown): Promise<Answer<M>> {
  if (!(answer instanceof FormData)) return { value: answer } as Answer<M>;
  const object = (await (answer.get("buffer") as Blob | null)?.arrayBuffer()) ?? answer.getAll("media");
  return { value: JSON.parse(answer.get("value") as string), object } as Answer<M>;
}
