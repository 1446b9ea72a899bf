// What the tabs of cards share: the list of runs, the filter of tags, and sections that make only the cards in view.

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { toggle, update } from "../actions";
import type { Card, Gallery, Settings } from "../protocol";
import { useMedia, useNear } from "./hooks";
import { inFull, Parts, Swatch } from "./name";
import { Input } from "./parts";
import { pixels } from "./plot";
import { ScrollTable } from "./table";

export function GalleryTab(props: {
  gallery: Gallery;
  settings: Settings;
  /** What to say when there is no card. */
  empty: string;
  /** For the sidebar, and for the row of the filter. */
  options?: ComponentChildren;
  tools?: ComponentChildren;
  /** A section after those of the cards. */
  last?: ComponentChildren;
  children(cards: Card[]): ComponentChildren;
}): JSX.Element {
  const { gallery, settings } = props;
  const hidesRuns = settings.runFilter || settings.hidden?.length || gallery.runs.note;
  const unshown = gallery.unshown && <p class="muted unshown">{gallery.unshown}</p>;
  const empty = gallery.sections.length === 0 && !props.last;
  if (empty && !settings.tagFilter && !hidesRuns) {
    return (
      <div class="empty">
        <p>{props.empty}</p>
        {unshown}
      </div>
    );
  }
  return (
    <div class="with-panel">
      {(props.options || hidesRuns || gallery.runs.boxes.total > 1) && (
        <Panel>
          {props.options}
          <RunBoxes runs={gallery.runs} settings={settings} />
        </Panel>
      )}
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
          {props.tools}
        </div>
        {unshown}
        {empty && <p class="empty">Nothing passes the filters. Clear them, or tick a run.</p>}
        {gallery.sections.map(({ title, cards }, i) => (
          <Section key={`${title} ${i === 0}`} title={title} count={cards.length}>
            {props.children(cards)}
          </Section>
        ))}
        {props.last}
      </div>
    </div>
  );
}

export function Section(props: { title: string; count: number; children: ComponentChildren }): JSX.Element {
  return (
    <details class="section" open>
      <summary>
        {props.title} <span class="muted">{props.count}</span>
      </summary>
      {props.children}
    </details>
  );
}

/** Stands beside the cards. Where there is no room for that it stands above them, and starts folded. */
function Panel({ children }: { children: ComponentChildren }): JSX.Element {
  const roomBeside = useMedia("(width >= 760px)");
  const [open, setOpen] = useState(roomBeside);
  useLayoutEffect(() => setOpen(roomBeside), [roomBeside]);
  return (
    <details class="card panel" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Runs and settings</summary>
      <aside class="sidebar" aria-label="Runs and settings">
        {children}
      </aside>
    </details>
  );
}

function RunBoxes({ runs, settings }: { runs: Gallery["runs"]; settings: Settings }): JSX.Element {
  return (
    <>
      <Input
        label="Filter runs"
        type="search"
        value={settings.runFilter ?? ""}
        onInput={(runFilter) => update({ runFilter })}
      />
      {runs.note && <small class="muted">{runs.note}</small>}
      <ScrollTable
        label="Runs to show"
        table="boxes"
        class="boxes"
        rows={runs.boxes}
        rowHeight={28}
        row={({ id, name, colour, shown }, index) => (
          <tr key={id} aria-rowindex={index}>
            <td>
              <label class="check">
                <input type="checkbox" aria-label={inFull(name)} checked={shown} onChange={() => toggle("run", id)} />
                <Swatch colour={colour} />
                <Parts name={name} />
              </label>
              <button
                type="button"
                class="small only"
                aria-label={`Show only ${inFull(name)}`}
                onClick={() => toggle("only", id)}
              >
                Only
              </button>
            </td>
          </tr>
        )}
      />
      <button type="button" class="small" onClick={() => toggle("runs")}>
        {settings.hidden?.length ? "Show all" : "Hide all"}
      </button>
    </>
  );
}

/** How many cards are made, and unmade, together. It divides by every number of columns. */
const BLOCK = 12;

export const inBlocks = <T,>(items: T[]): T[][] =>
  Array.from({ length: Math.ceil(items.length / BLOCK) }, (_, i) => items.slice(i * BLOCK, (i + 1) * BLOCK));

type Draw = (card: Card) => ComponentChildren;

export function ChartGrid({ cards, children }: { cards: Card[]; children: Draw }): JSX.Element {
  // Where a tag has a card for each of two runs, or four, a third column would part them.
  const inPairs = cards.filter(({ tag }) => tag === cards[0]?.tag).length % 2 === 0;
  return (
    <div class={inPairs ? "in-pairs" : undefined}>
      {inBlocks(cards).map((block, i) => (
        <Block key={i} cards={block} draw={children} />
      ))}
    </div>
  );
}

function Block({ cards, draw }: { cards: Card[]; draw: Draw }): JSX.Element {
  const [element, near] = useNear<HTMLDivElement>(900);
  return (
    <div ref={element} class="cards" style={{ "--count": cards.length }}>
      {near && cards.map((card) => <Slot key={`${card.tag} ${card.reel}`} card={card} draw={draw} />)}
    </div>
  );
}

function Slot({ card, draw }: { card: Card; draw: Draw }): JSX.Element {
  const [element, near] = useNear<HTMLDivElement>();
  return (
    <div ref={element} class="card" data-tag={card.tag}>
      {near && draw(card)}
    </div>
  );
}

/** Makes its children only while they are near the view, and otherwise keeps the height that they had. */
export function WhileNear(props: { height: number; children(): ComponentChildren }): JSX.Element {
  const [element, near] = useNear<HTMLDivElement>(600);
  const [made, setMade] = useState(false);
  if (near && !made) setMade(true);
  const height = made ? element.current?.offsetHeight : props.height;
  return (
    <div ref={element} style={near ? undefined : pixels({ height })}>
      {near && props.children()}
    </div>
  );
}
