import type { JSX } from "preact";
import { update } from "../actions";
import type { Ranking, Settings } from "../protocol";
import { Chips, MoreMeasures } from "./measures";
import { Check, Input, Select } from "./parts";

interface Props {
  ranking: Ranking;
  settings: Settings;
}

export function Question({ ranking, settings }: Props): JSX.Element {
  const better = (mode: string) => (ranking.modeGuessed && ranking.mode === mode ? "(a guess)" : "is better");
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
          ["min", `Lower ${better("min")}`],
          ["max", `Higher ${better("max")}`],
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
          class="medium"
          label="Runs"
          value={settings.runs?.[0] ?? ""}
          options={[["", "All"], ...ranking.runs]}
          onChange={(run) => update({ runs: run ? [run] : [] })}
        />
      )}
      {ranking.hasGroups && (
        <Check label="Rank groups together" checked={settings.together} onChange={(together) => update({ together })} />
      )}
      <MoreMeasures ranking={ranking} settings={settings} />
      <Chips ranking={ranking} settings={settings} />
    </div>
  );
}
