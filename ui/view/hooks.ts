import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Size } from "./plot";

/** Runs one piece of work at a time, and of those that came meanwhile only the last. */
export function useLatest(): (work: () => Promise<void>) => void {
  const queue = useRef<{ next?: () => Promise<void>; busy: boolean }>({ busy: false }).current;
  return async (work) => {
    queue.next = work;
    while (queue.next && !queue.busy) {
      const next = queue.next;
      [queue.next, queue.busy] = [undefined, true];
      // Such work can only fail with the engine, and that is reported where it happens.
      await next().catch(() => {});
      queue.busy = false;
    }
  };
}

export function useSize<T extends Element>(): [RefObject<T | null>, Size] {
  const element = useRef<T>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const measure = (): void => {
      const [width, height] = [element.current?.clientWidth ?? 0, element.current?.clientHeight ?? 0];
      setSize((old) => (old.width === width && old.height === height ? old : { width, height }));
    };
    const observer = new ResizeObserver(measure);
    if (element.current) observer.observe(element.current);
    measure();
    return () => observer.disconnect();
  }, []);
  return [element, size];
}
