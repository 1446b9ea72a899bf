// Everything that the user can do, forwarded to Go.

import { arrival, fetchAsFile, remember } from "./address";
import { Failure, sleep } from "./engine";
import type { DOWNLOAD_METHODS, Drop, Methods, Patch, SCREEN_METHODS, Screen } from "./protocol";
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
export const canPickHandles = !SERVED && picker.showDirectoryPicker !== undefined;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export function applyTheme(): void {
  const theme = state.screen?.settings.theme || (systemIsDark.matches ? "dark" : "light");
  document.documentElement.dataset.theme = theme;
  set({ dark: theme === "dark" });
}
systemIsDark.addEventListener("change", applyTheme);

type Shown = { value: Screen; object: FileSystemDirectoryHandle[] };

function show({ value: screen, object: handles = [] }: Shown): void {
  const opened = screen.fragment.workspace !== state.screen?.fragment.workspace;
  set({ screen, handles });
  applyTheme();
  document.title = screen.name ? `${screen.name} · Podium` : "Podium";
  remember(screen, opened);
  void keepFollowing();
  if (!SERVED && screen.sources.length === 0)
    void attempt(async () => set({ recent: (await engine.call("recent", [])).value }));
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

type ScreenMethod = Exclude<(typeof SCREEN_METHODS)[number], "refresh">;

async function ask<M extends ScreenMethod>(method: M, params: Methods[M][0]): Promise<void> {
  // Only an outage shows the count, and drawing now would put back the control that the user has just changed.
  state.unanswered++;
  if (state.outage) set({});
  await attempt(async () => show(await engine.call(method, params)));
  state.unanswered--;
}

/** Shows a workspace that may have been saved. The example needs no leave to be connected again. */
async function showSaved(answer: Shown): Promise<void> {
  if (!SERVED && answer.value.example && !answer.value.connected) await send([await fetchExample()], { example: true });
  else show(answer);
}

export async function start(): Promise<void> {
  const from = arrival();
  const work = async (): Promise<void> => showSaved(await engine.call("start", from));
  if (SERVED) await withProgress("Reading", work);
  else await (from.fragment.workspace ? withProgress("Opening the saved workspace", work) : attempt(work));
}

export const openSaved = (id: string): Promise<void> =>
  withProgress("Opening the saved workspace", async () => showSaved(await engine.call("open", id)));

type Purpose = Partial<Omit<Drop, "sources">>;

async function send(sources: Source[], purpose: Purpose): Promise<void> {
  const listed = sources.map((source) => ({
    id: engine.sources.push(source) - 1,
    name: source.name,
    live: source.live,
  }));
  const handles = await Promise.all(sources.map(({ handle }) => handle ?? null));
  show(await engine.call("add", { sources: listed, ...purpose }, handles));
}

export const add = (sources: Source[], purpose: Purpose = {}): Promise<void> =>
  withProgress("Reading", () => send(sources, purpose));

/** A server reads its own folders, so all that it takes from this computer is a manifest or a golden file. */
export const addDocuments = (files: File[]): Promise<void> =>
  withProgress("Reading", async () => {
    for (const file of files) {
      const text = /\.json$/i.test(file.name) ? await file.text() : "";
      show(await engine.call("document", { name: file.name, text }));
    }
  });

export const openExample = (): Promise<void> =>
  withProgress("Reading", async () => send([await fetchExample()], { example: true }));
export const setPattern = (pattern: string): Promise<void> =>
  withProgress("Reading", async () => show(await engine.call("pattern", pattern)));
export const planPruning = (): Promise<void> =>
  withProgress("Measuring", async () => show(await engine.call("prune", null)));
export const remove = (id: number): Promise<void> => ask("remove", id);

/** A browser may grant one folder for each click. Those that it has granted are connected, and the button stays for the rest. */
export function reconnect(): Promise<void> {
  return attempt(async () => {
    const granted: Source[] = [];
    for (const handle of state.handles) {
      const answer = await (handle as GuardedHandle).requestPermission().catch(() => "denied");
      if (answer === "granted") granted.push(fromHandle(handle));
    }
    if (granted.length > 0) await add(granted);
    else complain("The browser gave no access to the folder. Drop it on the page, or choose it again.");
  });
}

/** Asks for a folder in the way that shows its changes, which the ordinary folder button does not. */
export function chooseLive(): Promise<void> {
  return attempt(async () => {
    const handle = await picker.showDirectoryPicker?.({ mode: "read" });
    if (handle) await add([fromHandle(handle)]);
  });
}

export const changeSaved = (method: "forget" | "undelete", ids: string[]): Promise<void> =>
  attempt(async () => set({ recent: (await engine.call(method, ids)).value }));

export function close(): Promise<void> {
  set({ message: undefined });
  return ask("close", null);
}

let unsent: Patch | undefined;
let sending = false;

/** Changes settings. Changes that come faster than Go answers, as from a slider, go together. */
export async function update(change: Patch): Promise<void> {
  unsent = { ...unsent, ...change };
  while (unsent && !sending) {
    const patch = unsent;
    [unsent, sending] = [undefined, true];
    await ask("update", patch as Methods["update"][0]);
    sending = false;
  }
}

export const toggle = (kind: string, id = ""): Promise<void> => ask("toggle", { kind, id });
export const scroll = (table: string, first: number): Promise<void> => ask("scroll", { table, first });
export const cancel = (): Promise<void> => attempt(() => engine.call("cancel", null));

export async function follow(on: boolean): Promise<void> {
  if (on && state.screen?.sources.some(({ frozen }) => frozen)) await chooseLive();
  await ask("follow", on);
}

let following = false;

async function keepFollowing(): Promise<void> {
  if (following) return;
  following = true;
  while (state.screen?.following) {
    await sleep(FOLLOW_INTERVAL);
    // A tab that nobody sees costs the server nothing.
    if (SERVED && document.hidden) continue;
    await attempt(async () => {
      const { value, object } = await engine.call("refresh", null);
      if (value) show({ value, object });
    });
  }
  following = false;
}

export function save(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  fetchAsFile(href, name);
  // The browser may ask where to save first, and needs the address until then.
  setTimeout(() => URL.revokeObjectURL(href), 10 * 60_000);
}

type DownloadMethod = (typeof DOWNLOAD_METHODS)[number];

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
    if (!object || (await isWhole(object))) {
      if (object) save(object, value.name);
      set({ message: { text: value.message } });
    } else if (!SERVED && picker.showSaveFilePicker) {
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
  destination: FileSystemHandle,
  job: string,
  method: M,
  params: Methods[M][0],
): Promise<void> {
  return withProgress(job, async () => {
    set({ message: { text: (await engine.call(method, params, [destination])).value.message } });
  });
}

export function saveToFolder(): Promise<void> {
  return attempt(async () => {
    const folder = await picker.showDirectoryPicker?.({ mode: "readwrite" });
    if (folder) await writeTo(folder, "Copying", "copy", null);
  });
}
