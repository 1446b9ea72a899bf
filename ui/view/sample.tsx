import type { ComponentChildren, JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { FileSample, Still } from "../protocol";
import { engine, state } from "../store";
import { useLatest, useNear } from "./hooks";
import { Modal } from "./modal";
import { Check } from "./parts";
import { pixels } from "./plot";

/** A card shows this many bytes of a text, and the full-size view all of it. */
const EXCERPT = 20_000;

interface Props {
  label: string;
  /** Goes with the full-size view. */
  controls?: ComponentChildren;
}

/** Every item of a batch. */
export function Batch({ still, ...props }: { still: Still } & Props): JSX.Element {
  return (
    <div class="batch" style={{ "--items": still.samples.length }}>
      {still.samples.map((sample, i) => (
        <Record key={i} sample={sample} {...props} />
      ))}
    </div>
  );
}

/** Holds its items only while it is in view, and the earlier ones until the next have been read. */
function Record({ sample, ...props }: { sample: FileSample } & Props): JSX.Element {
  const [element, near] = useNear<HTMLDivElement>();
  const [items, setItems] = useState<Blob[] | Error>([]);
  /** The size that it keeps while its items are let go, so that nothing around it moves. */
  const held = useRef({});
  const whenFree = useLatest();
  useLayoutEffect(() => {
    const box = element.current;
    if (box?.firstChild) held.current = pixels({ width: box.offsetWidth, height: box.offsetHeight });
    whenFree(async () =>
      setItems(near ? await engine.call("sample", sample).then(({ object }) => object, Object) : []),
    );
  }, [near, sample.path, sample.offset, sample.tag, state.screen?.connected]);
  return (
    <div
      ref={element}
      class={`sample ${sample.kind}`}
      style={Array.isArray(items) && items.length === 0 ? held.current : undefined}
    >
      {Array.isArray(items) ? (
        items.map((blob, i) => <Item key={i} blob={blob} {...props} />)
      ) : (
        <p class="muted">Not available: {items.message}</p>
      )}
    </div>
  );
}

function useAddress(blob: Blob): string | undefined {
  const [address, setAddress] = useState<string>();
  useLayoutEffect(() => {
    const made = URL.createObjectURL(blob);
    setAddress(made);
    return () => URL.revokeObjectURL(made);
  }, [blob]);
  return address;
}

function Item({ blob, label, controls }: { blob: Blob } & Props): JSX.Element {
  const src = useAddress(blob);
  const [large, setLarge] = useState(false);
  const [unreadable, setUnreadable] = useState<Blob>();
  const media = { src, onError: () => setUnreadable(blob) };
  const enlarge = { "aria-label": `Enlarge ${label}`, onClick: () => setLarge(true) };
  if (unreadable === blob) return <p class="muted">The browser cannot read this file.</p>;
  if (blob.type.startsWith("audio")) return <audio {...media} controls aria-label={label} />;
  if (blob.type.startsWith("video")) return <video {...media} controls aria-label={label} />;
  const isText = blob.type.startsWith("text");
  return (
    <>
      {isText ? (
        <div class="prose">
          <Prose blob={blob} label={label} limit={EXCERPT} />
          <button type="button" class="small" {...enlarge}>
            {blob.size > EXCERPT ? "Cut short here: show all" : "Enlarge"}
          </button>
        </div>
      ) : (
        <button type="button" class="picture" {...enlarge}>
          <img {...media} alt={label} onLoad={noteShape} />
        </button>
      )}
      {large && (
        <FullSize label={label} controls={controls} src={isText ? undefined : src} onClose={() => setLarge(false)}>
          <Prose blob={blob} label={label} limit={blob.size} />
        </FullSize>
      )}
    </>
  );
}

/** Lets the style sheet size a picture by its shape, and show a small one as its pixels and not blurred. */
function noteShape({ currentTarget: image }: { currentTarget: HTMLImageElement }): void {
  image.style.setProperty("--aspect", String(image.naturalWidth / image.naturalHeight));
  image.classList.toggle("pixels", image.naturalWidth < image.clientWidth / 2);
}

function Prose({ blob, label, limit }: { blob: Blob; label: string; limit: number }): JSX.Element {
  const [text, setText] = useState("");
  useEffect(() => void blob.slice(0, limit).text().then(setText), [blob]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <pre title={label} tabIndex={0}>
      {text}
    </pre>
  );
}

/** Shows the picture at src, or else its children. */
function FullSize(props: Props & { src?: string; onClose(): void; children: ComponentChildren }): JSX.Element {
  const [actual, setActual] = useState(false);
  return (
    <Modal label={props.label} focus=".slider input" onClose={props.onClose}>
      {(close) => (
        <div class="full-size">
          <div class="buttons">
            <h2>{props.label}</h2>
            {props.src && <Check label="Actual size" checked={actual} onChange={setActual} />}
            <button type="button" onClick={close}>
              Close sample
            </button>
          </div>
          {props.src ? (
            // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
            <div class={actual ? "stage" : "stage fitted"} tabIndex={0}>
              <img src={props.src} alt={props.label} onLoad={noteShape} />
            </div>
          ) : (
            props.children
          )}
          <div>{props.controls}</div>
        </div>
      )}
    </Modal>
  );
}

export function Caption({ still }: { still: Still }): JSX.Element {
  return (
    <small class="still-step">
      {still.step} {still.caution && <em>{still.caution}</em>}
    </small>
  );
}
