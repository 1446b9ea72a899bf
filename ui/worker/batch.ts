/** Batches are under way while Go works on an earlier one. */
const AT_ONCE = 3;

export interface Request<In, Out> {
  item: In;
  answer(result: Out): void;
}

/**
 * Gathers requests that come up together, or while earlier ones are under way, and runs them as one.
 * `run` must answer each, and not reject. `fitting` says how many from the front of the queue go into a batch.
 */
export function batched<In, Out>(
  run: (batch: Request<In, Out>[]) => Promise<void>,
  fitting: (queue: Request<In, Out>[]) => number,
): (item: In) => Promise<Out> {
  const queue: Request<In, Out>[] = [];
  let running = 0;

  async function drain(): Promise<void> {
    if (queue.length === 0 || running === AT_ONCE) return;
    const finished = run(queue.splice(0, fitting(queue)));
    running++;
    void drain();
    await finished;
    running--;
    void drain();
  }

  return (item) =>
    new Promise((answer) => {
      // A microtask runs once Go has nothing left to do but wait.
      if (queue.push({ item, answer }) === 1) queueMicrotask(drain);
    });
}
