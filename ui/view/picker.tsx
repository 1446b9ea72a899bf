import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { add, complain } from "../actions";
import { fromFiles } from "../sources";

const NO_FILES =
  "The browser handed over no files. It does that for an empty folder, and for one that holds links. Try dropping the folder instead.";

interface Props {
  folder?: boolean;
  /** Takes only what the saved workspace lacks. */
  reconnect?: boolean;
  class?: string;
  children: ComponentChildren;
}

/** A button that adds a folder or files of this computer. A server's page has none. */
export function Picker(props: Props): JSX.Element | null {
  const input = useRef<HTMLInputElement>(null);
  const take = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    const files = [...(currentTarget.files ?? [])];
    currentTarget.value = "";
    if (files.length > 0) void add(fromFiles(files), { reconnect: props.reconnect });
    else if (props.folder) complain(NO_FILES);
  };
  return SERVED ? null : (
    <>
      <button type="button" class={props.class} onClick={() => input.current?.click()}>
        {props.children}
      </button>
      <input ref={input} type="file" hidden multiple onChange={take} {...(props.folder && { webkitdirectory: true })} />
    </>
  );
}
