import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { download, toggle, update } from "../actions";
import type { Curves, Settings } from "../protocol";
import { ChartView, Smoothing } from "./chart";
import { Input, Menu, Middle, Select, Swatch, useNear } from "./parts";
import { Scales } from "./scales";
import { ScrollTable } from "./table";

/** How many cards are made, and unmade, together. It divides by every likely number of columns. */
const BLOCK = 12;

interface CardActions {
  pins: string[];
  onEnlarge(tag: string): void;
}

export function CurvesTab({ curves, settings }: { curves: Curves; settings: Settings }): JSX.Element {
  const [enlarged, setEnlarged] = useState<string>();
  const actions = { pins: settings.pins ?? [], onEnlarge: setEnlarged };
  return (
    <div class="curves">
      <Sidebar curves={curves} settings={settings} />
      <div class="gallery">
        <div class="fields">
          <Input
            class="wide"
            label="Filter tags"
            type="search"
            placeholder="Text or a regular expression"
            value={settings.tagFilter ?? ""}
            onInput={(tagFilter) => update({ tagFilter })}
          />
          <Menu label="Export">
            {[false, true].flatMap((filtered) =>
              [false, true].map((json) => (
                <button
                  key={`${filtered} ${json}`}
                  type="button"
                  onClick={() => download("export", { json, filtered })}
                >
                  {`${filtered ? "Filtered runs and tags" : "Everything"} as ${json ? "JSON" : "CSV"}`}
                </button>
              )),
            )}
          </Menu>
        </div>
        {curves.sections.length === 0 && <p class="empty">No curves to show. Clear the filters, or tick a run.</p>}
        {curves.sections.map(({ title, tags }, place) => (
          <details key={`${title} ${place === 0}`} class="section" open>
            <summary>
              {title} <span class="muted">{tags.length}</span>
            </summary>
            {Array.from({ length: Math.ceil(tags.length / BLOCK) }, (_, i) => (
              <Block key={i} tags={tags.slice(i * BLOCK, (i + 1) * BLOCK)} {...actions} />
            ))}
          </details>
        ))}
      </div>
      {enlarged !== undefined && <Enlarged tag={enlarged} onClose={() => setEnlarged(undefined)} />}
    </div>
  );
}

function Sidebar({ curves, settings }: { curves: Curves; settings: Settings }): JSX.Element {
  return (
    <aside class="card sidebar" aria-label="Runs and chart settings">
      <Smoothing value={settings.smoothing} onInput={(smoothing) => update({ smoothing, weights: null })} />
      <Scales settings={settings} />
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
          placeholder="(lr[0-9.]+), or empty for seeds"
          value={settings.groupPattern ?? ""}
          onInput={(groupPattern) => update({ groupPattern })}
        />
      )}
      {curves.grouping && <small class="muted">{curves.grouping}</small>}
      <Input
        label="Filter runs"
        type="search"
        value={settings.runFilter ?? ""}
        onInput={(runFilter) => update({ runFilter })}
      />
      <ScrollTable
        label="Runs to show"
        table="boxes"
        class="boxes"
        rows={curves.runs}
        rowHeight={28}
        row={({ name, label, colour, shown }, index) => (
          <tr key={name} aria-rowindex={index}>
            <td>
              <label class="check">
                <input type="checkbox" aria-label={label} checked={shown} onChange={() => toggle("run", name)} />
                <Swatch colour={colour} />
                <Middle text={label} />
              </label>
            </td>
          </tr>
        )}
      />
      <button type="button" class="small" onClick={() => toggle("runs")}>
        {settings.hidden?.length ? "Show all" : "Hide all"}
      </button>
    </aside>
  );
}

function Block({ tags, ...actions }: { tags: string[] } & CardActions): JSX.Element {
  const [element, near] = useNear<HTMLDivElement>(900);
  return (
    <div ref={element} class="cards" style={{ "--count": tags.length }}>
      {near && tags.map((tag) => <Card key={tag} tag={tag} {...actions} />)}
    </div>
  );
}

function Card({ tag, pins, onEnlarge }: { tag: string } & CardActions): JSX.Element {
  const [element, near] = useNear<HTMLDivElement>();
  return (
    <div ref={element} class="card" data-tag={tag}>
      {near && (
        <ChartView tag={tag}>
          <button
            type="button"
            class="small"
            aria-label={`Pin ${tag}`}
            aria-pressed={pins.includes(tag)}
            onClick={() => toggle("pin", tag)}
          >
            Pin
          </button>
          <button type="button" class="small" aria-label={`Enlarge ${tag}`} onClick={() => onEnlarge(tag)}>
            Enlarge
          </button>
        </ChartView>
      )}
    </div>
  );
}

function Enlarged({ tag, onClose }: { tag: string; onClose(): void }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class="card" aria-label={tag} onClose={onClose}>
      <ChartView tag={tag}>
        <button type="button" class="small" onClick={() => update({ metric: tag, tab: "" })}>
          Rank by this
        </button>
        <button type="button" class="small" onClick={() => dialog.current?.close()}>
          Close chart
        </button>
      </ChartView>
    </dialog>
  );
}
