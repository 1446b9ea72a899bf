import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { folderOf, prose, runOf, scalar } from "./files.js";
import { eventually } from "./harness.js";
import { becomes, suite } from "./suite.js";
import { chartOf, pointsOf, spot, watchCharts } from "./viewer-charts.js";
import { bitmap, pictures, sweepWithMedia } from "./viewer-files.js";

const widths = (tab, within) => tab.page.$$eval(`${within} img`, (all) => all.map((image) => image.naturalWidth));

describe("the tabs of histograms, media and runs", () => {
  const shared = suite();
  async function sweep(view) {
    const tab = await shared.ranked(sweepWithMedia(), watchCharts);
    await tab.click(view);
    return tab;
  }

  it("draws histograms and distributions with their checkpoints", async () => {
    const tab = await sweep("Histograms");
    await tab.fill("Filter runs", "^a$");
    await becomes(() => tab.texts(".chart-foot > .parts"), ["a"]);
    // The axis was shared with the other runs, and narrows a moment after they go.
    await eventually(async () => {
      await tab.page.mouse.move(...(await spot(tab, "ridges", 50, -39)));
      assert.match((await tab.texts(".tooltip")).join(), /At step 40From49To52Count15Of300/);
    });
    await tab.fill("Show as", "distribution");
    await becomes(() => pointsOf(tab, "distribution", "main"), [10, 40, 20, 50, 30, 60, 40, 70]);
    const marker = await spot(tab, "distribution", 20, 50);
    await tab.page.mouse.move(...marker);
    await tab.says(/#1 step_20\.pt.*Maximum80.*Median50.*Minimum20/, ".tooltip");
    await tab.answered("toggle", () => tab.page.mouse.click(...marker));
    await tab.click("Ranking");
    await becomes(tab.ticked, ["a/step_40.pt", "b/step_20.pt"]);
  });

  it("steps through the runs' pictures side by side, and ticks a checkpoint from its own", async () => {
    const tab = await sweep("Media");
    await becomes(() => widths(tab, '[data-tag="batch"]'), [1, 2, 3]);
    await tab.fill("Filter tags", "picture");
    await becomes(() => widths(tab, ".reel"), [20, 120, 220]);
    await (await tab.control("Step of picture")).press("ArrowRight");
    await becomes(() => widths(tab, ".reel"), [40, 140, 240]);
    await tab.answered("toggle", () => tab.click("Include c/step_40.pt"));
    await tab.answered("frame", () => tab.click("Snap to checkpoints"));
    await tab.click("Enlarge picture of b at step 40");
    await tab.control("Step of picture", "dialog");
    await tab.page.keyboard.press("ArrowLeft");
    await becomes(() => widths(tab, "dialog"), [130]);
    await eventually(() => assert.match(decodeURIComponent(tab.page.url()), /sampleSteps={"step":30}/));
    await tab.click("Close sample", "Ranking");
    await becomes(async () => (await tab.ticked()).at(-1), "c/step_40.pt");
  });

  it("chooses a checkpoint from samples that were saved as files", async () => {
    const samples = [1, 2, 3].map((step) => [`samples/step_00000${step}.bmp`, bitmap(10 * step)]);
    const tab = await shared.ranked(folderOf({ ...runOf([5, 1, 3]), ...Object.fromEntries(samples) }));
    await tab.click("Media");
    await becomes(() => widths(tab, ".reel"), [20]);
    await tab.fill("Step of samples/step_{step}.bmp", 0);
    await becomes(() => widths(tab, ".reel"), [10]);
    await tab.answered("toggle", () => tab.click("Include step_1.pt"));
    await tab.click("Compare");
    await becomes(() => widths(tab, ".samples"), [20, 30]);
  });

  it("lists the texts of all steps, and the values that were logged once", async () => {
    const records = [1, 2, 3].flatMap((step) => [scalar(step, "val_loss", step), prose(step, "said", `text ${step}`)]);
    const log = Buffer.concat([...records, scalar(3, "test/acc", 0.5)]);
    const tab = await shared.ranked(folderOf({ "events.out.tfevents.1": log, "step_1.pt": "w" }));
    await tab.click("Media", "List all steps of said");
    await becomes(() => tab.texts(".sample pre"), ["text 3", "text 2", "text 1"]);
    await tab.click("Curves");
    await becomes(() => tab.texts(".grid tbody tr > *"), ["test/acc", "0.500000", "3", "run"]);
  });

  it("holds only the pictures in view", async () => {
    const tags = Array.from({ length: 300 }, (_, i) => pictures(1, `t${i}`, 200));
    const log = Buffer.concat([scalar(1, "val_loss", 1), ...tags]);
    const tab = await shared.ranked(folderOf({ "events.out.tfevents.1": log, "step_1.pt": "w" }));
    await tab.click("Media");
    await tab.page.waitForSelector('[data-tag="t0"] img');
    await eventually(async () => {
      await tab.page.evaluate(() => scrollTo(0, document.body.scrollHeight));
      assert.deepEqual([await widths(tab, '[data-tag="t0"]'), await widths(tab, '[data-tag="t299"]')], [[], [200]]);
      assert.ok((await widths(tab, "main")).length < 40);
    });
  });

  it("compares finalists, by run, with their nearest pictures, sounds and texts", async () => {
    const tab = await sweep("Compare");
    await tab.page.setViewport({ width: 1280, height: 2000 });
    await tab.says(/No\. 1 step 20step_20\.pta.*No\. 3 step 20step_20\.ptb/, ".samples thead");
    await becomes(() => widths(tab, ".samples"), [1, 2, 3, 1, 2, 3, 20, 40, 120]);
    await tab.says(/step 20 20 steps earlier/, ".samples");
    await becomes(() => tab.texts(".sample pre"), ["<b>said</b>", "<b>said</b>"]);
    await becomes(() => tab.page.$$eval("audio", (all) => all.map((audio) => audio.duration)), [0.1, 0.1]);
  });

  it("sets three finalists side by side on a phone, and drops one that is unticked", async () => {
    const tab = await sweep("Compare");
    await tab.page.setViewport({ width: 360, height: 2000 });
    const inView = (cells) =>
      cells.filter((cell) => cell.getBoundingClientRect().right <= 360).map((cell) => cell.textContent.trim());
    const row = (name) => tab.page.$$eval(`.grid tr:has([title="${name}"]) td`, inView);
    await becomes(() => row("val_loss"), ["1", "1.50000", "2"]);
    assert.deepEqual(await row("lr"), ["0.001", "0.001", "0.01"]);
    await tab.click("Include a/step_40.pt");
    await becomes(() => row("val_loss"), ["1", "2"]);
  });

  it("sorts, filters and plots the runs of a sweep, and ranks one of them", async () => {
    const tab = await sweep("Runs");
    const dots = async () => (await chartOf(tab, "scatter")).markers.map(({ x, y }) => `${x}: ${y}`);
    await becomes(dots, ["0.1: 3", "0.01: 2", "0.001: 1"]);
    await tab.page.mouse.move(...(await spot(tab, "parallel", 2, 0.5, '[data-figure="parallel"]')));
    await tab.says(/^bbest val_loss2lr0\.01model_pathbert$/, ".tooltip");
    await tab.click("Columns", "val_acc, best", "Columns", "bestval_acc");
    await tab.answered("toggle", () => tab.click("bestval_acc"));
    await becomes(() => tab.texts(".grid tbody :is(th, td:nth-of-type(4))"), ["c", "42", "b", "41", "a", "40"]);
    await tab.fill("Add a condition", "model_path");
    await tab.fill("Value of model_path", "bert");
    await becomes(dots, ["0.01: 2", "0.001: 1"]);
    await tab.click("b");
    await becomes(tab.paths, ["b/step_20.pt", "b/step_40.pt"]);
  });

  it("keeps a run's name in sight while its columns scroll", async () => {
    const tab = await sweep("Runs");
    await tab.page.setViewport({ width: 360, height: 800 });
    const left = () => tab.page.$eval(".grid tbody th", (name) => name.getBoundingClientRect().left);
    const before = await eventually(left);
    assert.ok(await tab.page.$eval(".grid", (box) => box.scrollBy(300, 0) ?? box.scrollLeft));
    assert.equal(await left(), before);
  });
});
