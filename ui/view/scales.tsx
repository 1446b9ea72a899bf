import type { JSX } from "preact";
import { update } from "../actions";
import type { Settings } from "../protocol";
import { Check, Select } from "./parts";

const AXES: [string, string][] = [
  ["step", "Step"],
  ["epoch", "Epoch"],
  ["relative", "Relative time"],
  ["wall", "Wall time"],
];

export function Scales({ settings }: { settings: Settings }): JSX.Element {
  return (
    <>
      <Select label="X axis" value={settings.axis || "step"} options={AXES} onChange={(axis) => update({ axis })} />
      <div class="checks">
        <Check label="Log x" checked={settings.logX} onChange={(logX) => update({ logX })} />
        <Check label="Log y" checked={settings.logY} onChange={(logY) => update({ logY })} />
        <Check
          label="Ignore outliers"
          checked={!settings.keepOutliers}
          onChange={(ignore) => update({ keepOutliers: !ignore })}
        />
      </div>
    </>
  );
}
