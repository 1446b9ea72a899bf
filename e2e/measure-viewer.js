// The jobs of the benchmark's table "viewer". Each repeats an action, and gives its median time and what the repeats add to memory.

/** The first tries fill caches and the garbage collector's allowance. */
const WARM_UP = 3;

export function viewerJobs({ tab, figures, load, redraw, wasmMemory }) {
  async function repeat(items, timeOf) {
    const seconds = [];
    let before;
    for (const item of items) {
      if (seconds.push(await timeOf(item)) === WARM_UP) before = await wasmMemory();
    }
    figures.answer = seconds.sort((a, b) => a - b)[seconds.length >> 1];
    figures.growth = (await wasmMemory()) - before;
  }
  const count = (length, from = 0) => Array.from({ length }, (_, i) => from + i);

  /** Runs in the page: from moving the slider until every run's new picture is decoded. */
  async function step(stop) {
    const images = [...document.querySelectorAll(".picture img")];
    const loads = images.map(
      (image) => new Promise((loaded) => image.addEventListener("load", loaded, { once: true })),
    );
    const started = performance.now();
    Object.assign(document.querySelector(".slider input"), { value: stop }).dispatchEvent(new Event("input"));
    await Promise.all(loads);
    await Promise.all(images.map((image) => image.decode()));
    return (performance.now() - started) / 1000;
  }

  return {
    async media() {
      await load();
      await tab.click("Media");
      await tab.answered("frame", () => tab.click("Snap to checkpoints"));
      await tab.page.waitForFunction(() => [...document.images].filter((image) => image.naturalWidth).length === 4);
      await repeat(count(100), (stop) => tab.page.evaluate(step, stop));
    },

    // The cards of the first screen have been read by then, so these are the later ones.
    async histograms() {
      await load();
      await redraw(() => tab.click("Histograms"));
      await repeat(count(12, 12), (layer) => redraw(() => tab.fill("Filter tags", `layer_${layer}`)));
    },

    async sweep() {
      await load();
      const others = await tab.page.$eval("select", ({ options }) => [...options].slice(1).map(({ value }) => value));
      await repeat(others, (metric) => redraw(() => tab.fill("Metric", metric)));
    },
  };
}
