import type { ComponentChildren, JSX } from "preact";
import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { toggle, update } from "../actions";
import type { Card, Frame, Gallery, Settings, Still } from "../protocol";
import { engine, state } from "../store";
import { GalleryTab, inBlocks, WhileNear } from "./gallery";
import { useLatest } from "./hooks";
import { inFull, Parts, Swatch } from "./name";
import { Check } from "./parts";
import { Batch, Caption } from "./sample";

/** The height of a card that has not been drawn yet. */
const CARD = 340;
/** A slider that has not moved for this many milliseconds has come to rest. */
const REST = 500;
/** How many more entries a list of texts gets at a time. */
const ENTRIES = 100;

/** The sliders move together, so that all prompts show one checkpoint. */
interface Position {
  steps: Record<string, number>;
  onStep(unit: string, step: number): void;
}

export function MediaTab({ gallery, settings }: { gallery: Gallery; settings: Settings }): JSX.Element {
  const [steps, setSteps] = useState(settings.sampleSteps ?? {});
  const onStep = (unit: string, step: number): void => setSteps({ ...steps, [unit]: step });
  // Storing the position draws the whole tab again, so it waits for the slider to rest.
  useEffect(() => {
    if (Object.keys(steps).length === 0) return;
    const timer = setTimeout(() => update({ sampleSteps: steps }), REST);
    return () => clearTimeout(timer);
  }, [steps]);
  const tools = (
    <Check
      label="Snap to checkpoints"
      checked={!settings.everyStep}
      onChange={(snap) => update({ everyStep: !snap })}
    />
  );
  return (
    <GalleryTab
      gallery={gallery}
      settings={settings}
      empty="This folder holds no images, sounds or texts: none in its event files, and none saved like samples/step_100.png."
      tools={tools}
    >
      {(cards) =>
        inBlocks(cards).map((block, i) => (
          <WhileNear key={i} height={CARD * block.length}>
            {() => (
              <div class="reels">
                {block.map((card) => (
                  <Reel key={`${card.tag} ${card.kind}`} card={card} steps={steps} onStep={onStep} />
                ))}
              </div>
            )}
          </WhileNear>
        ))
      }
    </GalleryTab>
  );
}

function Reel({ card, steps, onStep }: { card: Card } & Position): JSX.Element {
  const [frame, setFrame] = useState<Frame>();
  const [listed, setListed] = useState(0);
  const whenFree = useLatest();
  useLayoutEffect(
    () => whenFree(async () => setFrame((await engine.call("frame", { ...card, steps, listed })).value)),
    [steps, listed, state.screen?.revision],
  );
  const slider = frame && frame.stops.length > 1 && <Slider tag={card.tag} frame={frame} onStep={onStep} />;
  const items = frame?.stills.reduce((count, still) => count + still.samples.length, 0);
  return (
    <section class="card reel" data-tag={card.tag} style={{ "--items": items }}>
      <div class="buttons">
        <h2>{card.tag}</h2>
        {card.kind === "text" && (
          <button
            type="button"
            class="small"
            aria-label={`List all steps of ${card.tag}`}
            aria-pressed={listed > 0}
            onClick={() => setListed(listed ? 0 : ENTRIES)}
          >
            All steps
          </button>
        )}
      </div>
      {slider}
      <div class={listed ? "stills entries" : "stills"}>
        {frame?.stills.map((still, i) => (
          <StillView key={i} tag={card.tag} still={still} slider={slider} />
        ))}
        {!!frame?.unlisted && (
          <button type="button" onClick={() => setListed(listed + ENTRIES)}>
            Show more of the {frame.unlisted} earlier ones
          </button>
        )}
      </div>
    </section>
  );
}

function Slider({ tag, frame, onStep }: { tag: string; frame: Frame } & Pick<Position, "onStep">): JSX.Element {
  const { stops, at, reading, ticked, note } = frame;
  const [marks, input] = [useId(), useRef<HTMLInputElement>(null)];
  // Go's answers must not pull back a thumb that the user is moving.
  useLayoutEffect(() => {
    if (input.current && input.current !== document.activeElement) input.current.value = String(at);
  });
  return (
    <div class="slider">
      <input
        ref={input}
        type="range"
        min={0}
        max={stops.length - 1}
        list={marks}
        aria-label={`Step of ${tag}`}
        aria-valuetext={reading}
        onInput={(event) => onStep(frame.unit, stops[event.currentTarget.valueAsNumber] ?? 0)}
      />
      <datalist id={marks}>
        {ticked.map((stop) => (
          <option key={stop} value={stop} />
        ))}
      </datalist>
      <b>{reading}</b>
      {note && <small class="muted">{note}</small>}
    </div>
  );
}

function StillView({ tag, still, slider }: { tag: string; still: Still; slider: ComponentChildren }): JSX.Element {
  const picks = still.picks.map(({ id, path, name, detail, chosen }, i) => (
    <label key={i} class="check pick">
      <input type="checkbox" aria-label={`Include ${path}`} checked={chosen} onChange={() => toggle("pick", id)} />
      <span>
        {name} <small class="muted">{detail}</small>
      </span>
    </label>
  ));
  const controls = (
    <>
      {slider}
      {picks}
    </>
  );
  return (
    <figure class="still" style={{ "--items": still.samples.length }}>
      <figcaption class="named">
        <Swatch colour={still.colour} />
        <Parts name={still.run} />
        <Caption still={still} />
      </figcaption>
      <Batch still={still} label={`${tag} of ${inFull(still.run)} at ${still.step}`} controls={controls} />
      {picks}
    </figure>
  );
}
