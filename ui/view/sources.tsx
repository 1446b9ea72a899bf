import type { JSX } from "preact";
import { canPickHandles, chooseLive, reconnect, remove } from "../actions";
import type { Screen, SourceRow } from "../protocol";
import { state } from "../store";
import { Menu, Middle } from "./parts";
import { Picker } from "./picker";

export function Sources({ screen }: { screen: Screen }): JSX.Element {
  return (
    <Menu label="Sources">
      <ul class="sources" aria-label="Sources">
        {screen.sources.map(({ id, name, detail }) => (
          <li key={id}>
            <div>
              <Middle text={name} />
              <small>{detail}</small>
            </div>
            <button type="button" aria-label={`Remove ${name}`} onClick={() => remove(id)}>
              Remove
            </button>
          </li>
        ))}
      </ul>
      <small>{screen.saved ? "Saved in this browser, without the weights." : "Not saved yet."}</small>
    </Menu>
  );
}

function namesOf(sources: SourceRow[]): string {
  const shown = sources.slice(0, 3).map(({ name }) => name);
  return shown.join(", ") + (sources.length > shown.length ? ` and ${sources.length - shown.length} more` : "");
}

/** Says which sources the page cannot read, or cannot follow, and offers to connect them. */
export function Connection({ screen }: { screen: Screen }): JSX.Element {
  const apart = screen.sources.filter(({ connected }) => !connected);
  const frozen = screen.sources.filter(({ connected, frozen }) => connected && frozen && screen.following);
  return (
    <>
      {apart.length > 0 && (
        <div class="banner">
          <span>
            This workspace was saved with its curves only. Connect {namesOf(apart)} to pack weights, and to see samples
            and histograms.
          </span>
          {state.handles.length > 0 ? (
            <button type="button" onClick={reconnect}>
              Reconnect folder
            </button>
          ) : (
            <div class="buttons">
              <Picker folder reconnect>
                Choose the folder again
              </Picker>
              <Picker reconnect>Choose files</Picker>
            </div>
          )}
        </div>
      )}
      {frozen.length > 0 && (
        <div class="banner caution">
          <span>
            Not followed: {namesOf(frozen)}. The browser shows no change in what was added by a button, so drop it on
            the page.
          </span>
          {canPickHandles && (
            <button type="button" onClick={chooseLive}>
              Choose it for following
            </button>
          )}
        </div>
      )}
    </>
  );
}
