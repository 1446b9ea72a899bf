// For a small file, setting up a stream costs more than reading it. So small files share one.

import { batched } from "./batch";
import type { Part } from "./pump";
import { Buffers, Stream, sizeOf } from "./stream";

const JOINED_SIZE = 8 << 20;
export const SMALL_FILE = JOINED_SIZE / 3;

/** Bytes in a buffer that they share with those of other files. */
export interface Share {
  bytes: Uint8Array;
  release(): void;
}

const buffers = new Buffers(JOINED_SIZE);

function fitting(parts: Part[]): number {
  let room = JOINED_SIZE;
  return parts.filter((part) => {
    room -= sizeOf([part]);
    return room > 0;
  }).length;
}

async function readTogether(parts: Part[]): Promise<(Share | undefined)[]> {
  const stream = new Stream(parts, buffers);
  const all = await stream.next().catch(() => undefined);
  // One of them has changed or cannot be read, and only a read of its own can tell which.
  if (all?.length !== sizeOf(parts)) {
    stream.close();
    return parts.map(() => undefined);
  }
  let [end, holders] = [0, parts.length];
  const release = (): unknown => --holders === 0 && stream.close();
  return parts.map((part) => {
    const start = end;
    end += sizeOf([part]);
    return { bytes: all.subarray(start, end), release };
  });
}

/** Reads at most SMALL_FILE bytes of a file. It gives nothing if they have to be read alone. */
export const readSmall = batched(readTogether, fitting);
