import { render } from "preact";
import "./styles/index.css";
import { add, addDocuments, applyTheme, start } from "./actions";
import { hasNewToken } from "./address";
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
  void (SERVED ? addDocuments([...event.dataTransfer.files]) : add(fromDrop(event.dataTransfer)));
});
// Another token is that of another server, to which nothing on this page belongs.
addEventListener("hashchange", () => (hasNewToken() ? location.reload() : start()));

applyTheme();
render(<App />, document.getElementById("app") ?? document.body);
const started = start();
// Working offline is a bonus: the page is whole without it.
if (!SERVED) void started.then(() => navigator.serviceWorker?.register("offline.js").catch(() => {}));
