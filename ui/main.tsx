import { render } from "preact";
import "./styles/index.css";
import { add, applyTheme, start } from "./actions";
import { fromDrop } from "./sources";
import { set, state } from "./store";
import { App } from "./view/app";

addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  if (!state.dragging) set({ dragging: true });
});
addEventListener("dragleave", (event) => event.relatedTarget || set({ dragging: false }));
addEventListener("drop", (event) => {
  set({ dragging: false });
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  void add(fromDrop(event.dataTransfer));
});
addEventListener("hashchange", start);

applyTheme();
render(<App />, document.getElementById("app") ?? document.body);
// Working offline is a bonus: the page is whole without it.
void start().then(() => navigator.serviceWorker?.register("offline.js").catch(() => {}));
