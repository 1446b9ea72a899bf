import type { JSX } from "preact";
import { canPickHandles, download, saveToFolder, update } from "../actions";
import type { Models, Ranking, Settings } from "../protocol";
import { Check, Input, Menu, Select } from "./parts";

export function HandOver({ ranking, settings }: { ranking: Ranking; settings: Settings }): JSX.Element {
  const manifest = (
    <button
      type="button"
      disabled={!ranking.canPack && ranking.ranked.total === 0}
      onClick={() => download("manifest", null)}
    >
      Download manifest
    </button>
  );
  return (
    <div class="buttons">
      <Check label="Weights only" checked={settings.weightsOnly} onChange={(weightsOnly) => update({ weightsOnly })} />
      {ranking.canPack ? (
        <Menu label="More">
          {manifest}
          {canPickHandles && (
            <button type="button" onClick={saveToFolder}>
              Save to folder
            </button>
          )}
          <ModelFiles models={ranking.models} settings={settings} />
        </Menu>
      ) : (
        manifest
      )}
      <button type="button" class="primary" disabled={!ranking.canPack} onClick={() => download("zip", null)}>
        Download zip
      </button>
    </div>
  );
}

function ModelFiles({ models, settings }: { models: Models; settings: Settings }): JSX.Element {
  const { average, convert, extension } = models;
  return (
    <>
      <hr />
      <button type="button" disabled={!average.possible} onClick={() => download("average", null)}>
        Download average
      </button>
      <small>{average.text}</small>
      {convert.possible && (
        <>
          <div class="fields">
            <Select
              label="Average"
              value={settings.stretch ?? ""}
              options={[
                ["", "The ticked"],
                ["last", "The last"],
                ["upToBest", "Those up to the best"],
              ]}
              onChange={(stretch) => update({ stretch })}
            />
            {settings.stretch && (
              <Input
                class="narrow"
                label="How many"
                type="number"
                min={2}
                value={models.count}
                onInput={(count) => count && update({ stretchCount: Number(count) })}
              />
            )}
            {extension && (
              <Select
                label="Format"
                value={settings.safetensors ? ".safetensors" : extension}
                options={[extension, ".safetensors"]}
                onChange={(format) => update({ safetensors: format !== extension })}
              />
            )}
          </div>
          <hr />
          <button type="button" onClick={() => download("convert", null)}>
            Download model as .safetensors
          </button>
          <small>{convert.text}</small>
          <hr />
          <div class="fields">
            <Input
              class="wide"
              label="Model key, for both"
              placeholder="Automatic; or as in ema"
              value={settings.modelKey ?? ""}
              onInput={(modelKey) => update({ modelKey })}
            />
          </div>
        </>
      )}
    </>
  );
}
