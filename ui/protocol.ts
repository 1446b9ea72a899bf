// What the view and Go say to each other: the generated types, and the view's own names for parts of them.

import type { Key, ChartQuery as Query, Scale, Settings, Window } from "./messages";

export type * from "./messages";

/** A change of settings. Go checks the words that a control gives, and null empties a list or a map. */
export type Patch = { [K in keyof Settings]?: (Settings[K] extends string | undefined ? string : Settings[K]) | null };

export type Rows<T> = Window<T>;
export type Range = Scale["range"];
export type Look = Omit<Key, "name">;
export type Tab = NonNullable<Settings["tab"]>;

/** Which chart it is. */
export type Subject = Pick<Query, "tag"> & Partial<Pick<Query, "figure" | "marked" | "reel">>;
export type ChartQuery = Subject & Pick<Query, "width" | "height" | "whole"> & { zoom?: Range };
