/** Batches are under way while Go works on an earlier one. */
const AT_ONCE = 3;

/**
 * Gathers requests that come up together, or while earlier ones are under way, and runs them as one.
 * `run` must not reject. `fitting` says how many from the front of the queue go into a batch.
 */
export function batched<In, Out>(
  run: (items: In[]) => Promise<Out[]>,
  fitting = (items: In[]): number => items.length,
): (item: In) => Promise<Out> {
  const items: In[] = [];
  const resolvers: ((result: Out) => void)[] = [];
  let running = 0;

  async function drain(): Promise<void> {
    if (items.length === 0 || running === AT_ONCE) return;
    const count = fitting(items);
    const [results, waiting] = [run(items.splice(0, count)), resolvers.splice(0, count)];
    running++;
    void drain();
    for (const [i, result] of (await results).entries()) waiting[i]?.(result);
    running--;
    void drain();
  }

  return (item) =>
    new Promise((resolve) => {
      resolvers.push(resolve);
      // A microtask runs once Go has nothing left to do but wait.
      if (items.push(item) === 1) queueMicrotask(drain);
    });
}
