import type { JSX } from "preact";
import { setPattern } from "../actions";
import type { LogReading } from "../protocol";
import { Entry } from "./parts";

export function Printed({ reading }: { reading: LogReading }): JSX.Element {
  const { excerpts, pattern } = reading;
  return (
    <section class="card" aria-label="Printed logs">
      <h2>{excerpts.length > 0 ? "How the printed log was read" : "Printed logs"}</h2>
      {excerpts.map(({ log, line, text, read }) => (
        <figure key={`${log} ${line}`} class="excerpt">
          <small>
            {log}, line {line}
          </small>
          <pre>{text}</pre>
          <figcaption>Read as {read}</figcaption>
        </figure>
      ))}
      <details class="correction" open={pattern !== "" || undefined}>
        <summary>Read lines by a pattern</summary>
        <Entry
          label="Pattern"
          action="Read again"
          value={pattern}
          placeholder={String.raw`ep (?P<epoch>\d+) v=(?P<val_loss>\S+)`}
          onSubmit={setPattern}
        />
        <small class="muted">
          A regular expression. A group named epoch or step places the line; every other named group is a metric.
        </small>
      </details>
    </section>
  );
}
