// The ways that a browser hands over files, behind one interface. Go asks for listings and files by path.

export interface Source {
  /** "" for loose files. */
  name: string;
  /** Whether it shows files as they are now, or only as they were when chosen. */
  live: boolean;
  /** What lets the browser open the folder again after a reload. */
  handle?: Promise<FileSystemHandle | null>;
  /** The names in a folder, "." being the top. A folder's name ends in a slash. */
  list(path: string): Promise<string[]>;
  file(path: string): Promise<File>;
}

const join = (folder: string, name: string): string => (folder === "." ? name : `${folder}/${name}`);

function found<T>(item: T | undefined): T {
  if (item === undefined) throw new DOMException("No such file", "NotFoundError");
  return item;
}

/** Chromium gives a hundred at a time. */
async function* readEntries(folder: FileSystemDirectoryEntry): AsyncIterable<FileSystemEntry[]> {
  const reader = folder.createReader();
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return;
    yield batch;
  }
}

/** Only Chromium, which alone has this function, looks at the disk each time that a dropped entry is asked for its file. */
const entriesAreLive = "webkitRequestFileSystem" in window;

function fromEntries(name: string, top: () => AsyncIterable<FileSystemEntry[]> | FileSystemEntry[][]): Source {
  const known = new Map<string, FileSystemEntry>();
  return {
    name,
    live: entriesAreLive,
    async list(path) {
      const names: string[] = [];
      const batches = path === "." ? top() : readEntries(found(known.get(path)) as FileSystemDirectoryEntry);
      for await (const batch of batches) {
        for (const entry of batch) {
          known.set(join(path, entry.name), entry);
          names.push(entry.name + (entry.isDirectory ? "/" : ""));
        }
      }
      return names;
    },
    file: (path) =>
      new Promise((resolve, reject) => (found(known.get(path)) as FileSystemFileEntry).file(resolve, reject)),
  };
}

export function fromHandle(root: FileSystemDirectoryHandle): Source {
  const known = new Map<string, FileSystemHandle>([[".", root]]);
  return {
    name: root.name,
    handle: Promise.resolve(root),
    live: true,
    async list(path) {
      const names: string[] = [];
      for await (const [name, handle] of found(known.get(path)) as FileSystemDirectoryHandle) {
        known.set(join(path, name), handle);
        names.push(name + (handle.kind === "directory" ? "/" : ""));
      }
      return names;
    },
    file: async (path) => (found(known.get(path)) as FileSystemFileHandle).getFile(),
  };
}

export function fromPaths(name: string, files: Map<string, File>): Source {
  const folders = new Map<string, Set<string>>();
  for (const path of files.keys()) {
    let folder = ".";
    for (const segment of path.split(/(?<=\/)/)) {
      folders.set(folder, (folders.get(folder) ?? new Set<string>()).add(segment));
      folder = join(folder, segment.slice(0, -1));
    }
  }
  return {
    name,
    live: false,
    list: async (path) => [...(folders.get(path) ?? [])],
    file: async (path) => found(files.get(path)),
  };
}

/** Takes what a file input gives: loose files, or a folder's files with their paths. */
export function fromFiles(files: File[]): Source[] {
  const byFolder = new Map<string, Map<string, File>>();
  for (const file of files) {
    const path = file.webkitRelativePath || `/${file.name}`;
    const name = path.slice(0, path.indexOf("/"));
    byFolder.set(name, (byFolder.get(name) ?? new Map<string, File>()).set(path.slice(name.length + 1), file));
  }
  return [...byFolder].map(([name, paths]) => fromPaths(name, paths));
}

interface HandleItem extends DataTransferItem {
  getAsFileSystemHandle?(): Promise<FileSystemHandle | null>;
}

/** Takes a drop. It must be called during the event, after which the browser withdraws the items. */
export function fromDrop(transfer: DataTransfer): Source[] {
  const sources: Source[] = [];
  const loose: FileSystemEntry[] = [];
  const plain: File[] = [];
  for (const item of Array.from<HandleItem>(transfer.items)) {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) {
      const handle = item.getAsFileSystemHandle?.().then(
        (found) => (found?.kind === "directory" ? found : null),
        () => null,
      );
      sources.push({ ...fromEntries(entry.name, () => readEntries(entry as FileSystemDirectoryEntry)), handle });
    } else if (entry) {
      loose.push(entry);
    } else if (item.kind === "file") {
      plain.push(found(item.getAsFile() ?? undefined));
    }
  }
  if (loose.length > 0) sources.push(fromEntries("", () => [loose]));
  return [...sources, ...fromFiles(plain)];
}

export async function fetchExample(): Promise<Source> {
  const encoded: Record<string, string> = await (await fetch(EXAMPLE_FILE)).json();
  const files = new Map<string, File>();
  for (const [path, base64] of Object.entries(encoded)) {
    // With a fixed time, they are the same files after a reload.
    files.set(
      path,
      new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], path, { lastModified: 1.7e12 }),
    );
  }
  return fromPaths("example", files);
}
