// The tab's address, whose fragment holds the settings and a server's token, and its entry in the history.

import type { Arrival, Screen } from "./protocol";

const fields = (): Record<string, string> => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const token = fields().token ?? "";
export const hasNewToken = (): boolean => SERVED && (fields().token ?? token) !== token;

export const arrival = (): Arrival => ({ fragment: fields(), memo: history.state });

let timer = 0;

/** Makes a reload bring a screen back. */
export function remember({ fragment, memo }: Screen, atOnce: boolean): void {
  const write = (): void => {
    const text = new URLSearchParams(SERVED ? { token, ...fragment } : fragment).toString();
    history.replaceState(memo, "", text ? `#${text}` : location.pathname);
  };
  // Safari allows only so many changes of address a second, and a slider makes more.
  clearTimeout(timer);
  if (atOnce || JSON.stringify(memo) !== JSON.stringify(history.state)) write();
  else timer = window.setTimeout(write, 150);
}

/** Starts a download of the browser's own. */
export function fetchAsFile(href: string, name = ""): void {
  Object.assign(document.createElement("a"), { href, download: name }).click();
}
