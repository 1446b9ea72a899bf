// The line to the Go engine, which is in a worker of this tab or, under `podium serve`, on the machine with the runs.

import type { Arrival, Methods, Progress, Screen } from "./protocol";
import type { Source } from "./sources";

export interface Answer<M extends keyof Methods> {
  value: Methods[M][1];
  object: Methods[M][2];
}

export interface Engine {
  /** The dropped folders, which a worker asks for by their place here. */
  readonly sources: Source[];
  /** Rejects with a Failure. Its message is empty if the call was cancelled, or the engine is gone. */
  call<M extends keyof Methods>(
    method: M,
    params: Methods[M][0],
    handles?: (FileSystemHandle | null)[],
  ): Promise<Answer<M>>;
}

export interface Listener {
  progress(progress: Progress): void;
  /** A worker has stored the workspace, or failed to. */
  kept(saved: boolean, notice: string): void;
  /** A worker has stopped for good. */
  crash(cause: string): void;
  /** Says why a server cannot be reached, and then nothing once it can. */
  outage(cause?: string): void;
  /** Says where the tab is, for a server that has let it go. */
  arrival(): Arrival;
  /** That server has taken the tab back, with what has been written meanwhile. */
  resumed(screen: Screen): void;
}

/** A call that Go refused. Its message is fit for the screen. */
export class Failure extends Error {}

export const sleep = (milliseconds: number): Promise<void> => new Promise((wake) => setTimeout(wake, milliseconds));
