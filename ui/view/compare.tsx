import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Comparison, Sample } from "../protocol";
import { engine, state } from "../store";
import { Middle, Swatch, useNear } from "./parts";
import { ScrollTable } from "./table";

export function CompareTab({ comparison }: { comparison: Comparison }): JSX.Element {
  const { finalists, samples } = comparison;
  if (finalists.length === 0)
    return <p class="empty">Tick checkpoints in the ranking to compare them here. {comparison.note}</p>;
  const head = (first: string, align: string): JSX.Element => (
    <>
      <th>{first}</th>
      {finalists.map((row) => (
        <th key={row.id} class={align} title={row.folder + row.name}>
          <small>
            {row.rank > 0 && `No. ${row.rank} · `}step {row.step}
          </small>
          <span class="named">
            <Swatch colour={row.colour} />
            <Middle text={row.name} />
          </span>
        </th>
      ))}
    </>
  );
  return (
    <div class="stack">
      {comparison.note && <p class="banner">{comparison.note}</p>}
      <section class="card flush">
        <ScrollTable
          label="Metrics of the finalists"
          table="metrics"
          class="grid"
          rows={comparison.metrics}
          rowHeight={38}
          head={head("Metric", "number")}
          row={({ tag, cells }, index) => (
            <tr key={tag} aria-rowindex={index}>
              <th scope="row">
                <Middle text={tag} />
              </th>
              {cells.map(({ value, remark, best }, i) => (
                <td key={finalists[i]?.id} class="number">
                  {remark && <span class="muted">{remark} </span>}
                  {best ? <mark title="The best of these">{value}</mark> : value || "–"}
                </td>
              ))}
            </tr>
          )}
        />
      </section>
      {samples.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
        <section class="card flush samples" aria-label="Samples, scrollable" tabIndex={0}>
          <table aria-label="Samples nearest to each finalist">
            <thead>
              <tr>{head("Nearest sample", "")}</tr>
            </thead>
            <tbody>
              {samples.map(({ tag, cells }) => (
                <tr key={tag}>
                  <th scope="row">{tag}</th>
                  {cells.map((sample, i) => (
                    <td key={finalists[i]?.id}>{sample ? <SampleView sample={sample} /> : "–"}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      )}
    </div>
  );
}

/** Reads its sample from the log only while it is in view. */
function SampleView({ sample }: { sample: Sample }): JSX.Element {
  const [element, near] = useNear<HTMLElement>();
  const [content, setContent] = useState<{ url?: string; text?: string }>({});
  useEffect(() => {
    if (!near) return;
    let url: string | undefined;
    let wanted = true;
    const load = async (): Promise<void> => {
      const { object } = await engine.call("sample", sample);
      const text = sample.kind === "text" ? await object.slice(0, 20_000).text() : undefined;
      if (!wanted) return;
      url = text === undefined ? URL.createObjectURL(object) : undefined;
      setContent({ url, text });
    };
    load().catch((error: Error) => wanted && setContent({ text: `Not available: ${error.message}` }));
    return () => {
      wanted = false;
      if (url) URL.revokeObjectURL(url);
    };
  }, [near, sample.path, sample.offset, state.screen?.connected]);
  const label = `${sample.tag} at step ${sample.step}`;
  return (
    <figure ref={element} class={`sample ${sample.kind}`}>
      {content.text !== undefined && <pre>{content.text}</pre>}
      {content.url && sample.kind === "image" && <img src={content.url} alt={label} />}
      {/* biome-ignore lint/a11y/useMediaCaption: a logged sound has no transcript. */}
      {content.url && sample.kind === "audio" && <audio src={content.url} controls aria-label={label} />}
      <figcaption>step {sample.step.toLocaleString("en")}</figcaption>
    </figure>
  );
}
