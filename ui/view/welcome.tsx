import type { JSX } from "preact";
import { forget, openExample, openSaved } from "../actions";
import { state } from "../store";
import { Middle, Picker } from "./parts";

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
        <span>TensorBoard events · W&amp;B · Hugging Face · CSV and JSON Lines · MLflow</span>
      </div>
      {state.recent.length > 0 && <Recents />}
      <footer>
        <a href="notices.txt">Licences</a>
      </footer>
    </div>
  );
}

function Recents(): JSX.Element {
  return (
    <section class="card recents" aria-label="Recent workspaces">
      <div class="card-head">
        <h2>Saved in this browser</h2>
        <button type="button" class="small" onClick={() => forget("")}>
          Delete all
        </button>
      </div>
      <ul>
        {state.recent.map(({ id, name, size, when }) => (
          <li key={id}>
            <button type="button" class="link" onClick={() => openSaved(id)}>
              <Middle text={name} />
            </button>
            <span class="when">{when}</span>
            <span class="number">{size}</span>
            <button type="button" class="small" aria-label={`Delete ${name}`} onClick={() => forget(id)}>
              Delete
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
