import type { JSX } from "preact";
import { toggle, update } from "../actions";
import type { Ranking, Settings } from "../protocol";
import { Input, Middle, Select } from "./parts";

interface Props {
  ranking: Ranking;
  settings: Settings;
}

export function Join({ ranking, settings }: Props): JSX.Element {
  const { ties, moreTies, leader, corrected } = ranking.join;
  return (
    <section class="card">
      <h2>How checkpoints were tied to steps</h2>
      {ties.map(({ sentence, sure, family, rival, confirmation }) => (
        <div key={sentence} class="tie">
          <p>
            <b class={sure ? "pill" : "pill guess"}>{sure ? "Sure" : "Guess"}</b> {sentence}
          </p>
          {confirmation && (
            <button type="button" class="confirmation" onClick={() => toggle("guess", family)}>
              This reading is right
            </button>
          )}
          {rival && (
            <button type="button" class="rival" onClick={() => toggle("rival", family)}>
              Use the other reading
              <small>
                <Middle text={`${rival.winner} ${rival.winner === leader ? "still" : "then"} leads`} tail={24} />
              </small>
            </button>
          )}
        </div>
      ))}
      {moreTies > 0 && <p class="muted">And {moreTies} more, which the manifest lists.</p>}
      <Correction ranking={ranking} settings={settings} />
      {corrected && (
        <button type="button" onClick={() => toggle("correction")}>
          Undo the correction
        </button>
      )}
    </section>
  );
}

export function NameTemplate({ settings }: { settings: Settings }): JSX.Element {
  return (
    <Input
      class="wide"
      label="Name template"
      placeholder="{model}_s{step}.pth"
      value={settings.template ?? ""}
      onInput={(template) => update({ template })}
    />
  );
}

function Correction({ ranking, settings }: Props): JSX.Element {
  const { family, families, numbers } = ranking.join;
  return (
    <details class="correction">
      <summary>Correct how names are tied to steps</summary>
      <div class="fields">
        {families.length > 1 && (
          <Select
            class="whole"
            label="For the names"
            value={family}
            options={families}
            onChange={(family) => update({ family })}
          />
        )}
        <Select
          label="Number in the name"
          value={String(settings.number ?? 0)}
          options={[
            ["0", "Automatic"],
            ...numbers.map((text, i): [string, string] => [String(i + 1), `No. ${i + 1}, as in ${text}`]),
          ]}
          onChange={(number) => update({ number: Number(number) })}
        />
        <Select
          label="It counts"
          value={settings.unit ?? ""}
          options={[
            ["", "Automatic"],
            ["step", "Steps"],
            ["epoch", "Epochs"],
          ]}
          onChange={(unit) => update({ unit })}
        />
        <Input
          label="Offset"
          type="number"
          placeholder="Automatic"
          value={settings.offset ?? ""}
          onInput={(offset) => update({ offset: offset === "" ? null : Number(offset) })}
        />
        <Input
          label="Scale"
          type="number"
          min={0}
          step="any"
          placeholder="Automatic"
          value={settings.scale || ""}
          onInput={(scale) => update({ scale: Number(scale) })}
        />
        {ranking.runs.length > 1 && (
          <Select
            class="whole"
            label="Their log"
            value={settings.log ?? ""}
            options={[["", "Automatic"], ...ranking.runs]}
            onChange={(log) => update({ log })}
          />
        )}
        <NameTemplate settings={settings} />
      </div>
    </details>
  );
}
