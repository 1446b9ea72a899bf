// For a small file, setting up a stream costs more than reading it. So small files share one, and come a chunk at a time.

import { batched, type Request } from "./batch";
import type { Chunk, Part } from "./pump";
import { Buffers, partOf, Stream, sizeOf } from "./stream";

export const SMALL_FILE = 3 << 20;
/** Chromium maps 2 MB afresh for each stream, so few long ones cost least. */
const JOINED_SIZE = 72 << 20;

/** Bytes in a buffer that they share with those of other files. */
export interface Share {
  bytes: Uint8Array;
  release(): void;
}

type Wanted = Request<Part, Share | undefined>;

/** Ends each chunk. Firefox gives a changed file's present bytes, which would shift those of all the files after it. */
const SEAL = crypto.getRandomValues(new Uint8Array(64));
const seal = partOf(new Blob([SEAL]));
const buffers = new Buffers(SMALL_FILE + SEAL.length);

/** Returns how many from the front fit into some room. */
function fitting(queue: Wanted[], room: number): number {
  const first = queue.findIndex(({ item }) => {
    room -= sizeOf([item]);
    return room < 0;
  });
  return first < 0 ? queue.length : first;
}

function shareOut(chunk: Chunk, group: Wanted[]): void {
  let [end, holders] = [0, group.length];
  const release = (): unknown => --holders === 0 && buffers.giveBack(chunk);
  for (const { item, answer } of group) {
    const start = end;
    end += sizeOf([item]);
    answer({ bytes: chunk.subarray(start, end), release });
  }
}

async function readTogether(batch: Wanted[]): Promise<void> {
  const groups: Wanted[][] = [];
  for (const rest = [...batch]; rest.length > 0; ) groups.push(rest.splice(0, fitting(rest, SMALL_FILE)));
  const sealed = groups.map((group) => [...group.map(({ item }) => item), seal]);
  const stream = new Stream(sealed.flat(), buffers, 1, sealed.map(sizeOf));
  for (const group of groups) {
    const chunk = await stream.take().catch(() => undefined);
    const sealAt = sizeOf(group.map(({ item }) => item));
    if (!chunk || SEAL.some((byte, i) => chunk[sealAt + i] !== byte)) break;
    shareOut(chunk, group);
  }
  stream.close();
  // If any are left, one has changed or cannot be read, and only a read of its own can tell which.
  for (const { answer } of batch) answer(undefined);
}

/** Reads at most SMALL_FILE bytes of a file. It gives nothing if they have to be read alone. */
export const readSmall = batched(readTogether, (queue) => fitting(queue, JOINED_SIZE));
