import type { JSX } from "preact";
import { cancel, canPickHandles, close, follow, toggle, update } from "../actions";
import type { Progress, Screen } from "../protocol";
import { type Message, set, state, useRoot } from "../store";
import { Menu, Middle } from "./parts";
import { Picker } from "./picker";
import { RankingTab } from "./ranking";
import { Connection, Sources } from "./sources";
import { OtherTab, TABS } from "./tabs";
import { GoldenVerdict } from "./verdict";
import { Welcome } from "./welcome";

export function App(): JSX.Element {
  const { screen, crash, outage, unanswered, progress, message, dragging } = useRoot();
  const loaded = screen?.sources.length && !crash ? screen : undefined;
  return (
    <>
      <Header screen={loaded} />
      <main>
        {screen?.notice && <p class="banner">{screen.notice}</p>}
        {crash ? <Crash cause={crash} /> : loaded ? <Workspace screen={loaded} /> : !SERVED && <Welcome />}
      </main>
      <div class="toasts">
        {outage && (
          <div class="toast failed" role="alert">
            <span>
              {outage} {unanswered > 0 && <b>Changes that wait for it: {unanswered}.</b>}
            </span>
          </div>
        )}
        {progress && !outage && <Working progress={progress} />}
        <div role="status">
          {loaded?.cleared && (
            <Toast
              text={loaded.cleared}
              remedy={{ label: "Bring back", act: () => toggle("restore") }}
              onDismiss={() => toggle("cleared")}
            />
          )}
          {message && !message.failed && <Toast {...message} />}
        </div>
        {message?.failed && (
          <div role="alert">
            <Toast {...message} />
          </div>
        )}
      </div>
      {dragging && <div class="drop-veil">{SERVED ? "Drop a manifest or a golden file" : "Drop to add"}</div>}
    </>
  );
}

function Header({ screen }: { screen?: Screen }): JSX.Element {
  return (
    <header data-saved={screen?.saved}>
      <div class="bar">
        <span class="brand">Podium</span>
        <div class="workspace">
          {screen && (
            <>
              <h1>
                <Middle text={screen.name} />
              </h1>
              <span>{screen.summary}</span>
            </>
          )}
        </div>
        <div class="buttons">
          {screen && (SERVED ? <Follow screen={screen} /> : <WorkspaceButtons screen={screen} />)}
          <button type="button" onClick={() => update({ theme: state.dark ? "light" : "dark" })}>
            {state.dark ? "Light" : "Dark"}
          </button>
        </div>
      </div>
      {screen && (
        <nav aria-label="Views">
          {TABS.map(([tab, name]) => (
            <button
              key={tab}
              type="button"
              aria-current={(screen.settings.tab ?? "") === tab}
              onClick={() => update({ tab })}
            >
              {name}
            </button>
          ))}
        </nav>
      )}
    </header>
  );
}

function WorkspaceButtons({ screen }: { screen: Screen }): JSX.Element {
  return (
    <>
      <Menu label="Add">
        <Picker folder>Add a folder</Picker>
        <Picker>Add files</Picker>
      </Menu>
      <Sources screen={screen} />
      <Follow screen={screen} />
      <button type="button" onClick={close}>
        Close
      </button>
    </>
  );
}

function Follow({ screen }: { screen: Screen }): JSX.Element {
  const possible =
    !screen.example && screen.sources.some(({ connected, frozen }) => connected && (!frozen || canPickHandles));
  return (
    <button
      type="button"
      aria-pressed={screen.following}
      disabled={!possible}
      title={
        possible
          ? "Pick up new points and checkpoints as they are written"
          : "Following needs a dropped folder, and a browser such as Chromium"
      }
      onClick={() => follow(!screen.following)}
    >
      Follow
    </button>
  );
}

function Workspace({ screen }: { screen: Screen }): JSX.Element {
  const { settings } = screen;
  return (
    <>
      <Connection screen={screen} />
      {screen.verdict && <GoldenVerdict verdict={screen.verdict} />}
      {screen.ranking && <RankingTab ranking={screen.ranking} settings={settings} />}
      <OtherTab screen={screen} />
    </>
  );
}

function Working({ progress }: { progress: Progress }): JSX.Element {
  const { job, done, total } = progress;
  return (
    <div class="toast working">
      <span id="job">{job}…</span>
      {/* It stands still while the total is unknown: an animation would take time from the work. */}
      <progress aria-labelledby="job" value={total > 0 ? done / total : 0} />
      {/* A server reads its folders for all tabs. */}
      {(!SERVED || state.screen) && (
        <button type="button" onClick={cancel}>
          Cancel
        </button>
      )}
    </div>
  );
}

const dismiss = (): void => set({ message: undefined });

function Toast({ text, failed, remedy, onDismiss = dismiss }: Message & { onDismiss?(): void }): JSX.Element {
  return (
    <div class={failed ? "toast failed" : "toast"}>
      <span>{text}</span>
      {remedy && (
        <button type="button" class="primary" onClick={remedy.act}>
          {remedy.label}
        </button>
      )}
      <button type="button" onClick={onDismiss}>
        Dismiss
      </button>
    </div>
  );
}

function Crash({ cause }: { cause: string }): JSX.Element {
  return (
    <section class="card crash" role="alert">
      <h1>Podium's engine has stopped</h1>
      <p>
        Your files are untouched. If the logs are very large, the browser may have run out of memory: drop fewer runs,
        or use the podium command-line tool.
      </p>
      <pre>{cause}</pre>
      <button type="button" class="primary" onClick={() => location.assign(location.pathname)}>
        Start again
      </button>
    </section>
  );
}
