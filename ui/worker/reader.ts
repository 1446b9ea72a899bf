const CHUNK = 2 << 20;
const SMALL_READ = 64 << 10;
/** Reading through a gap this long costs less than starting a new read beyond it. */
const SHORT_GAP = 1 << 20;
const EMPTY = new Uint8Array(0);

/** Reads a Blob at offsets: from a stream into one reused buffer while reads follow one another, which is the fast way. */
export class BlobReader {
  private chunk: Uint8Array = EMPTY;
  private start = 0;
  private stream: { next(): Promise<Uint8Array>; cancel(): Promise<void> } | undefined;

  constructor(private readonly blob: Blob) {}

  /** Returns up to length bytes that are already in memory. They are valid until the next read. */
  held(offset: number, length: number): Uint8Array | undefined {
    const at = offset - this.start;
    return at >= 0 && at < this.chunk.length ? this.chunk.subarray(at, at + length) : undefined;
  }

  async read(offset: number, length: number): Promise<Uint8Array> {
    const gap = offset - (this.start + this.chunk.length);
    const follows = this.chunk !== EMPTY && gap >= 0 && gap <= SHORT_GAP;
    if (!follows || !this.stream) {
      this.close();
      this.start = offset;
      if (this.blob.size - offset <= 4 * SMALL_READ || (!follows && length <= 4 * SMALL_READ)) {
        this.chunk = new Uint8Array(await this.blob.slice(offset, offset + 4 * SMALL_READ).arrayBuffer());
        return this.held(offset, length) ?? EMPTY;
      }
      this.stream = openStream(this.blob.slice(offset));
    }
    do {
      this.start += this.chunk.length;
      this.chunk = await this.stream.next();
    } while (this.chunk.length > 0 && this.start + this.chunk.length <= offset);
    return this.held(offset, length) ?? EMPTY;
  }

  close(): void {
    this.stream?.cancel().catch(() => {});
    this.stream = undefined;
    this.chunk = EMPTY;
  }
}

function openStream(blob: Blob): { next(): Promise<Uint8Array>; cancel(): Promise<void> } {
  const stream = blob.stream();
  try {
    const reader = stream.getReader({ mode: "byob" });
    let buffer = new ArrayBuffer(CHUNK);
    return {
      async next() {
        const { value } = await reader.read(new Uint8Array(buffer));
        buffer = value?.buffer ?? buffer;
        return value ?? EMPTY;
      },
      cancel: () => reader.cancel(),
    };
  } catch {
    // Safari's file streams have no reader that brings its own buffer.
    const reader = stream.getReader();
    return { next: async () => (await reader.read()).value ?? EMPTY, cancel: () => reader.cancel() };
  }
}
