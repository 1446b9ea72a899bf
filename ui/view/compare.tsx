import type { JSX } from "preact";
import { toggle } from "../actions";
import type { Comparison, Finalist, MetricRow, SampleRow } from "../protocol";
import { Parts, Swatch } from "./name";
import { Batch, Caption } from "./sample";
import { ScrollTable } from "./table";

export function CompareTab({ comparison }: { comparison: Comparison }): JSX.Element {
  const { finalists, metrics, samples, notes } = comparison;
  if (finalists.length === 0) return <p class="empty">Tick checkpoints in the ranking to compare them here. {notes}</p>;
  return (
    <div class="stack compare" style={{ "--finalists": finalists.length }}>
      {notes.length > 0 && <p class="banner">{notes.join(" ")}</p>}
      {metrics.total > 0 && (
        <section class="card flush">
          <ScrollTable
            label="Metrics of the finalists"
            table="metrics"
            class="grid headed"
            rows={metrics}
            rowHeight={44}
            head={<Head first="Metric" finalists={finalists} />}
            row={(row, index) => <Values key={index} row={row} index={index} />}
          />
        </section>
      )}
      {samples.length > 0 && <Samples finalists={finalists} rows={samples} />}
    </div>
  );
}

function Head({ first, finalists }: { first: string; finalists: Finalist[] }): JSX.Element {
  return (
    <>
      <th>{first}</th>
      {finalists.map(({ id, path, name, run, colour, rank, step }) => (
        <th key={id}>
          <label class="finalist">
            <input type="checkbox" aria-label={`Include ${path}`} checked onChange={() => toggle("pick", id)} />
            <span>{rank > 0 ? `No. ${rank}` : "Not ranked"}</span> {step && <span>step {step}</span>}
          </label>
          <span class="named">
            <Parts name={name} />
          </span>
          {run.length > 0 && (
            <small class="named">
              <Swatch colour={colour} />
              <Parts name={run} />
            </small>
          )}
        </th>
      ))}
    </>
  );
}

function Values({ row, index }: { row: MetricRow; index: number }): JSX.Element {
  return (
    <tr aria-rowindex={index}>
      <th scope="row">
        <span class="row-name" title={row.tag}>
          {row.tag} <small>{row.kind}</small>
        </span>
      </th>
      {row.cells.map(({ value, remark, best }, i) => (
        <td key={i} title={`${value} ${remark}`}>
          {best ? <mark title="The best of these">{value}</mark> : value || "–"} {remark && <small>{remark}</small>}
        </td>
      ))}
    </tr>
  );
}

function Samples({ finalists, rows }: { finalists: Finalist[]; rows: SampleRow[] }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <section class="card flush samples" aria-label="Samples, scrollable" tabIndex={0}>
      <table aria-label="Samples nearest to each finalist">
        <thead>
          <tr>
            <Head first="Nearest sample" finalists={finalists} />
          </tr>
        </thead>
        <tbody>
          {rows.map(({ tag, cells }) => (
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
  );
}
