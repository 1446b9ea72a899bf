import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { toggle } from "../actions";
import type { Ranking, Row, Settings } from "../protocol";
import { ChartView } from "./chart";
import { Question } from "./controls";
import { HandOver } from "./handover";
import { Join, NameTemplate } from "./join";
import { TradeOff } from "./measures";
import { inFull, Parts, Swatch } from "./name";
import { Check, Menu } from "./parts";
import { Picker } from "./picker";
import { Printed } from "./printed";
import { FreeSpace } from "./prune";
import { Scales } from "./scales";
import { ScrollTable } from "./table";

const ROW_HEIGHT = 44;

export function RankingTab({ ranking, settings }: { ranking: Ranking; settings: Settings }): JSX.Element {
  const [highlight, setHighlight] = useState("");
  const row = (item: Row, index: number): JSX.Element => (
    <CheckpointRow key={index} row={item} index={index} lit={item.id === highlight} onHighlight={setHighlight} />
  );
  // The answer comes first: all of the tab in one go would hold up the page for too long.
  const [ready, setReady] = useState(false);
  useLayoutEffect(() => {
    const timer = setTimeout(() => setReady(true));
    return () => clearTimeout(timer);
  }, []);
  const hasMetrics = ranking.metrics.some((name) => name !== "");
  return (
    <div class="stack">
      {hasMetrics && (
        <section class="card" aria-label="Metric and curve">
          <Question ranking={ranking} settings={settings} />
          {ranking.hasCurve && (
            <div class="main-chart">
              {ready && (
                <ChartView tag={ranking.metric} marked highlight={highlight} onHighlight={setHighlight}>
                  <Menu label="Axes">
                    <Scales settings={settings} />
                  </Menu>
                </ChartView>
              )}
            </div>
          )}
        </section>
      )}
      {ranking.join.misfit && (
        <p class="banner failed" role="alert">
          {ranking.join.misfit} The ranking below is the one without your correction.
        </p>
      )}
      {ranking.problem && (
        <p class="banner caution" role="alert">
          {ranking.problem}
        </p>
      )}
      {ranking.missing.length > 0 && (
        <section class="banner caution missing" role="alert">
          <p>The manifest lists these, and they are not here. Add their folder, or untick them to pack the rest.</p>
          {ranking.missing.map(({ id, text }) => (
            <Check key={id} label={text} checked onChange={() => toggle("missing", id)} />
          ))}
        </section>
      )}
      <div class="columns">
        <div class="stack">
          <section class="card flush" style={{ "--further": ranking.measures.length }}>
            <div class="card-head">
              <div>
                <h2>{ranking.stepsOnly && ranking.ranked.total > 0 ? "Best steps" : "Best checkpoints"}</h2>
                <span class="muted">{ranking.selection}</span>
              </div>
              <HandOver ranking={ranking} settings={settings} />
            </div>
            {ranking.ranked.total > 0 && (
              <ScrollTable
                label="Ranking"
                table="ranked"
                order={`${ranking.metric} ${ranking.mode}`}
                unfinished={ranking.ranked.rows.some(({ unmeasured }) => unmeasured)}
                class="checkpoints"
                rows={ranking.ranked}
                rowHeight={ROW_HEIGHT}
                head={<Head name={ranking.stepsOnly ? "Name to look for" : "Checkpoint"} ranking={ranking} />}
                row={row}
              />
            )}
          </section>
          {ranking.versus && <TradeOff ranking={ranking} highlight={highlight} onHighlight={setHighlight} />}
          {ready && ranking.others.total > 0 && (
            <section class="card flush">
              <div class="card-head">
                <div>
                  <h2>Not ranked</h2>
                  <span class="muted">Tick one to add it by hand</span>
                </div>
              </div>
              <ScrollTable
                label="Not ranked"
                table="others"
                unfinished={ranking.others.rows.some(({ unmeasured }) => unmeasured)}
                class="checkpoints short"
                rows={ranking.others}
                rowHeight={ROW_HEIGHT}
                head={<Head name="Checkpoint" />}
                row={row}
              />
            </section>
          )}
        </div>
        <Remarks ranking={ranking} settings={settings} />
      </div>
    </div>
  );
}

function Head({ name, ranking }: { name: string; ranking?: Ranking }): JSX.Element {
  return (
    <>
      <th class="tick">
        <span class="unseen">Include</span>
      </th>
      {ranking && <th class="rank">Rank</th>}
      <th>{name}</th>
      <th class="number step">Step</th>
      {ranking &&
        [ranking, ...ranking.measures].map(({ metric }) => (
          <th key={metric} class="number value" title={metric}>
            {ranking.measures.length > 0 ? metric : "Value"}
          </th>
        ))}
      <th class="number size">Size</th>
    </>
  );
}

function CheckpointRow(props: { row: Row; index: number; lit: boolean; onHighlight(id: string): void }): JSX.Element {
  const { row, onHighlight } = props;
  const detail = [row.unbeaten && "unbeaten", row.detail].filter(Boolean).join(" · ");
  const remarks = [row.caution, detail].filter(Boolean).join(" · ");
  return (
    <tr
      data-path={row.path || undefined}
      aria-rowindex={props.index}
      class={`${row.chosen ? "chosen" : ""} ${props.lit ? "lit" : ""}`}
      onMouseEnter={() => onHighlight(row.id)}
      onMouseLeave={() => onHighlight("")}
      onFocusIn={() => onHighlight(row.id)}
      onFocusOut={() => onHighlight("")}
    >
      <td class="tick">
        <input
          type="checkbox"
          aria-label={`Include ${row.path || inFull(row.name)}`}
          checked={row.chosen}
          disabled={row.broken}
          onChange={() => toggle("pick", row.id)}
        />
      </td>
      {row.rank > 0 && (
        <td class="rank">
          <span>{row.rank}</span>
        </td>
      )}
      <td>
        <span class="named">
          <Swatch colour={row.colour} />
          <span class="path">
            {row.folder && (
              <span class="folder">
                <Parts name={row.folder} />
              </span>
            )}
            <Parts name={row.name} />
          </span>
        </span>
        {remarks && (
          <small title={remarks}>
            {row.caution && <em>{row.caution}</em>}
            {row.caution && detail && " · "}
            {detail}
          </small>
        )}
      </td>
      <td class="number step">{row.step}</td>
      {row.rank > 0 &&
        [row.value, ...row.values].map((value, column) => (
          <td key={column} class="number value">
            {value || "–"}
          </td>
        ))}
      <td class="number size">{row.unmeasured ? "" : row.size || "–"}</td>
    </tr>
  );
}

function Remarks({ ranking, settings }: { ranking: Ranking; settings: Settings }): JSX.Element {
  const hasFiles = !ranking.stepsOnly && ranking.ranked.total + ranking.others.total > 0;
  return (
    <aside class="stack" aria-label="About this ranking">
      {/* Where something went wrong, the notes name the cause. */}
      {ranking.problem && <Notes notes={ranking.notes} />}
      {ranking.stepsOnly && ranking.ranked.total > 0 && (
        <section class="card">
          <h2>Now add the weights</h2>
          <p>
            No numbered checkpoints were found, so these are the best logged steps.{" "}
            {SERVED
              ? "Checkpoints are ranked as they appear; if they lie elsewhere, give podium serve that folder too."
              : "Drop the weights folder to rank its files."}
          </p>
          <Picker folder>Choose the weights folder</Picker>
          <NameTemplate settings={settings} />
        </section>
      )}
      {hasFiles && <Join ranking={ranking} settings={settings} />}
      {ranking.reading.offered && <Printed reading={ranking.reading} />}
      {!ranking.problem && <Notes notes={ranking.notes} />}
      {ranking.canPack && <FreeSpace pruning={ranking.pruning} />}
    </aside>
  );
}

function Notes({ notes }: { notes: string[] }): JSX.Element | null {
  if (notes.length === 0) return null;
  return (
    <section class="card">
      <h2>Notes</h2>
      <ul class="notes">
        {notes.map((note) => (
          <li key={note}>{note}</li>
        ))}
      </ul>
    </section>
  );
}
