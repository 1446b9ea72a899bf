import type { JSX } from "preact";
import { update } from "../actions";
import type { Gallery, Settings } from "../protocol";
import { ChartCard } from "./chart";
import { ChartGrid, GalleryTab } from "./gallery";
import { Select } from "./parts";

export function HistogramsTab({ gallery, settings }: { gallery: Gallery; settings: Settings }): JSX.Element {
  const figure = settings.distributions ? "distribution" : "ridges";
  const tools = (
    <Select
      label="Show as"
      value={figure}
      options={[
        ["ridges", "Histograms"],
        ["distribution", "Distributions"],
      ]}
      onChange={(chosen) => update({ distributions: chosen === "distribution" })}
    />
  );
  return (
    <GalleryTab
      gallery={gallery}
      settings={settings}
      empty="These logs hold no histograms. They come from add_histogram in PyTorch, or tf.summary.histogram."
      tools={tools}
    >
      {(cards) => <ChartGrid cards={cards}>{(card) => <ChartCard {...card} figure={figure} />}</ChartGrid>}
    </GalleryTab>
  );
}
