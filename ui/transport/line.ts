// Requests to the server, and a watch on whether it can be reached.

import { token } from "../address";
import { Failure, type Listener } from "../engine";
import type { Progress } from "../protocol";

/** In milliseconds: the gap between two questions after progress, and how long the answer may take. */
const [BUSY_GAP, IDLE_GAP, PATIENCE] = [200, 2000, 15_000];

const LOST = "The connection to podium serve is lost. The page keeps trying, and goes on when it is back.";
const [UNAUTHORIZED, FORBIDDEN, GONE] = [401, 403, 410];

/** The line broke, so the server may or may not have had the request. */
export class Dropped extends Error {}

/** The server has let this tab go. */
export class Forgotten extends Error {}

export class Line {
  /** Whether a proxy on the way takes no large answer. */
  buffered = false;
  /** Settles when the server can be reached. */
  private up = Promise.resolve();
  private comeUp?: () => void;
  /** Ends the requests that were made before an outage, which might hang for ever. */
  private epoch = new AbortController();
  private underWay = 0;
  private watching = 0;
  private readonly tab = crypto.getRandomValues(new Uint32Array(4)).join("-");

  constructor(private readonly listener: Listener) {
    addEventListener("pagehide", () => void this.post("leave", null, { keepalive: true }).catch(() => {}));
    this.watchIn(BUSY_GAP);
  }

  /** Waits until the server can be reached, and reads its whole answer. */
  async request(method: string, params: unknown): Promise<unknown> {
    await this.up;
    if (this.underWay++ === 0) this.watchIn(BUSY_GAP);
    try {
      return await this.post(method, params, { signal: this.epoch.signal });
    } finally {
      this.underWay--;
    }
  }

  private async post(method: string, params: unknown, options: RequestInit): Promise<unknown> {
    let cause = LOST;
    try {
      const init = {
        method: "POST",
        body: JSON.stringify(params),
        headers: { "X-Podium-Token": encodeURIComponent(token) },
      };
      const response = await fetch(`?call=${method}&tab=${this.tab}`, { ...init, ...options });
      // Without this header, the answer is that of a proxy that has lost the server.
      if (response.headers.has("X-Podium")) {
        this.buffered = response.headers.get("X-Podium") === "buffered";
        const isForm = response.headers.get("Content-Type")?.startsWith("multipart/");
        if (response.ok) return await (isForm ? response.formData() : response.json());
        if (response.status === GONE) throw new Forgotten();
        cause = (await response.text()).trim();
        if (![UNAUTHORIZED, FORBIDDEN].includes(response.status)) throw new Failure(cause);
      }
    } catch (error) {
      if (error instanceof Failure || error instanceof Forgotten) throw error;
    }
    this.goDown(cause);
    throw new Dropped();
  }

  private goDown(cause: string): void {
    if (!this.comeUp) {
      this.up = new Promise((resolve) => (this.comeUp = resolve));
      this.epoch.abort();
      this.epoch = new AbortController();
    }
    this.listener.outage(cause);
  }

  private watchIn(gap: number): void {
    clearTimeout(this.watching);
    this.watching = window.setTimeout(() => this.watch(), gap);
  }

  /** The question after progress doubles as the sign of life. A hidden tab that waits for nothing asks nothing. */
  private async watch(): Promise<void> {
    if (!document.hidden || this.underWay > 0 || this.comeUp) {
      await this.post("progress", null, { signal: AbortSignal.timeout(PATIENCE) }).then(
        (progress) => this.alive(progress as Progress | null),
        () => {},
      );
    }
    this.watchIn(this.underWay > 0 ? BUSY_GAP : IDLE_GAP);
  }

  private alive(progress: Progress | null): void {
    if (progress) this.listener.progress(progress);
    if (!this.comeUp) return;
    this.comeUp();
    this.comeUp = undefined;
    this.listener.outage();
  }
}
