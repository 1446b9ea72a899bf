import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** A dialog that fills the window for as long as it is rendered. It gives its children the way to close it. */
export function Modal(props: {
  label: string;
  /** Selects what takes the keys at first. */
  focus: string;
  onClose(): void;
  children(close: () => void): ComponentChildren;
}): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>(props.focus)?.focus();
  }, []);
  return (
    <dialog ref={dialog} class="card" aria-label={props.label} onClose={props.onClose}>
      {props.children(() => dialog.current?.close())}
    </dialog>
  );
}
