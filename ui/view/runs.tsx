import type { JSX } from "preact";
import { toggle, update } from "../actions";
import type { Column, Condition, RunTable, Settings } from "../protocol";
import { ChartCard } from "./chart";
import { Parts, Swatch } from "./name";
import { Check, Input, Menu, Select } from "./parts";
import { ScrollTable } from "./table";

interface Props {
  table: RunTable;
  settings: Settings;
}

export function RunsTab(props: Props): JSX.Element {
  const { table, settings } = props;
  return (
    <div class="stack">
      <section class="card stack" aria-label="Which runs">
        <div class="fields">
          {table.metric && (
            <Select
              class="wide"
              label="Metric"
              value={table.metric}
              options={table.metrics}
              onChange={(metric) => update({ metric })}
            />
          )}
          <Input
            class="wide"
            label="Filter runs"
            type="search"
            value={settings.runFilter ?? ""}
            onInput={(runFilter) => update({ runFilter })}
          />
          {table.hyperparameters.length > 0 && (
            <Select
              label="Add a condition"
              value=""
              options={[["", "Choose…"], ...table.hyperparameters]}
              onChange={(name) => update({ having: [...(settings.having ?? []), { name, relation: "=", value: "" }] })}
            />
          )}
          {table.against && (
            <>
              <Select
                label="Plot against"
                value={table.against}
                options={table.hyperparameters}
                onChange={(against) => update({ against })}
              />
              <Check label="Log y" checked={settings.logY} onChange={(logY) => update({ logY })} />
            </>
          )}
        </div>
        <Conditions {...props} />
      </section>
      {table.against && <Plots {...props} />}
      <section class="card flush">
        <div class="card-head">
          <span class="muted">{table.summary}</span>
          <ColumnMenu {...props} />
        </div>
        {table.rows.total === 0 ? <p class="empty">No runs to show.</p> : <Table table={table} />}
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

function Conditions({ table, settings: { having = [] } }: Props): JSX.Element {
  const replace = (old: Condition, ...by: Condition[]): Promise<void> =>
    update({ having: having.flatMap((condition) => (condition === old ? by : condition)) });
  return (
    <>
      {having.map((condition, i) => (
        <div key={i} class="fields">
          <Select
            label={condition.name}
            value={condition.relation}
            options={["=", "≠", "≤", "≥"]}
            onChange={(relation) => replace(condition, { ...condition, relation })}
          />
          <Select
            label={`Value of ${condition.name}`}
            value={condition.value}
            options={[["", "Any"], ...(table.values[condition.name] ?? []).filter(Boolean)]}
            onChange={(value) => replace(condition, { ...condition, value })}
          />
          <button
            type="button"
            aria-label={`Remove the condition on ${condition.name}`}
            onClick={() => replace(condition)}
          >
            Remove
          </button>
        </div>
      ))}
    </>
  );
}

function Plots({ table }: Props): JSX.Element {
  return (
    <div class="sweep">
      <div class="card" data-figure="scatter">
        <ChartCard tag={table.metric} figure="scatter" />
      </div>
      <div class="card" data-figure="parallel">
        <ChartCard tag={table.metric} figure="parallel" />
      </div>
    </div>
  );
}

function ColumnMenu({ table, settings }: Props): JSX.Element {
  return (
    <div class="chooser">
      <Menu label="Columns">
        <Input
          label="Find a column"
          type="search"
          value={settings.columnFilter ?? ""}
          onInput={(columnFilter) => update({ columnFilter })}
        />
        {table.choices.map(({ key, title, kind, shown }) => (
          <Check
            key={key}
            label={kind ? `${title}, ${kind}` : title}
            checked={shown}
            onChange={(on) => update({ runColumns: { [key]: on } })}
          />
        ))}
        {table.moreChoices && <small>{table.moreChoices}</small>}
      </Menu>
    </div>
  );
}

function Heading({ column, align }: { column: Omit<Column, "shown">; align?: string }): JSX.Element {
  return (
    <th class={align} aria-sort={column.sorted || undefined}>
      <button type="button" class="sort" onClick={() => toggle("column", column.key)}>
        <small>{column.kind}</small>
        {column.title}
      </button>
    </th>
  );
}

function Table({ table }: { table: RunTable }): JSX.Element {
  return (
    <ScrollTable
      label="Runs"
      table="runs"
      class="grid headed"
      rows={table.rows}
      rowHeight={38}
      head={[
        <Heading key="run" column={{ key: "run", title: "Run", kind: "", sorted: table.sorted }} />,
        ...table.columns.map((column) => <Heading key={column.key} column={column} align="number" />),
      ]}
      row={({ id, name, colour, cells }, index) => (
        <tr key={index} aria-rowindex={index}>
          <th scope="row">
            <button
              type="button"
              class="link named"
              title="Rank only this run"
              onClick={() => update({ runs: [id], tab: "" })}
            >
              <Swatch colour={colour} />
              <Parts name={name} />
            </button>
          </th>
          {cells.map((cell, i) => (
            <td key={table.columns[i]?.key} class="number" title={cell}>
              {cell}
            </td>
          ))}
        </tr>
      )}
    />
  );
}
