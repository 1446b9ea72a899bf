// For a small file, setting up a stream costs more than reading it. So small files share one.

import { batched } from "./batch";
import { Buffers, Stream } from "./stream";

const JOINED_SIZE = 8 << 20;
export const SMALL_FILE = JOINED_SIZE / 3;

/** A whole file in a buffer that it shares with others. */
export interface Share {
  bytes: Uint8Array;
  release(): void;
}

const buffers = new Buffers(JOINED_SIZE);

function fitting(blobs: Blob[]): number {
  let room = JOINED_SIZE;
  return blobs.filter((blob) => {
    room -= blob.size;
    return room > 0;
  }).length;
}

async function readTogether(blobs: Blob[]): Promise<(Share | undefined)[]> {
  const joined = new Blob(blobs);
  const stream = new Stream(joined, buffers);
  const all = await stream.next().catch(() => undefined);
  // One of them has changed or cannot be read, and only a read of its own can tell which.
  if (all?.length !== joined.size) {
    stream.close();
    return blobs.map(() => undefined);
  }
  let [end, holders] = [0, blobs.length];
  const release = (): unknown => --holders === 0 && stream.close();
  return blobs.map(({ size }) => {
    end += size;
    return { bytes: all.subarray(end - size, end), release };
  });
}

/** Reads a file of at most SMALL_FILE bytes. It gives nothing if the file has to be read alone. */
export const readSmall = batched(readTogether, fitting);
