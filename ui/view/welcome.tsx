import type { JSX } from "preact";
import { changeSaved, openExample, openSaved } from "../actions";
import { state } from "../store";
import { Middle } from "./parts";
import { Picker } from "./picker";

export function Welcome(): JSX.Element {
  return (
    <div class="welcome">
      <h1>Drop a training folder, get a zip of its best checkpoints.</h1>
      <p>Podium reads your logs in this tab, ties them to the weights on disk, and ranks those. Nothing is uploaded.</p>
      <div class="drop-zone">
        <strong>Drop a folder or log files anywhere</strong>
        <div class="buttons">
          <Picker folder class="primary">
            Choose a folder
          </Picker>
          <Picker>Choose files</Picker>
          <button type="button" onClick={openExample}>
            Try an example
          </button>
        </div>
      </div>
      {state.recent.length > 0 && <Recents />}
      <Help />
      <footer>
        <a href="notices.txt">Licences</a>
      </footer>
    </div>
  );
}

function Help(): JSX.Element {
  return (
    <div class="help">
      <section>
        <h2>What can be dropped</h2>
        <ul>
          <li>A run or a whole sweep: its folder, zip or tar. Logs and weights may come apart, in either order.</li>
          <li>Logs of TensorBoard, W&amp;B, Hugging Face or MLflow; CSV, JSON, or what the script printed.</li>
          <li>Checkpoints alone, if they hold their scores.</li>
        </ul>
      </section>
      <section>
        <h2>Are the files on a server?</h2>
        <p>Leave them there. On that machine, run Podium's command-line tool:</p>
        <pre class="command">podium serve PATH</pre>
        <p>It prints an address for this same page, and the ssh line that gets you there.</p>
      </section>
    </div>
  );
}

/** A deleted line stays where it is, with Undo away from Delete, so that a double click does one thing. */
function Recents(): JSX.Element {
  const idsOf = (deleted: boolean): string[] =>
    state.recent.filter((line) => line.deleted === deleted).map(({ id }) => id);
  const [saved, gone] = [idsOf(false), idsOf(true)];
  return (
    <section class="card recents" aria-label="Recent workspaces">
      <div class="card-head">
        <h2>Saved in this browser</h2>
        <div class="buttons">
          {gone.length > 1 && (
            <button type="button" class="small" onClick={() => changeSaved("undelete", gone)}>
              Undo all
            </button>
          )}
          <button
            type="button"
            class="small"
            disabled={saved.length === 0}
            onClick={() => changeSaved("forget", saved)}
          >
            Delete all
          </button>
        </div>
      </div>
      <ul>
        {state.recent.map(({ id, name, about, size, when, deleted }) => (
          <li key={id} class={deleted ? "deleted" : ""}>
            <div>
              <button
                type="button"
                class="link"
                aria-label={deleted ? `Undo deleting ${name}` : name}
                onClick={() => (deleted ? changeSaved("undelete", [id]) : openSaved(id))}
              >
                <Middle text={deleted ? `Undo deleting ${name}` : name} />
              </button>
              <small>{[about, when, size].filter(Boolean).join(" · ")}</small>
            </div>
            <button
              type="button"
              class="small"
              aria-label={`Delete ${name}`}
              disabled={deleted}
              onClick={() => changeSaved("forget", [id])}
            >
              Delete
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
