import type { Chunk, Delivery, Order, Part } from "./pump";

export const EMPTY = new Uint8Array(0);

let pump: MessagePort;
const expected = new Map<number, (delivery: Delivery) => void>();

export function connectPump(port: MessagePort): void {
  pump = port;
  pump.onmessage = ({ data }: MessageEvent<Delivery>) => {
    expected.get(data.id)?.(data);
    expected.delete(data.id);
  };
}

const send = (order: Order): void => pump.postMessage(order, order.buffer ? [order.buffer] : []);
/** Streams and orders are numbered together. */
let lastId = 0;

/** Buffers of one size that are used again, since fresh memory is slow. */
export class Buffers {
  private readonly spare: ArrayBuffer[] = [];

  constructor(readonly size: number) {}

  take(): ArrayBuffer {
    return this.spare.pop() ?? new ArrayBuffer(this.size);
  }

  giveBack(chunk?: Chunk): void {
    if (chunk?.buffer.byteLength === this.size) this.spare.push(chunk.buffer);
  }
}

export const partOf = (blob: Blob, start = 0, end = blob.size): Part => ({
  blob,
  start,
  end: Math.min(end, blob.size),
});
export const sizeOf = (parts: Part[]): number => parts.reduce((sum, { start, end }) => sum + end - start, 0);

/** With one chunk the pump would rest between its delivery and the next order. */
const CHUNKS_AHEAD = 3;

/** Reads parts of Blobs from start to end, ahead of its user. */
export class Stream {
  private readonly id = ++lastId;
  private current: Chunk | undefined;
  private readonly ahead: Promise<Delivery>[] = [];
  private unordered: number;

  /** Chunks fill their buffers, unless their lengths are given. */
  constructor(
    parts: Part[],
    private readonly buffers: Buffers,
    private readonly chunksAhead = CHUNKS_AHEAD,
    private readonly lengths: number[] = [],
  ) {
    this.unordered = sizeOf(parts);
    this.ahead.push(this.order(parts));
  }

  /** The bytes are valid until the next call, and empty at the end. */
  async next(): Promise<Uint8Array> {
    this.buffers.giveBack(this.current);
    this.current = undefined;
    this.current = await this.take();
    return this.current;
  }

  /** Is next for a user who gives the chunk back to the buffers itself. */
  async take(): Promise<Chunk> {
    while (this.unordered > 0 && this.ahead.length <= this.chunksAhead) this.ahead.push(this.order());
    const { chunk, error } = await (this.ahead.shift() ?? this.order());
    return chunk ?? Promise.reject(error);
  }

  close(): void {
    this.buffers.giveBack(this.current);
    for (const delivery of this.ahead.splice(0)) void delivery.then(({ chunk }) => this.buffers.giveBack(chunk));
    this.current = undefined;
    send({ id: ++lastId, stream: this.id });
  }

  private order(parts?: Part[]): Promise<Delivery> {
    const [id, length] = [++lastId, this.lengths.shift() ?? this.buffers.size];
    this.unordered -= length;
    send({ id, stream: this.id, parts, buffer: this.buffers.take(), length });
    return new Promise((deliver) => expected.set(id, deliver));
  }
}
