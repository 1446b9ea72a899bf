import type { Delivery, Order, Part } from "./pump";

export const EMPTY = new Uint8Array(0);

let pump: MessagePort;
const expected = new Map<number, (delivery: Delivery) => void>();

export function connectPump(port: MessagePort): void {
  pump = port;
  pump.onmessage = ({ data }: MessageEvent<Delivery>) => {
    expected.get(data.stream)?.(data);
    expected.delete(data.stream);
  };
}

const send = (order: Order): void => pump.postMessage(order, order.buffer ? [order.buffer] : []);
let lastStream = 0;

/** Buffers of one size that are used again, since fresh memory is slow. */
export class Buffers {
  private readonly spare: ArrayBuffer[] = [];

  constructor(readonly size: number) {}

  take(): ArrayBuffer {
    return this.spare.pop() ?? new ArrayBuffer(this.size);
  }

  giveBack(chunk?: Uint8Array<ArrayBuffer>): void {
    if (chunk?.buffer.byteLength === this.size) this.spare.push(chunk.buffer);
  }
}

export const partOf = (blob: Blob, start = 0, end = blob.size): Part => ({
  blob,
  start,
  end: Math.min(end, blob.size),
});
export const sizeOf = (parts: Part[]): number => parts.reduce((sum, { start, end }) => sum + end - start, 0);

/** Reads parts of Blobs from start to end, one chunk ahead of its user. */
export class Stream {
  private readonly id = ++lastStream;
  private current: Uint8Array<ArrayBuffer> | undefined;
  private ahead: Promise<Delivery> | undefined;
  private left: number;

  constructor(
    parts: Part[],
    private readonly buffers: Buffers,
  ) {
    this.left = sizeOf(parts);
    this.ahead = this.order(parts);
  }

  /** The bytes are valid until the next call, and empty at the end. */
  async next(): Promise<Uint8Array> {
    this.buffers.giveBack(this.current);
    const { chunk, error } = await (this.ahead ?? this.order());
    this.current = chunk;
    this.left -= chunk?.length ?? this.left;
    this.ahead = this.left > 0 && chunk?.length ? this.order() : undefined;
    return chunk ?? Promise.reject(error);
  }

  close(): void {
    this.buffers.giveBack(this.current);
    void this.ahead?.then(({ chunk }) => this.buffers.giveBack(chunk));
    this.current = this.ahead = undefined;
    send({ stream: this.id });
  }

  private order(parts?: Part[]): Promise<Delivery> {
    send({ stream: this.id, parts, buffer: this.buffers.take() });
    return new Promise((deliver) => expected.set(this.id, deliver));
  }
}
