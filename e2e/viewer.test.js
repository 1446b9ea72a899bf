import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import axe from "axe-core";
import { folderOf, prose, runOf, scalar, sound } from "./files.js";
import { corpus, eventually } from "./harness.js";
import { becomes, suite } from "./suite.js";

/** Keeps what Go last sent for each chart in `window.charts`. */
const watchCharts = (page) =>
  page.evaluateOnNewDocument(() => {
    window.charts = {};
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message, transfer) {
      if (message.method === "chart") {
        this.addEventListener("message", ({ data }) => {
          if (data.type === "reply" && data.id === message.id)
            window.charts[JSON.parse(message.params).tag] = JSON.parse(data.json);
        });
      }
      post.call(this, message, transfer);
    };
  });

const chartOf = (tab, tag) => tab.page.evaluate((tag) => window.charts[tag], tag);
const stylesOf = async (tab, tag) => (await chartOf(tab, tag)).lines.map(({ style }) => style);
const cards = (tab) => tab.page.$$eval("[data-tag]", (all) => all.map((card) => card.dataset.tag));
const picture = (tab) => tab.page.$eval(".plot canvas", (canvas) => canvas.toDataURL());

/** Where a point of the first chart is on the screen. */
async function spot(tab, tag, x, y) {
  // Found and measured in one step: a redraw in between would leave a detached element, which has no place.
  const box = await eventually(() =>
    tab.page.evaluate(() => document.querySelector(".u-over").getBoundingClientRect().toJSON()),
  );
  const chart = await chartOf(tab, tag);
  const share = (value, [low, high]) => (value - low) / (high - low);
  return [box.x + box.width * share(x, chart.x), box.y + box.height * (1 - share(y, chart.y))];
}

describe("the viewer", () => {
  const shared = suite();
  const ranked = (folder) => shared.ranked(folder, watchCharts);
  async function example(view) {
    const tab = await shared.tab(watchCharts);
    await tab.click("Try an example", view);
    return tab;
  }

  it("groups, filters, pins and enlarges charts", async () => {
    const tab = await example("Curves");
    await becomes(() => tab.texts(".section > summary"), ["train 3", "val 2"]);
    await tab.fill("Filter tags", "loss$");
    await becomes(() => cards(tab), ["train/loss", "val/loss"]);
    await tab.click("Pin val/loss");
    await becomes(() => cards(tab), ["val/loss", "train/loss", "val/loss"]);
    await tab.click("Enlarge train/loss");
    await tab.page.waitForSelector("dialog[open] canvas");
    await tab.click("Rank by this");
    await tab.says(/train\/loss is measured on the training data/);
  });

  it("keeps each run's colour when others are hidden or filtered, and shows mean and spread", async () => {
    const tab = await example("Curves");
    const colours = async () => [...new Set((await chartOf(tab, "train/loss")).lines.map(({ colour }) => colour))];
    await becomes(colours, [0, 1]);
    await tab.click("lr0.0003");
    await becomes(colours, [1]);
    await tab.click("Show all");
    await tab.fill("Filter runs", "0003");
    await becomes(colours, [0]);
    await tab.fill("Filter runs", "");
    await tab.fill("Mean and spread", "pattern");
    await tab.fill("Group pattern", "lr");
    await becomes(() => stylesOf(tab, "train/loss"), ["spread", "main"]);
  });

  it("smooths each chart on its own, and sparse ones not at all", async () => {
    const tab = await example("Ranking");
    await becomes(() => stylesOf(tab, "val/loss"), ["main", "main"]);
    const order = await tab.paths();
    await tab.fill("Smoothing", 0.9);
    await becomes(() => stylesOf(tab, "val/loss"), ["raw", "raw", "main", "main"]);
    assert.deepEqual(await tab.paths(), order);
    await tab.click("Curves");
    await becomes(async () => (await chartOf(tab, "train/loss")).smoothing, 0.6);
  });

  it("draws every kind of axis, and keeps the settings in the address", async () => {
    const tab = await ranked(corpus("lightning"));
    const seen = new Set([await eventually(() => picture(tab))]);
    await tab.click("Axes");
    for (const change of ["epoch", "relative", "wall"]
      .map((axis) => () => tab.fill("X axis", axis))
      .concat(
        () => tab.fill("X axis", "step").then(() => tab.click("Log x")),
        () => tab.click("Log y"),
        () => tab.click("Dark"),
      )) {
      await change();
      seen.add(
        await eventually(async () => {
          const drawn = await picture(tab);
          assert.ok(!seen.has(drawn));
          return drawn;
        }),
      );
    }
    await eventually(() => assert.match(tab.page.url(), /#.*logX=true&logY=true&theme=dark/));
    const other = await shared.tab(watchCharts, `${shared.site.url}#logY=true&theme=dark&top=1`);
    await other.drop(corpus("lightning"));
    await becomes(async () => [(await chartOf(other, "val_loss")).logY, (await other.ticked()).length], [true, 1]);
    assert.equal(await other.page.$eval("html", (html) => html.dataset.theme), "dark");
  });

  it("marks an outlier at the edge, unless it is to be kept", async () => {
    const tab = await ranked(folderOf(runOf(Array.from({ length: 40 }, (_, i) => (i === 20 ? 1000 : 1 + (i % 5))))));
    await becomes(async () => (await chartOf(tab, "val_loss")).outliers, [{ x: 21, kind: "above", colour: 0 }]);
    await tab.click("Axes", "Ignore outliers");
    await becomes(async () => (await chartOf(tab, "val_loss")).outliers, []);
  });

  it("zooms by dragging or by keys, fits by one click, and lists all runs in one tooltip", async () => {
    const tab = await example("Ranking");
    const range = async () => (await chartOf(tab, "val/loss")).x.map((x) => Math.round(x / 500) * 500);
    await becomes(range, [0, 6000]);
    await tab.page.mouse.move(...(await spot(tab, "val/loss", 1000, 1)));
    await tab.says(/lr0\.0003.*1,000.*lr0\.001.*1,000/, ".tooltip");
    await tab.page.mouse.down();
    await tab.page.mouse.move(...(await spot(tab, "val/loss", 2000, 1)), { steps: 4 });
    await tab.page.mouse.up();
    await becomes(range, [1000, 2000]);
    await tab.click("Fit");
    await becomes(range, [0, 6000]);
    await tab.page.focus(".plot");
    await tab.page.keyboard.press("ArrowRight");
    await tab.says(/3,200/, ".tooltip");
    await tab.page.keyboard.press("+");
    await becomes(range, [1500, 4500]);
  });

  it("keeps the tooltip under a resting pointer when the chart is drawn again", async () => {
    const tab = await ranked(folderOf(runOf([4, 1, 3, 2, 5])));
    await eventually(() => picture(tab));
    await tab.page.mouse.move(...(await spot(tab, "val_loss", 1, 4)));
    await tab.says(/step_1\.pt/, ".tooltip");
    const before = await picture(tab);
    await tab.page.$$eval("button", (all) => all.find((button) => button.textContent === "Dark").click());
    await eventually(async () => assert.notEqual(await picture(tab), before));
    await sleep(300);
    assert.match((await tab.texts(".tooltip")).join(), /step_1\.pt/);
  });

  it("ties markers to rows, both ways", async () => {
    const tab = await ranked(folderOf(runOf([4, 1, 3, 2, 5])));
    const before = await eventually(() => picture(tab));
    await tab.page.hover('tr[data-path="step_3.pt"]');
    await eventually(async () => assert.notEqual(await picture(tab), before));
    const marker = await spot(tab, "val_loss", 1, 4);
    await tab.page.mouse.move(...marker);
    await becomes(() => tab.paths("Ranking", ".lit"), ["step_1.pt"]);
    await tab.page.mouse.click(...marker);
    await becomes(tab.ticked, ["step_2.pt", "step_4.pt", "step_3.pt", "step_1.pt"]);
  });

  it("shows an abandoned branch, unscored checkpoints and the best unsaved step", async () => {
    let tab = await ranked(corpus("resumed"));
    await becomes(
      async () => [await stylesOf(tab, "val/loss"), (await chartOf(tab, "val/loss")).restarts],
      [["abandoned", "main"], [550]],
    );
    tab = await ranked(corpus("hf-sparse-eval"));
    await tab.says(/best step, not saved.*not scored/, ".legend");
    const saved = readFileSync(await tab.download("Save eval/loss as PNG"));
    assert.equal(saved.subarray(1, 4).toString(), "PNG");
  });

  it("sorts the table of runs, and ranks one of them", async () => {
    const tab = await example("Runs");
    await becomes(() => tab.texts("tbody th"), ["lr0.001", "lr0.0003"]);
    await tab.click("hyperparameterlearning_rate");
    await becomes(() => tab.texts("tbody td:last-child"), ["0.0003", "0.001"]);
    await tab.click("lr0.0003");
    await eventually(async () => assert.match((await tab.paths())[0], /^lr0\.0003/));
  });

  it("compares finalists with their nearest images, sounds and texts", async () => {
    let tab = await example("Compare");
    await becomes(() => tab.page.$$eval(".sample img", (all) => all.map((image) => image.naturalWidth)), [48, 48, 48]);
    const events = [1, 9].flatMap((step) => [
      scalar(step, "val_loss", step),
      sound(step, "voice"),
      prose(step, "words", `<b>said at ${step}</b>`),
    ]);
    tab = await ranked(
      folderOf({ "events.out.tfevents.1": Buffer.concat(events), "step_1.pt": "a", "step_9.pt": "b" }),
    );
    await tab.click("Compare");
    await becomes(() => tab.texts(".sample pre"), ["<b>said at 1</b>", "<b>said at 9</b>"]);
    await becomes(() => tab.page.$$eval("audio", (all) => all.map((audio) => audio.duration)), [0.1, 0.1]);
  });

  it("draws only what is in view of 5,000 checkpoints and 1,000 tags", async () => {
    const tags = Array.from({ length: 1000 }, (_, i) => `m/t${i}`);
    const wide = `step,${tags}\n1,${tags.map(() => 1)}\n2,${tags.map(() => 2)}\n`;
    const tab = await ranked(folderOf({ ...runOf(Array.from({ length: 5000 }, (_, i) => i)), "zz/wide.csv": wide }));
    assert.ok((await tab.paths()).length < 100);
    await tab.page.$eval(".checkpoints", (box) => box.scrollTo(0, box.scrollHeight));
    await becomes(async () => (await tab.paths()).at(-1), "step_5000.pt");
    await tab.click("Curves");
    await tab.page.waitForSelector("[data-tag] canvas");
    await tab.page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    await tab.page.waitForSelector('[data-tag="m/t999"] canvas');
    assert.ok((await tab.page.$$("canvas")).length < 20);
  });

  it("does the main job from the keyboard", async () => {
    const tab = await shared.tab();
    const reach = async (name, key) => {
      await tab.control(name);
      const focused = () =>
        tab.page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
      for (let presses = 0; (await focused()) !== name; presses++) {
        assert.ok(presses < 200, `${name} cannot be reached`);
        await tab.page.keyboard.press("Tab");
      }
      await tab.page.keyboard.press(key);
    };
    await reach("Try an example", "Enter");
    await reach("Include lr0.001/checkpoints/step_2400.safetensors", "Space");
    await tab.says(/2 checkpoints, /);
    await reach("Download zip", "Enter");
    await tab.says(/handed to the browser/);
  });

  it("passes axe-core and fits 360 px in every view, light and dark", async () => {
    const tab = await shared.tab();
    await tab.page.evaluate(axe.source);
    const audit = async (view) => {
      for (const [width, theme, back] of [
        [1280, "Dark", "Light"],
        [360, "Light", "Dark"],
      ]) {
        await tab.page.setViewport({ width, height: 800 });
        await tab.click(theme);
        await tab.control(back);
        const { violations } = await tab.page.evaluate(() => window.axe.run());
        const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
        assert.deepEqual(
          serious.map(({ id, nodes }) => `${view}: ${id}: ${nodes[0].html}`),
          [],
        );
        await becomes(() => tab.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), true);
      }
    };
    await audit("welcome");
    await tab.click("Try an example");
    await tab.drop(corpus("hf-sparse-eval"));
    await tab.says(/Not ranked/);
    for (const view of ["Ranking", "Curves", "Runs", "Compare"]) {
      await tab.click(view);
      await tab.says(new RegExp(view), "[aria-current=true]");
      await audit(view);
    }
  });
});
