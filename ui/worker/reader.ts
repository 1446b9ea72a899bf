import { readSmall, type Share, SMALL_FILE } from "./joined";
import { Lanes } from "./lanes";
import { Buffers, EMPTY, partOf, Stream } from "./stream";

/** A read shorter than this only asks whether the file can be read, or of what kind it is. */
const PROBE = 16;
const SMALL_READ = 64 << 10;
/** This much of each end holds the pickle, and the directory, of a model of some hundred tensors. */
const END = 32 << 10;
const SLICE = 256 << 10;
const LARGEST_SLICE = 4 << 20;
/** Reading through a gap this long costs less than starting a new read beyond it. */
const SHORT_GAP = 1 << 20;
/** This much of a stream shows whether it keeps up with its reader. */
const TRIAL = 16 << 20;

const buffers = new Buffers(2 << 20);

/** Bytes in memory, and where in the file they start. */
interface Piece {
  start: number;
  bytes: Uint8Array;
}

const NOTHING: Piece = { start: 0, bytes: EMPTY };

/** Reads a Blob at offsets: from a stream into reused buffers while reads follow one another, which is the fast way. */
export class BlobReader {
  private piece = NOTHING;
  /** The two ends of a file that is no log stay, since a look inside goes back and forth between them. */
  private ends: Piece[] = [];
  private stream: Stream | Lanes | undefined;
  /** Where and when the stream began, and for how many milliseconds it has been waited for. */
  private pace = { from: 0, since: 0, waited: 0 };
  private share: Share | undefined;
  /** Where reading last went on after a jump. */
  private landing: number;

  /** A log is read from start to end. Of any other file, such as a checkpoint, little may be wanted. */
  constructor(
    private readonly blob: Blob,
    private readonly isLog: boolean,
  ) {
    this.landing = isLog || blob.size <= SLICE ? Number.NEGATIVE_INFINITY : 0;
  }

  /** Returns up to length bytes that are already in memory. They are valid until the next fill. */
  held(offset: number, length: number): Uint8Array | undefined {
    const piece = [this.piece, ...this.ends].find(
      ({ start, bytes }) => start <= offset && offset < start + bytes.length,
    );
    return piece?.bytes.subarray(offset - piece.start, offset - piece.start + length);
  }

  /** Brings the bytes at offset into memory, unless the file ends before them. */
  async fill(offset: number, length: number): Promise<void> {
    // A share is the whole file, and its length was checked when it was read.
    if (this.share) return;
    const gap = offset - this.end();
    const follows = gap >= 0 && gap <= SHORT_GAP;
    if (offset === this.blob.size && !(this.stream instanceof Stream)) {
      this.close();
      // Firefox gives a picked file's present bytes under its old size. Only a stream of all of it shows that it has grown.
      [this.piece, this.stream] = [NOTHING, new Stream([partOf(this.blob)], buffers)];
    } else if (!follows || !this.stream) {
      this.close();
      if (!follows) this.landing = offset;
      // A stream reads far ahead, which is wasted on tensors and between large media. So after a jump it waits for a long run.
      const landed = offset - this.landing < SHORT_GAP && (offset > 0 || length <= SLICE);
      if (landed && offset === 0 && length >= PROBE && length <= END && (await this.readEnds())) return;
      if (landed || length < PROBE) return this.slice(offset, length);
      if (offset === 0 && this.blob.size <= SMALL_FILE) this.share = await readSmall(partOf(this.blob));
      this.piece = { start: offset, bytes: this.share?.bytes ?? EMPTY };
      if (this.share) return;
      this.stream = new Stream([partOf(this.blob, offset)], buffers);
      this.pace = { from: offset, since: performance.now(), waited: 0 };
    } else if (this.outrunsItsStream()) {
      this.stream.close();
      [this.piece, this.stream] = [{ start: offset, bytes: EMPTY }, new Lanes(this.blob, offset, buffers)];
    }
    const asked = performance.now();
    do {
      this.piece = { start: this.end(), bytes: await this.stream.next() };
    } while (this.piece.bytes.length > 0 && this.end() <= offset);
    this.pace.waited += performance.now() - asked;
  }

  close(): void {
    this.stream?.close();
    this.share?.release();
    this.stream = this.share = undefined;
    this.piece = NOTHING;
  }

  /** Lanes pay only for a long log whose parser mostly waits, as that of images does. */
  private outrunsItsStream(): boolean {
    const { from, since, waited } = this.pace;
    const isLong = this.end() - from > TRIAL && this.blob.size - this.end() > 4 * TRIAL;
    return this.isLog && this.stream instanceof Stream && isLong && 2 * waited > performance.now() - since;
  }

  private end(): number {
    return this.piece.start + this.piece.bytes.length;
  }

  private async readEnds(): Promise<boolean> {
    const starts = [0, this.blob.size - END];
    const shares = await Promise.all(starts.map((start) => readSmall(partOf(this.blob, start, start + END))));
    this.ends = shares.flatMap((share, i) => (share ? [{ start: starts[i] ?? 0, bytes: share.bytes.slice() }] : []));
    for (const share of shares) share?.release();
    return shares.every(Boolean);
  }

  private async slice(offset: number, length: number): Promise<void> {
    // A zip's directory is read backwards from the end, so one slice covers the whole tail.
    const start = Math.max(0, Math.min(offset, this.blob.size - SMALL_READ));
    const end = offset + Math.min(Math.max(length, SMALL_READ), LARGEST_SLICE);
    this.piece = { start, bytes: new Uint8Array(await this.blob.slice(start, end).arrayBuffer()) };
  }
}
