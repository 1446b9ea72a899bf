import type { JSX } from "preact";
import { canPickHandles, download, saveToFolder, update } from "../actions";
import type { Ranking, Settings } from "../protocol";
import { Check, Input, Menu, Select } from "./parts";

interface Props {
  ranking: Ranking;
  settings: Settings;
}

export function Question({ ranking, settings }: Props): JSX.Element {
  const guess = ranking.modeGuessed ? " (a guess)" : "";
  return (
    <div class="fields">
      <Select
        class="wide"
        label="Metric"
        value={ranking.metric}
        options={ranking.metrics}
        onChange={(metric) => update({ metric })}
      />
      <Select
        label="Direction"
        value={ranking.mode}
        options={[
          ["min", `Lower is better${ranking.mode === "min" ? guess : ""}`],
          ["max", `Higher is better${ranking.mode === "max" ? guess : ""}`],
        ]}
        onChange={(mode) => update({ mode })}
      />
      <Select
        label="Scoring rule"
        value={ranking.score}
        options={[
          ["exact", "Exact step"],
          ["mean", "Mean since last save"],
          ["smoothed", "Smoothed"],
          ["nearest", "Nearest before"],
        ]}
        onChange={(score) => update({ score })}
      />
      <Input
        class="narrow"
        label="Keep"
        type="number"
        min={0}
        value={settings.top}
        onInput={(top) => top && update({ top: Number(top) })}
      />
      {ranking.runs.length > 1 && (
        <Select
          label="Runs"
          value={settings.runs?.[0] ?? ""}
          options={[["", "All"], ...ranking.runs]}
          onChange={(run) => update({ runs: run ? [run] : [] })}
        />
      )}
      {ranking.hasGroups && (
        <Check label="Rank groups together" checked={settings.together} onChange={(together) => update({ together })} />
      )}
    </div>
  );
}

export function HandOver({ ranking, settings }: Props): JSX.Element {
  return (
    <div class="buttons">
      <Check label="Weights only" checked={settings.weightsOnly} onChange={(weightsOnly) => update({ weightsOnly })} />
      {ranking.canPack ? (
        <Menu label="More">
          <button type="button" onClick={() => download("manifest", null)}>
            Download manifest
          </button>
          {canPickHandles && (
            <button type="button" onClick={saveToFolder}>
              Save to folder
            </button>
          )}
          <button type="button" disabled={ranking.cannotAverage !== ""} onClick={() => download("average", null)}>
            Download average
          </button>
          {ranking.cannotAverage && <small>{ranking.cannotAverage}</small>}
        </Menu>
      ) : (
        <button type="button" disabled={ranking.ranked.total === 0} onClick={() => download("manifest", null)}>
          Download manifest
        </button>
      )}
      <button type="button" class="primary" disabled={!ranking.canPack} onClick={() => download("zip", null)}>
        Download zip
      </button>
    </div>
  );
}
