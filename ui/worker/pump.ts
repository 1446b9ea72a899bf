// A second worker, which only copies files into buffers. So the browser keeps reading while Go works.

/** A stretch of a Blob. Slicing and joining wait for the browser's main process, so they too are done here. */
export interface Part {
  blob: Blob;
  start: number;
  end: number;
}

/** Asks for a stream's next chunk, giving its parts the first time. Without a buffer, it closes the stream. */
export interface Order {
  id: number;
  stream: number;
  parts?: Part[];
  buffer?: ArrayBuffer;
  /** How much of the buffer to fill. */
  length?: number;
}

export interface Delivery {
  /** That of the order. */
  id: number;
  /** It is empty at the end. */
  chunk?: Chunk;
  error?: { name: string; message: string };
}

export type Chunk = Uint8Array<ArrayBuffer>;

interface Source {
  reader: ReadableStreamGenericReader;
  /** Fills the front of a view, and gives back that part. The view may be used up. */
  read(into: Chunk): Promise<Chunk | undefined>;
  /** The chunk that was ordered last. If it fails, so do those after it. */
  last?: Promise<Chunk>;
}

/** This also keeps Chromium from collecting a stream in mid-read, after which the read would never end. */
const sources = new Map<number, Source>();

function join(parts: Part[]): Blob {
  const blobs = parts.map(({ blob, start, end }) => (end - start < blob.size ? blob.slice(start, end) : blob));
  return blobs.length === 1 && blobs[0] ? blobs[0] : new Blob(blobs);
}

function open(blob: Blob): Source {
  const stream = blob.stream();
  try {
    const reader = stream.getReader({ mode: "byob" });
    return { reader, read: async (into) => (await reader.read(into)).value };
  } catch {
    // Safari's file streams have no reader that brings its own buffer.
    const reader = stream.getReader();
    let rest = new Uint8Array(0);
    const read = async (into: Chunk): Promise<Chunk> => {
      if (rest.length === 0) rest = (await reader.read()).value ?? rest;
      const part = rest.subarray(0, into.length);
      into.set(part);
      rest = rest.subarray(part.length);
      return into.subarray(0, part.length);
    };
    return { reader, read };
  }
}

/** Waking Go is dear, so it gets a full buffer each time. */
async function fill(buffer: ArrayBuffer, length: number, source: Source): Promise<Chunk> {
  for (let filled = 0; ; ) {
    const part = await source.read(new Uint8Array(buffer, filled, length - filled));
    if (!part) return new Uint8Array(0);
    [buffer, filled] = [part.buffer, filled + part.length];
    if (part.length === 0 || filled === length) return new Uint8Array(buffer, 0, filled);
  }
}

function fillInTurn(buffer: ArrayBuffer, length: number, source?: Source): Promise<Chunk> {
  if (!source) return Promise.resolve(new Uint8Array(0));
  source.last = (source.last ?? Promise.resolve()).then(() => fill(buffer, length, source));
  return source.last;
}

async function serve(port: MessagePort, { id, stream, parts, buffer, length = 0 }: Order): Promise<void> {
  const deliver = (delivery: Delivery): void =>
    port.postMessage(delivery, { transfer: delivery.chunk ? [delivery.chunk.buffer] : [] });
  try {
    if (parts) sources.set(stream, open(join(parts)));
    const source = sources.get(stream);
    if (buffer) return deliver({ id, chunk: await fillInTurn(buffer, length, source) });
    sources.delete(stream);
    source?.reader.cancel().catch(() => {});
  } catch (error) {
    const { name, message } = error as DOMException;
    deliver({ id, error: { name, message } });
  }
}

// The page's one message is the line to the Go worker.
self.onmessage = ({ data: port }: MessageEvent<MessagePort>) => {
  port.onmessage = ({ data }: MessageEvent<Order>) => serve(port, data);
};
