import type { ComponentChildren, JSX } from "preact";
import { update } from "../actions";
import type { Ranking, Settings } from "../protocol";
import { ChartView } from "./chart";
import { Entry, Middle, Select } from "./parts";

interface Props {
  ranking: Ranking;
  settings: Settings;
}

const without = (items: string[], item: string): string[] => items.filter((other) => other !== item);

/** The fields that add a metric or a constraint. */
export function MoreMeasures({ ranking, settings }: Props): JSX.Element {
  const { where = [] } = settings;
  const columns = ranking.measures.map(({ metric }) => metric);
  const others = ranking.metrics.filter((name) => name && name !== ranking.metric && !columns.includes(name));
  return (
    <>
      {others.length > 0 && (
        <Select
          class="medium"
          label="More metrics"
          value=""
          options={[["", "Add a column"], ...others]}
          onChange={(name) => name && update({ columns: [...columns, name] })}
        />
      )}
      <Entry
        label="Only where"
        action="Filter"
        value=""
        sent={where.length}
        placeholder="step>=1000"
        onSubmit={(text) => text.trim() && update({ where: [...without(where, text.trim()), text.trim()] })}
      />
    </>
  );
}

/** Those that were added, each with a way to take it off. */
export function Chips({ ranking, settings }: Props): JSX.Element | null {
  const { also = [], where = [] } = settings;
  const columns = ranking.measures.map(({ metric }) => metric);
  if (columns.length + where.length === 0) return null;
  return (
    <ul class="chips" aria-label="Further metrics and constraints">
      {ranking.measures.map(({ metric, mode, chooses }) => (
        <Chip
          key={metric}
          text={metric}
          onRemove={() => update({ columns: without(columns, metric), also: without(also, metric) })}
        >
          <button
            type="button"
            title={`Reverse the direction of ${metric}`}
            onClick={() => update({ modes: { [metric]: mode === "max" ? "min" : "max" } })}
          >
            {mode === "max" ? "higher" : "lower"} is better
          </button>
          <label class="check">
            <input
              type="checkbox"
              aria-label={`Keep the best by ${metric}`}
              checked={chooses}
              onChange={() => update({ columns, also: chooses ? without(also, metric) : [...also, metric] })}
            />
            Keep the best
          </label>
        </Chip>
      ))}
      {where.map((text) => (
        <Chip key={text} text={text} onRemove={() => update({ where: without(where, text) })} />
      ))}
    </ul>
  );
}

function Chip(props: { text: string; onRemove(): void; children?: ComponentChildren }): JSX.Element {
  return (
    <li>
      <Middle text={props.text} />
      {props.children}
      <button type="button" aria-label={`Remove ${props.text}`} onClick={props.onRemove}>
        ✕
      </button>
    </li>
  );
}

export function TradeOff({
  ranking,
  ...light
}: {
  ranking: Ranking;
  highlight: string;
  onHighlight(id: string): void;
}): JSX.Element {
  return (
    <section class="card trade-off" aria-label="Two metrics">
      {ranking.measures.length > 1 && (
        <Select
          label="Plot"
          value={ranking.versus}
          options={ranking.measures.map(({ metric }) => metric)}
          onChange={(versus) => update({ versus })}
        />
      )}
      <ChartView tag={ranking.versus} figure="tradeoff" {...light} />
    </section>
  );
}
