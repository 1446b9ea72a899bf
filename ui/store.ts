// What the view knows: the last screen that Go sent, and what is going on at the moment.

import { useLayoutEffect, useReducer } from "preact/hooks";
import { arrival } from "./address";
import type { Engine, Listener } from "./engine";
import type { Progress, Recent, Screen } from "./protocol";
import { ServerEngine } from "./transport/server";
import { WorkerEngine } from "./transport/worker";

/** A way out of a failure, offered as a button. */
export interface Remedy {
  label: string;
  act(): void;
}

export interface Message {
  text: string;
  failed?: boolean;
  remedy?: Remedy;
}

export interface State {
  screen?: Screen;
  recent: Recent[];
  /** The saved workspace's folders, which the browser can open again with the user's leave. */
  handles: FileSystemDirectoryHandle[];
  progress?: Progress;
  message?: Message;
  crash?: string;
  /** Why the server cannot be reached at the moment. */
  outage?: string;
  /** How many of the user's changes Go has yet to answer. */
  unanswered: number;
  dragging: boolean;
  dark: boolean;
}

export const state: State = { recent: [], handles: [], unanswered: 0, dragging: false, dark: false };

let redraw = (): void => {};

export function set(change: Partial<State>): void {
  Object.assign(state, change);
  redraw();
}

/** Makes the calling component, which is the root, draw again on every change. */
export function useRoot(): State {
  const [, bump] = useReducer((count: number, _: null) => count + 1, 0);
  useLayoutEffect(() => {
    redraw = () => bump(null);
    redraw();
  }, []);
  return state;
}

const listener: Listener = {
  progress: (progress) => state.progress && set({ progress }),
  kept(saved, notice) {
    const { screen } = state;
    if (screen && (saved !== screen.saved || notice !== screen.notice)) set({ screen: { ...screen, saved, notice } });
  },
  crash: (crash) => set({ crash, progress: undefined }),
  resumed: (screen) => set({ screen }),
  outage: (outage) => set({ outage }),
  arrival: () => (state.screen ? { fragment: state.screen.fragment, memo: state.screen.memo } : arrival()),
};

export const engine: Engine = SERVED ? new ServerEngine(listener) : new WorkerEngine(listener);
