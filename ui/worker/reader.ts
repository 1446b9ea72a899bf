const CHUNK = 2 << 20;
const SMALL_READ = 64 << 10;
const SLICE = 256 << 10;
/** Reading through a gap this long costs less than starting a new read beyond it. */
const SHORT_GAP = 1 << 20;
const EMPTY = new Uint8Array(0);

interface Stream {
  next(): Promise<Uint8Array>;
  close(finished: boolean): void;
}

/** Reads a Blob at offsets: from a stream into one reused buffer while reads follow one another, which is the fast way. */
export class BlobReader {
  private chunk: Uint8Array = EMPTY;
  private start = 0;
  private stream: Stream | undefined;
  /** Where reading last went on after a jump. */
  private landing = 0;

  constructor(private readonly blob: Blob) {}

  /** Returns up to length bytes that are already in memory. They are valid until the next fill. */
  held(offset: number, length: number): Uint8Array | undefined {
    const at = offset - this.start;
    return at >= 0 && at < this.chunk.length ? this.chunk.subarray(at, at + length) : undefined;
  }

  /** Brings the bytes at offset into memory, unless the file ends before them. */
  async fill(offset: number, length: number): Promise<void> {
    const gap = offset - (this.start + this.chunk.length);
    const follows = gap >= 0 && gap <= SHORT_GAP;
    if (offset === this.blob.size && !this.stream) {
      // Firefox gives a picked file's present bytes under its old size. Only a stream of all of it shows that it has grown.
      [this.start, this.chunk, this.stream] = [0, EMPTY, openStream(this.blob)];
    } else if (!follows || !this.stream) {
      this.close();
      this.start = offset;
      if (!follows) this.landing = offset;
      // A stream reads far ahead, which is wasted between large media. So after a jump it waits for a long run.
      // Slicing asks the browser's main process and waits, so the start of a file is read without it.
      const landed = this.landing > 0 && offset - this.landing < SHORT_GAP;
      if (length < 16 || landed || (!follows && length <= SMALL_READ)) {
        const end = offset + Math.min(Math.max(length, SMALL_READ), SLICE);
        this.chunk = new Uint8Array(await this.blob.slice(offset, end).arrayBuffer());
        return;
      }
      this.stream = openStream(offset === 0 ? this.blob : this.blob.slice(offset));
    }
    do {
      this.start += this.chunk.length;
      this.chunk = await this.stream.next();
    } while (this.chunk.length > 0 && this.start + this.chunk.length <= offset);
  }

  close(): void {
    this.stream?.close(this.start + this.chunk.length === this.blob.size);
    this.stream = undefined;
    this.chunk = EMPTY;
  }
}

const spareBuffers: ArrayBuffer[] = [];

function openStream(blob: Blob): Stream {
  const stream = blob.stream();
  const stop = (reader: ReadableStreamGenericReader, finished: boolean): unknown =>
    finished || reader.cancel().catch(() => {});
  try {
    const reader = stream.getReader({ mode: "byob" });
    let buffer = spareBuffers.pop() ?? new ArrayBuffer(CHUNK);
    let left = blob.size;
    return {
      async next() {
        // Waking Go is dear, so it gets a full buffer each time.
        let filled = 0;
        do {
          const { value } = await reader.read(new Uint8Array(buffer, filled));
          buffer = value?.buffer ?? buffer;
          if (!value?.length) break;
          [filled, left] = [filled + value.length, left - value.length];
        } while (filled < CHUNK && left > 0);
        return new Uint8Array(buffer, 0, filled);
      },
      close(finished) {
        // A read that failed has taken the buffer with it.
        if (buffer.byteLength > 0) spareBuffers.push(buffer);
        stop(reader, finished);
      },
    };
  } catch {
    // Safari's file streams have no reader that brings its own buffer.
    const reader = stream.getReader();
    return { next: async () => (await reader.read()).value ?? EMPTY, close: (finished) => stop(reader, finished) };
  }
}
