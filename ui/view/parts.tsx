import type { ComponentChildren, JSX } from "preact";
import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";

/** Text that is shortened in the middle where it does not fit. */
export function Middle({ text, tail = 14 }: { text: string; tail?: number }): JSX.Element {
  const letters = [...text];
  const cut = Math.max(0, letters.length - tail);
  return (
    <span class="middle" title={text}>
      <span>{letters.slice(0, cut).join("")}</span>
      <span>{letters.slice(cut).join("")}</span>
    </span>
  );
}

export function Select(props: {
  label: string;
  value: string;
  options: (string | [value: string, text: string])[];
  onChange(value: string): void;
  class?: string;
}): JSX.Element {
  const id = useId();
  return (
    <div class={`field ${props.class ?? ""}`}>
      <label for={id}>{props.label}</label>
      <select id={id} value={props.value} onChange={(event) => props.onChange(event.currentTarget.value)}>
        {props.options.map((option) => {
          const [value, text] = typeof option === "string" ? [option, option] : option;
          return (
            <option key={value} value={value}>
              {text}
            </option>
          );
        })}
      </select>
    </div>
  );
}

/** An input that keeps what the user is typing or dragging, while Go's answers catch up. */
export function Input(props: {
  label: string;
  value: string | number;
  onInput(value: string): void;
  type?: "text" | "search" | "number" | "range";
  placeholder?: string;
  min?: number;
  max?: number;
  step?: number | "any";
  class?: string;
  /** Shown beside the label. */
  reading?: string;
}): JSX.Element {
  const { label, value, onInput, reading, class: extra, type = "text", ...rest } = props;
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  const sync = (): void => {
    if (input.current && input.current !== document.activeElement) input.current.value = String(value);
  };
  useLayoutEffect(sync);
  return (
    <div class={`field ${extra ?? ""}`}>
      <span>
        <label for={id}>{label}</label> {reading && <b>{reading}</b>}
      </span>
      <input
        {...rest}
        id={id}
        ref={input}
        type={type as "text"}
        spellcheck={false}
        onBlur={sync}
        onInput={(event) => event.currentTarget.validity.valid && onInput(event.currentTarget.value)}
      />
    </div>
  );
}

/** A text that counts only when it is sent, because half of it would mean something else, or nothing. */
export function Entry(props: {
  label: string;
  action: string;
  value: string;
  placeholder: string;
  /** The text goes back to the value whenever this changes. */
  sent?: number;
  onSubmit(value: string): void;
}): JSX.Element {
  const id = useId();
  const [text, setText] = useState(props.value);
  useLayoutEffect(() => setText(props.value), [props.value, props.sent]);
  const submit = (event: Event): void => {
    event.preventDefault();
    props.onSubmit(text);
  };
  return (
    <form class="entry" onSubmit={submit}>
      <div class="field">
        <label for={id}>{props.label}</label>
        <input
          id={id}
          type="text"
          spellcheck={false}
          autocapitalize="off"
          placeholder={props.placeholder}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </div>
      <button type="submit">{props.action}</button>
    </form>
  );
}

export function Check(props: { label: string; checked?: boolean; onChange(checked: boolean): void }): JSX.Element {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={props.checked ?? false}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      {props.label}
    </label>
  );
}

export function Menu({ label, children }: { label: string; children: ComponentChildren }): JSX.Element {
  const menu = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    const dismiss = (event: MouseEvent | KeyboardEvent): void => {
      const target = event.target as Element;
      const done = event instanceof KeyboardEvent ? event.key === "Escape" : true;
      if (!menu.current?.open || !done) return;
      const inside = menu.current.contains(target);
      if (event instanceof MouseEvent && inside && !target.closest("button")) return;
      menu.current.open = false;
      if (inside) menu.current.querySelector("summary")?.focus();
    };
    addEventListener("click", dismiss);
    addEventListener("keydown", dismiss);
    return () => {
      removeEventListener("click", dismiss);
      removeEventListener("keydown", dismiss);
    };
  }, []);
  return (
    <details class="menu" ref={menu}>
      <summary>{label}</summary>
      <div>{children}</div>
    </details>
  );
}
