// Everything that the user can do, forwarded to Go.

import { Failure } from "./engine";
import type { Methods, Screen, Settings, Table, Toggle } from "./protocol";
import { fetchExample, fromHandle, type Source } from "./sources";
import { engine, type Remedy, set, state } from "./store";

const FOLLOW_INTERVAL = 2000;

interface PickerWindow {
  showSaveFilePicker?(options: { suggestedName: string }): Promise<FileSystemFileHandle>;
  showDirectoryPicker?(options: { mode: "read" | "readwrite" }): Promise<FileSystemDirectoryHandle>;
}

interface GuardedHandle extends FileSystemDirectoryHandle {
  requestPermission(): Promise<PermissionState>;
}

const picker = window as PickerWindow;
export const canPickHandles = picker.showDirectoryPicker !== undefined;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export function applyTheme(): void {
  const theme = state.screen?.settings.theme || (systemIsDark.matches ? "dark" : "light");
  document.documentElement.dataset.theme = theme;
  set({ dark: theme === "dark" });
}
systemIsDark.addEventListener("change", applyTheme);

let addressTimer = 0;

function show(screen: Screen): void {
  const opened = screen.name !== state.screen?.name;
  set({ screen });
  applyTheme();
  document.title = screen.name ? `${screen.name} · Podium` : "Podium";
  const fragment = new URLSearchParams(screen.fragment).toString();
  const address = (): void => history.replaceState(null, "", fragment ? `#${fragment}` : location.pathname);
  // Safari allows only so many changes of address a second, and a slider makes more.
  clearTimeout(addressTimer);
  if (opened) address();
  else addressTimer = window.setTimeout(address, 150);
  if (!screen.name) void attempt(async () => set({ recent: (await engine.call("recent", null)).value }));
}

export const complain = (text: string, remedy?: Remedy): void => set({ message: { text, failed: true, remedy } });

/** Shows what went wrong, unless the user cancelled. Go's failures come in words; the browser's own do not. */
async function attempt(work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (error instanceof Failure) {
      if (error.message) complain(error.message);
    } else if ((error as Error).name !== "AbortError") {
      console.error(error);
      complain("The browser did not allow that. Try again, or drop the folder on the page.");
    }
  }
}

let jobs = 0;

async function withProgress(job: string, work: () => Promise<unknown>): Promise<void> {
  jobs++;
  set({ progress: { job, done: 0, total: 0 }, message: undefined });
  await attempt(work);
  if (--jobs === 0) set({ progress: undefined });
}

type ScreenMethod = "update" | "toggle" | "scroll" | "follow" | "close";

function ask<M extends ScreenMethod>(method: M, params: Methods[M][0]): Promise<void> {
  return attempt(async () => show((await engine.call(method, params)).value));
}

export async function start(): Promise<void> {
  const fragment = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const work = async (): Promise<void> => {
    const { value, object } = await engine.call("start", { fragment });
    set({ handles: object ?? [] });
    show(value);
  };
  await (fragment.workspace ? withProgress("Opening the saved workspace", work) : attempt(work));
}

export function add(
  sources: Source[],
  handles: Promise<FileSystemDirectoryHandle[]> = Promise.resolve([]),
): Promise<void> {
  return withProgress("Reading", async () => {
    const listed = sources.map((source) => ({
      id: engine.sources.push(source) - 1,
      name: source.name,
      live: source.live,
    }));
    const live = sources.every((source) => source.live);
    const { value } = await engine.call("add", { sources: listed }, await handles);
    set({ live: live && (state.live || state.screen?.name === value.name || !state.screen?.name) });
    show(value);
  });
}

const addHandles = (handles: FileSystemDirectoryHandle[]): Promise<void> =>
  add(handles.map(fromHandle), Promise.resolve(handles));

export const openExample = (): Promise<void> => withProgress("Reading", async () => add([await fetchExample()]));

export function openSaved(id: string): Promise<void> {
  return withProgress("Opening the saved workspace", async () => {
    const { value, object } = await engine.call("open", { id });
    set({ handles: object });
    show(value);
  });
}

export function reconnect(): Promise<void> {
  return attempt(async () => {
    for (const handle of state.handles) {
      if ((await (handle as GuardedHandle).requestPermission()) !== "granted") return;
    }
    await addHandles(state.handles);
  });
}

export const forget = (id: string): Promise<void> =>
  attempt(async () => set({ recent: (await engine.call("forget", { id })).value }));

export function close(): Promise<void> {
  set({ message: undefined, handles: [] });
  return ask("close", null);
}

let unsent: Partial<Settings> | undefined;
let sending = false;

/** Changes settings. Changes that come faster than Go answers, as from a slider, go together. */
export async function update(change: Partial<Settings>): Promise<void> {
  unsent = { ...unsent, ...change };
  while (unsent && !sending) {
    const patch = unsent;
    [unsent, sending] = [undefined, true];
    await ask("update", patch);
    sending = false;
  }
}

export const toggle = (kind: Toggle, id = ""): Promise<void> => ask("toggle", { kind, id });
export const scroll = (table: Table, first: number): Promise<void> => ask("scroll", { table, first });
export const cancel = (): Promise<void> => attempt(() => engine.call("cancel", null));

let followTimer = 0;

export function follow(on: boolean): Promise<void> {
  return attempt(async () => {
    if (on && !state.live && picker.showDirectoryPicker) {
      await addHandles([await picker.showDirectoryPicker({ mode: "read" })]);
    }
    await ask("follow", { on });
    lookAgainSoon();
  });
}

function lookAgainSoon(): void {
  clearTimeout(followTimer);
  if (!state.screen?.following) return;
  followTimer = window.setTimeout(async () => {
    await attempt(async () => {
      const { value } = await engine.call("refresh", null);
      if (value) show(value);
    });
    lookAgainSoon();
  }, FOLLOW_INTERVAL);
}

export function save(blob: Blob, name: string): void {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  // The browser may ask where to save first, and needs the address until then.
  setTimeout(() => URL.revokeObjectURL(link.href), 10 * 60_000);
}

type DownloadMethod = "zip" | "manifest" | "average" | "export";

/** A browser holds only so much for a download, least in a private window. It shows that only when the Blob is read. */
const isWhole = (blob: Blob): Promise<boolean> =>
  blob
    .slice(-1)
    .arrayBuffer()
    .then(
      () => true,
      () => false,
    );

export function download<M extends DownloadMethod>(method: M, params: Methods[M][0]): Promise<void> {
  return withProgress("Preparing", async () => {
    const { value, object } = await engine.call(method, params);
    if (await isWhole(object)) {
      save(object, value.name);
      if (value.message) set({ message: { text: value.message, failed: false } });
    } else if (picker.showSaveFilePicker && method !== "export") {
      complain(`${value.name} is more than this browser can hold for a download. It can be written straight to disk.`, {
        label: "Save as…",
        act: () => saveAs(method, params, value.name),
      });
    } else {
      complain(`${value.name} is more than this browser can hold for a download. Use the podium command-line tool.`);
    }
  });
}

function saveAs<M extends DownloadMethod>(method: M, params: Methods[M][0], suggestedName: string): Promise<void> {
  return attempt(async () => {
    const file = await picker.showSaveFilePicker?.({ suggestedName });
    if (file) await writeTo(file, "Saving", method, params);
  });
}

function writeTo<M extends DownloadMethod | "copy">(
  place: FileSystemHandle,
  job: string,
  method: M,
  params: Methods[M][0],
): Promise<void> {
  return withProgress(job, async () => {
    set({ message: { text: (await engine.call(method, params, [place])).value.message, failed: false } });
  });
}

export function saveToFolder(): Promise<void> {
  return attempt(async () => {
    const folder = await picker.showDirectoryPicker?.({ mode: "readwrite" });
    if (folder) await writeTo(folder, "Copying", "copy", null);
  });
}
