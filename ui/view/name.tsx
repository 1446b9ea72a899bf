import type { JSX } from "preact";
import type { Name } from "../protocol";
import { liveTheme, runColour } from "./colours";

export const inFull = (name: Name): string => name.map(({ text }) => text).join("");

/** A name that keeps what tells it from its neighbours, where it does not fit. */
export function Parts({ name }: { name: Name }): JSX.Element {
  return (
    <span class="parts" title={inFull(name)}>
      {name.map(({ text, worth }) => (
        <span class={["shared", "own", "vital"][worth]}>{text}</span>
      ))}
    </span>
  );
}

/** A run's colour, to go before its name. */
export function Swatch({ colour }: { colour: number }): JSX.Element | null {
  return colour < 0 ? null : <span class="swatch" style={{ color: runColour(colour, liveTheme) }} />;
}
