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

/** Tells whether an element is in view, or nearly so. */
export function useNear<T extends Element>(margin = 300): [RefObject<T | null>, boolean] {
  const element = useRef<T>(null);
  const [near, setNear] = useState(false);
  useLayoutEffect(() => {
    const observer = new IntersectionObserver((entries) => setNear(entries.at(-1)?.isIntersecting ?? false), {
      rootMargin: `${margin}px`,
    });
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [margin]);
  return [element, near];
}

/** Tells whether a media query holds. */
export function useMedia(query: string): boolean {
  const [holds, setHolds] = useState(() => matchMedia(query).matches);
  useLayoutEffect(() => {
    const media = matchMedia(query);
    const follow = (): void => setHolds(media.matches);
    media.addEventListener("change", follow);
    return () => media.removeEventListener("change", follow);
  }, [query]);
  return holds;
}
