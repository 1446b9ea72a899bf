// Chromium wakes three threads for each 64 kB of a stream. Several streams at once share those wakings.

import type { Part } from "./pump";
import { type Buffers, EMPTY, partOf, Stream } from "./stream";

const LANES = 4;
/** Cutting a file up takes time, which a reader that jumps would waste. So it is done for this many chunks at a time. */
const CHUNKS_A_ROUND = 32 * LANES;

/** Reads a Blob from an offset to its end, as a Stream does. The chunks come from several streams in turn. */
export class Lanes {
  private streams: Stream[] = [];
  private taken = 0;

  constructor(
    private readonly blob: Blob,
    private readonly offset: number,
    private readonly buffers: Buffers,
  ) {}

  async next(): Promise<Uint8Array> {
    if (this.startOf(this.taken) >= this.blob.size) return EMPTY;
    if (this.taken % CHUNKS_A_ROUND === 0) this.startRound();
    return (await this.streams[this.taken++ % LANES]?.next()) ?? EMPTY;
  }

  close(): void {
    for (const stream of this.streams.splice(0)) stream.close();
  }

  private startOf(chunk: number): number {
    return this.offset + chunk * this.buffers.size;
  }

  private startRound(): void {
    this.close();
    const lanes = Array.from({ length: LANES }, (): Part[] => []);
    for (let i = this.taken; i < this.taken + CHUNKS_A_ROUND && this.startOf(i) < this.blob.size; i++) {
      lanes[i % LANES]?.push(partOf(this.blob, this.startOf(i), this.startOf(i + 1)));
    }
    this.streams = lanes.filter((parts) => parts.length > 0).map((parts) => new Stream(parts, this.buffers, 2));
  }
}
