import type { JSX } from "preact";
import { toggle, update } from "../actions";
import type { RunTable, Settings } from "../protocol";
import { Input, Middle, Swatch } from "./parts";
import { ScrollTable } from "./table";

export function RunsTab({ table, settings }: { table: RunTable; settings: Settings }): JSX.Element {
  const head = table.columns.map(({ key, title, kind, sorted }, i) => (
    <th key={key} class={i > 0 ? "number" : ""} aria-sort={sorted || undefined}>
      <button type="button" class="sort" onClick={() => toggle("column", key)}>
        <small>{kind}</small>
        {title}
      </button>
    </th>
  ));
  return (
    <div class="stack">
      <section class="card flush">
        <div class="card-head">
          <Input
            class="wide"
            label="Filter runs"
            type="search"
            value={settings.runFilter ?? ""}
            onInput={(runFilter) => update({ runFilter })}
          />
        </div>
        {table.rows.total === 0 && <p class="empty">No runs to show.</p>}
        <ScrollTable
          label="Runs"
          table="runs"
          class="grid"
          rows={table.rows}
          rowHeight={38}
          head={head}
          row={({ name, colour, cells: [label = "", ...cells] }, index) => (
            <tr key={name} aria-rowindex={index}>
              <th scope="row">
                <button
                  type="button"
                  class="link named"
                  title="Rank only this run"
                  onClick={() => update({ runs: [name], tab: "" })}
                >
                  <Swatch colour={colour} />
                  <Middle text={label} />
                </button>
              </th>
              {cells.map((cell, i) => (
                <td key={table.columns[i + 1]?.key} class="number" title={cell}>
                  {cell}
                </td>
              ))}
            </tr>
          )}
        />
      </section>
      {table.shared.length > 0 && (
        <section class="card">
          <h2>{table.rows.total > 1 ? "Hyperparameters that all runs share" : "Hyperparameters"}</h2>
          <dl class="settings">
            {table.shared.map(([name, value]) => (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </div>
            ))}
          </dl>
        </section>
      )}
    </div>
  );
}
