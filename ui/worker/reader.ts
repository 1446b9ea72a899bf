import { readSmall, type Share, SMALL_FILE } from "./joined";
import { Buffers, EMPTY, Stream } from "./stream";

/** A read shorter than this only asks whether the file can be read, or of what kind it is. */
const PROBE = 16;
const SMALL_READ = 64 << 10;
const SLICE = 256 << 10;
const LARGEST_SLICE = 4 << 20;
/** Reading through a gap this long costs less than starting a new read beyond it. */
const SHORT_GAP = 1 << 20;

const buffers = new Buffers(2 << 20);

/** Bytes in memory, and where in the file they start. */
interface Piece {
  start: number;
  bytes: Uint8Array;
}

const NOTHING: Piece = { start: 0, bytes: EMPTY };

function partOf({ start, bytes }: Piece, offset: number, length: number): Uint8Array | undefined {
  const at = offset - start;
  return at >= 0 && at < bytes.length ? bytes.subarray(at, at + length) : undefined;
}

/** Reads a Blob at offsets: from a stream into reused buffers while reads follow one another, which is the fast way. */
export class BlobReader {
  private piece = NOTHING;
  /** The file's first slice stays, because a look inside a checkpoint goes to its end and comes back. */
  private head = NOTHING;
  private stream: Stream | undefined;
  private share: Share | undefined;
  /** Where reading last went on after a jump. */
  private landing: number;

  /** A log is read from start to end. Of any other file, such as a checkpoint, little may be wanted. */
  constructor(
    private readonly blob: Blob,
    isLog: boolean,
  ) {
    this.landing = isLog || blob.size <= SLICE ? Number.NEGATIVE_INFINITY : 0;
  }

  /** Returns up to length bytes that are already in memory. They are valid until the next fill. */
  held(offset: number, length: number): Uint8Array | undefined {
    return partOf(this.piece, offset, length) ?? partOf(this.head, offset, length);
  }

  /** Brings the bytes at offset into memory, unless the file ends before them. */
  async fill(offset: number, length: number): Promise<void> {
    // A share is the whole file, and its length was checked when it was read.
    if (this.share) return;
    const gap = offset - this.end();
    const follows = gap >= 0 && gap <= SHORT_GAP;
    if (offset === this.blob.size && !this.stream) {
      // Firefox gives a picked file's present bytes under its old size. Only a stream of all of it shows that it has grown.
      [this.piece, this.stream] = [NOTHING, new Stream(this.blob, buffers)];
    } else if (!follows || !this.stream) {
      this.close();
      if (!follows) this.landing = offset;
      // A stream reads far ahead, which is wasted on tensors and between large media. So after a jump it waits for a long run.
      const landed = offset - this.landing < SHORT_GAP && (offset > 0 || length <= SLICE);
      if (landed || length < PROBE) return this.slice(offset, length);
      if (offset === 0 && this.blob.size <= SMALL_FILE) this.share = await readSmall(this.blob);
      this.piece = { start: offset, bytes: this.share?.bytes ?? EMPTY };
      if (this.share) return;
      // Slicing asks the browser's main process and waits, so the start of a file is read without it.
      this.stream = new Stream(offset === 0 ? this.blob : this.blob.slice(offset), buffers);
    }
    do {
      this.piece = { start: this.end(), bytes: await this.stream.next() };
    } while (this.piece.bytes.length > 0 && this.end() <= offset);
  }

  close(): void {
    this.stream?.close();
    this.share?.release();
    this.stream = this.share = undefined;
    this.piece = NOTHING;
  }

  private end(): number {
    return this.piece.start + this.piece.bytes.length;
  }

  private async slice(offset: number, length: number): Promise<void> {
    // A zip's directory is read backwards from the end, so one slice covers the whole tail.
    const start = Math.max(0, Math.min(offset, this.blob.size - SMALL_READ));
    const end = offset + Math.min(Math.max(length, SMALL_READ), LARGEST_SLICE);
    this.piece = { start, bytes: new Uint8Array(await this.blob.slice(start, end).arrayBuffer()) };
    if (start === 0) this.head = this.piece;
  }
}
