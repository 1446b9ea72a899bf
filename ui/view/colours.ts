import type { Look, Style } from "../protocol";

/** Gives the value of a name in the style sheet. */
export type Theme = (name: string) => string;

/** For a canvas, which knows no variables. */
export function readTheme(): Theme {
  const style = getComputedStyle(document.documentElement);
  const known: Record<string, string> = {};
  return (name) => (known[name] ??= style.getPropertyValue(`--${name}`));
}

/** For an element, which then follows a change of theme by itself. */
export const liveTheme: Theme = (name) => `var(--${name})`;

const NAMED_COLOURS = 16;
/** Turning the hue by this angle never comes back to one, and keeps neighbours far apart. */
const GOLDEN_ANGLE = 137.508;

export function runColour(run: number, theme: Theme): string {
  if (run < NAMED_COLOURS) return theme(`run-${run}`);
  return `oklch(${theme("run-lightness")} 0.14 ${(run * GOLDEN_ANGLE) % 360})`;
}

const OWN_COLOURS: Partial<Record<Style, string>> = {
  golden: "good",
  abandoned: "muted",
  unsaved: "caution",
  nan: "caution",
  failing: "bad",
};

export function colourOf({ style, colour, heat }: Look, theme: Theme): string {
  if (heat) return `color-mix(in oklch, ${theme("accent")} ${Math.round(100 * heat)}%, ${theme("run-1")})`;
  const own = OWN_COLOURS[style];
  return own || colour < 0 ? theme(own ?? "muted") : runColour(colour, theme);
}
