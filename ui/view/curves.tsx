import type { JSX } from "preact";
import { download, toggle, update } from "../actions";
import type { Curves, Settings } from "../protocol";
import { ChartCard, Smoothing } from "./chart";
import { ChartGrid, GalleryTab, Section } from "./gallery";
import { Parts, Swatch } from "./name";
import { Check, Input, Menu, Select } from "./parts";
import { Scales } from "./scales";
import { ScrollTable } from "./table";

interface Props {
  curves: Curves;
  settings: Settings;
}

export function CurvesTab({ curves, settings }: Props): JSX.Element {
  return (
    <GalleryTab
      gallery={curves}
      settings={settings}
      empty="These logs hold no curves."
      options={<Options curves={curves} settings={settings} />}
      tools={<ExportMenu />}
      last={curves.once.total > 0 && <Facts facts={curves.once} />}
    >
      {(cards) => (
        <ChartGrid cards={cards}>{({ tag }) => <Curve tag={tag} pinned={!!settings.pins?.includes(tag)} />}</ChartGrid>
      )}
    </GalleryTab>
  );
}

function Curve({ tag, pinned }: { tag: string; pinned: boolean }): JSX.Element {
  const rank = (
    <button type="button" class="small" onClick={() => update({ metric: tag, tab: "" })}>
      Rank by this
    </button>
  );
  return (
    <ChartCard tag={tag} enlarged={rank}>
      <button
        type="button"
        class="small"
        aria-label={`Pin ${tag}`}
        aria-pressed={pinned}
        onClick={() => toggle("pin", tag)}
      >
        Pin
      </button>
    </ChartCard>
  );
}

function Facts({ facts }: { facts: Curves["once"] }): JSX.Element {
  const head = (
    <>
      <th>Tag</th>
      <th class="number">Value</th>
      <th class="number">Step</th>
      <th>Run</th>
    </>
  );
  return (
    <Section title="Logged once" count={facts.total}>
      <div class="card flush">
        <ScrollTable
          label="Values logged once"
          table="once"
          class="grid headed"
          rows={facts}
          rowHeight={38}
          head={head}
          row={({ tag, run, colour, value, step }, index) => (
            <tr key={index} aria-rowindex={index}>
              <th scope="row">
                <span class="row-name" title={tag}>
                  {tag}
                </span>
              </th>
              <td class="number">{value}</td>
              <td class="number">{step}</td>
              <td>
                <span class="named">
                  <Swatch colour={colour} />
                  <Parts name={run} />
                </span>
              </td>
            </tr>
          )}
        />
      </div>
    </Section>
  );
}

function ExportMenu(): JSX.Element {
  return (
    <Menu label="Export">
      {[false, true].flatMap((filtered) =>
        [false, true].map((json) => (
          <button key={`${filtered} ${json}`} type="button" onClick={() => download("export", { json, filtered })}>
            {`${filtered ? "Filtered runs and tags" : "Everything"} as ${json ? "JSON" : "CSV"}`}
          </button>
        )),
      )}
    </Menu>
  );
}

function Options({ curves, settings }: Props): JSX.Element {
  return (
    <>
      <Smoothing
        value={curves.smoothing}
        scope={curves.smoothed}
        onInput={(smoothing) => update({ smoothing, weights: null, smoothAll: settings.smoothAll || !curves.anyDense })}
      />
      <Check
        label="Smooth sparse curves too"
        checked={settings.smoothAll}
        onChange={(smoothAll) => update({ smoothAll })}
      />
      <Scales settings={settings} />
      <Check
        label="Overlay training curve"
        checked={!settings.noOverlay}
        onChange={(on) => update({ noOverlay: !on })}
      />
      <Select
        label="Mean and spread"
        value={settings.group ?? ""}
        options={[
          ["", "Off"],
          ["hyperparameters", "Equal hyperparameters"],
          ["pattern", "Pattern in the name"],
        ]}
        onChange={(group) => update({ group })}
      />
      {settings.group === "pattern" && (
        <Input
          label="Group pattern"
          placeholder="(lr[0-9.]+) or empty"
          value={settings.groupPattern ?? ""}
          onInput={(groupPattern) => update({ groupPattern })}
        />
      )}
      {curves.grouping && <small class="muted">{curves.grouping}</small>}
    </>
  );
}
