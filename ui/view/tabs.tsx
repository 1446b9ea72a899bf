import type { JSX } from "preact";
import type { Screen, Tab } from "../protocol";
import { CompareTab } from "./compare";
import { CurvesTab } from "./curves";
import { HistogramsTab } from "./histograms";
import { MediaTab } from "./media";
import { RunsTab } from "./runs";

export const TABS: [Tab, string][] = [
  ["", "Ranking"],
  ["curves", "Curves"],
  ["histograms", "Histograms"],
  ["media", "Media"],
  ["runs", "Runs"],
  ["compare", "Compare"],
];

/** The open tab, unless that is the ranking. */
export function OtherTab({ screen }: { screen: Screen }): JSX.Element {
  const { settings } = screen;
  return (
    <>
      {screen.curves && <CurvesTab curves={screen.curves} settings={settings} />}
      {screen.histograms && <HistogramsTab gallery={screen.histograms} settings={settings} />}
      {screen.media && <MediaTab gallery={screen.media} settings={settings} />}
      {screen.runs && <RunsTab table={screen.runs} settings={settings} />}
      {screen.compare && <CompareTab comparison={screen.compare} />}
    </>
  );
}
