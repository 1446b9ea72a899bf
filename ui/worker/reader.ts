import { readSmall, type Share, SMALL_FILE } from "./joined";
import { Buffers, EMPTY, Stream } from "./stream";

const SMALL_READ = 64 << 10;
const SLICE = 256 << 10;
/** Reading through a gap this long costs less than starting a new read beyond it. */
const SHORT_GAP = 1 << 20;

const buffers = new Buffers(2 << 20);

/** Reads a Blob at offsets: from a stream into reused buffers while reads follow one another, which is the fast way. */
export class BlobReader {
  private chunk: Uint8Array = EMPTY;
  private start = 0;
  private stream: Stream | undefined;
  private share: Share | undefined;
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
    // A share is the whole file, and its length was checked when it was read.
    if (this.share) return;
    const gap = offset - (this.start + this.chunk.length);
    const follows = gap >= 0 && gap <= SHORT_GAP;
    if (offset === this.blob.size && !this.stream) {
      // Firefox gives a picked file's present bytes under its old size. Only a stream of all of it shows that it has grown.
      [this.start, this.chunk, this.stream] = [0, EMPTY, new Stream(this.blob, buffers)];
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
      if (offset === 0 && this.blob.size <= SMALL_FILE) this.share = await readSmall(this.blob);
      if (this.share) {
        this.chunk = this.share.bytes;
        return;
      }
      this.stream = new Stream(offset === 0 ? this.blob : this.blob.slice(offset), buffers);
    }
    do {
      this.start += this.chunk.length;
      this.chunk = await this.stream.next();
    } while (this.chunk.length > 0 && this.start + this.chunk.length <= offset);
  }

  close(): void {
    this.stream?.close();
    this.share?.release();
    this.stream = this.share = undefined;
    this.chunk = EMPTY;
  }
}
