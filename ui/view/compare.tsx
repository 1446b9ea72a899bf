import type { JSX } from "preact";
import type { Comparison } from "../protocol";
import { Parts } from "./name";
import { Swatch } from "./parts";
import { Batch, Caption } from "./sample";
import { ScrollTable } from "./table";

export function CompareTab({ comparison }: { comparison: Comparison }): JSX.Element {
  const { finalists, metrics, samples, notes } = comparison;
  if (finalists.length === 0) return <p class="empty">Tick checkpoints in the ranking to compare them here. {notes}</p>;
  const head = (first: string, align: string): JSX.Element => (
    <>
      <th>{first}</th>
      {finalists.map(({ id, name, run, colour, detail }) => (
        <th key={id} class={align}>
          <small>{detail}</small>
          {run.length > 0 && (
            <small class="named">
              <Swatch colour={colour} />
              <Parts name={run} />
            </small>
          )}
          <span class="named">
            <Parts name={name} />
          </span>
        </th>
      ))}
    </>
  );
  return (
    <div class="stack">
      {notes.length > 0 && <p class="banner">{notes.join(" ")}</p>}
      {metrics.total > 0 && (
        <section class="card flush">
          <ScrollTable
            label="Metrics of the finalists"
            table="metrics"
            class="grid headed"
            rows={metrics}
            rowHeight={38}
            head={head("Metric", "number")}
            row={({ tag, cells }, index) => (
              <tr key={tag} aria-rowindex={index}>
                <th scope="row">
                  <span class="row-name" title={tag}>
                    {tag}
                  </span>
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
      )}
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
                  {cells.map((still, i) => (
                    <td key={finalists[i]?.id}>
                      {still ? <Batch still={still} label={`${tag} at ${still.step}`} /> : "–"}
                      {still && <Caption still={still} />}
                    </td>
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
