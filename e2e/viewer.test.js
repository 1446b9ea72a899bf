import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import axe from "axe-core";
import { folderOf, runOf } from "./files.js";
import { corpus, eventually } from "./harness.js";
import { becomes, pageOnly, served, suite } from "./suite.js";
import { chartOf, colourAt, pointsOf, spot, watchCharts } from "./viewer-charts.js";
import { sweepWithMedia } from "./viewer-files.js";

const stylesOf = async (tab, tag) => (await chartOf(tab, tag)).lines.map(({ style }) => style);
const cards = (tab) => tab.page.$$eval("[data-tag]", (all) => all.map((card) => card.dataset.tag));
const picture = (tab) => tab.page.$eval(".plot canvas", (canvas) => canvas.toDataURL());
const rangeOf = async (tab, tag, unit) => (await chartOf(tab, tag)).x.range.map((x) => Math.round(x / unit) * unit + 0);
const labels = (scale) => scale.ticks.map(({ label }) => label);

async function assertAccessible(tab, view) {
  const { violations } = await tab.page.evaluate(() => window.axe.run());
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.map(({ id, nodes }) => `${view}: ${id}: ${nodes[0].html}`),
    [],
  );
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
    await tab.click("Show only lr0.0003");
    await becomes(colours, [0]);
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
    await becomes(async () => [(await chartOf(other, "val_loss")).y.log, (await other.ticked()).length], [true, 1]);
    assert.equal(await other.page.$eval("html", (html) => html.dataset.theme), "dark");
  });

  it("marks an outlier at the edge, unless it is to be kept", async () => {
    const tab = await ranked(folderOf(runOf(Array.from({ length: 40 }, (_, i) => (i === 20 ? 1000 : 1 + (i % 5))))));
    await becomes(async () => (await chartOf(tab, "val_loss")).outliers, [{ x: 21, style: "above", colour: 0 }]);
    await tab.click("Axes", "Ignore outliers");
    await becomes(async () => (await chartOf(tab, "val_loss")).outliers, []);
  });

  it("zooms by dragging or by keys, fits by one click, and lists all runs in one tooltip", async () => {
    const tab = await example("Ranking");
    const range = () => rangeOf(tab, "val/loss", 500);
    await becomes(range, [0, 6000]);
    await tab.page.mouse.move(...(await spot(tab, "val/loss", 1000, 0.4)));
    await tab.says(/lr0\.001.*1,000.*lr0\.0003.*1,000/, ".tooltip");
    await tab.page.mouse.down();
    await tab.page.mouse.move(...(await spot(tab, "val/loss", 2000, 0.4)), { steps: 4 });
    await tab.page.mouse.up();
    await becomes(range, [1000, 2000]);
    await tab.click("Fit");
    await becomes(range, [0, 6000]);
    await tab.page.focus(".plot");
    await tab.page.keyboard.press("ArrowRight");
    await tab.says(/3,200/, ".tooltip");
    await tab.page.keyboard.press("+");
    await becomes(range, [1500, 4500]);
    await tab.page.keyboard.press("+");
    await becomes(range, [2500, 4000]);
    await tab.says(/3,200/, ".tooltip");
    await tab.page.keyboard.press("ArrowDown");
    await tab.says(/the best step, has no file/, ".tooltip");
    await tab.page.keyboard.press("ArrowDown");
    await tab.says(/#1 step_2800/, ".tooltip");
    await tab.page.keyboard.press("Enter");
    await tab.says(/2 checkpoints, /);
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
    await tab.click("Curves");
    await tab.fill("Filter tags", "val/loss");
    await becomes(() => cards(tab), ["val/loss"]);
    await tab.says(/train\/loss, smoothed 0.6abandoned at a restart/, ".legend");
    assert.deepEqual((await chartOf(tab, "val/loss")).restarts, [510]);
    await tab.page.mouse.move(...(await spot(tab, "val/loss", 600, 0.4)));
    await tab.says(/abandoned0\.339954600/, ".tooltip");
    await tab.click("Overlay training curve");
    await becomes(() => stylesOf(tab, "val/loss"), ["abandoned", "main"]);
    tab = await ranked(corpus("hf-sparse-eval"));
    await tab.says(/best step, not saved.*not scored/, ".legend");
    const saved = readFileSync(await tab.download("Save eval/loss as PNG"));
    assert.equal(saved.subarray(1, 4).toString(), "PNG");
  });

  it("paints a line where its values are, on a logarithmic scale too", async () => {
    const tab = await ranked(folderOf(runOf([2, 0.9, 0.4, 0.122])));
    await tab.click("Curves", "Log y");
    await becomes(async () => labels((await chartOf(tab, "val_loss")).y), ["0.1", "0.2", "0.5", "1", "2"]);
    assert.deepEqual(await pointsOf(tab, "val_loss", "main"), [1, 2, 2, 0.9, 3, 0.4, 4, 0.122]);
    await becomes(() => colourAt(tab, "val_loss", 3, 0.4), [0, 114, 178, 255]);
    assert.deepEqual(await colourAt(tab, "val_loss", 3.3, 0.7), [0, 0, 0, 0]);
  });

  it("ticks both logarithmic axes on every run of the corpus", pageOnly, async () => {
    const tab = await shared.tab(watchCharts);
    const names = readdirSync(corpus("", ""), { withFileTypes: true }).filter((entry) => entry.isDirectory());
    for (const { name } of names.filter(({ name }) => name !== "generate")) {
      await tab.drop(corpus(name));
      await tab.click("Curves");
      await tab.answered("update", () => tab.click("Log x"));
      await tab.answered("update", () => tab.click("Log y"));
      await eventually(async () => {
        const shown = await tab.page.$$eval("[data-tag]:has(figure)", (all) => all.map((card) => card.dataset.tag));
        assert.ok(shown.length > 0 || (await tab.texts(".empty")).length > 0, name);
        for (const tag of shown) {
          const { x, y, lines, notes } = await chartOf(tab, tag);
          assert.ok(lines.length > 0 && y.ticks.length >= 2, `${name}: ${tag}`);
          assert.ok((x.log && y.log) || /logarithmic/.test(notes.join()), `${name}: ${tag}`);
        }
      });
      await tab.closeWorkspace();
    }
  });

  it("zooms by a finger's drag and by a pinch, and keeps the zoom when enlarged", async () => {
    const tab = await shared.tab(watchCharts);
    await tab.page.setViewport({ width: 360, height: 800, hasTouch: true });
    await tab.drop(folderOf(runOf(Array.from({ length: 100 }, (_, i) => i))));
    await tab.click("Curves");
    await tab.page.waitForSelector("[data-tag] .plot-area");
    const touch = async (step) => tab.page.touchscreen.touchStart(...(await spot(tab, "val_loss", step, 50)));
    const finger = await touch(20);
    await finger.move(...(await spot(tab, "val_loss", 80, 50)));
    await finger.end();
    await becomes(() => rangeOf(tab, "val_loss", 10), [20, 80]);
    const [left, right] = [await spot(tab, "val_loss", 30, 50), await spot(tab, "val_loss", 70, 50)];
    const fingers = [await touch(40), await touch(60)];
    await fingers[0].move(...left);
    await fingers[1].move(...right);
    for (const one of fingers) await one.end();
    await becomes(() => rangeOf(tab, "val_loss", 5), [35, 65]);
    await tab.answered("chart", () => tab.click("Enlarge val_loss"));
    assert.deepEqual(await rangeOf(tab, "val_loss", 5), [35, 65]);
  });

  it("names every run of a crowd, and keeps its tooltip in the window with the best first", async () => {
    const log = (i) => [`run${i}/metrics.csv`, `step,val_loss\n1,${i + 2}\n2,${i + 1}\n`];
    const tab = await ranked(folderOf(Object.fromEntries(Array.from({ length: 30 }, (_, i) => log(i)))));
    await tab.page.setViewport({ width: 360, height: 560 });
    await tab.click("Curves");
    await tab.says(/^2\d more$/, "[data-tag] .legend + button");
    await tab.page.click(".legend + button");
    const colours = (signs) => new Set(signs.map((sign) => getComputedStyle(sign).color)).size;
    await becomes(() => tab.page.$$eval(".legend.whole .sign", colours), 30);
    await tab.page.mouse.move(...(await spot(tab, "val_loss", 1.99, 28)));
    await tab.says(/Steprun0\D+12.*run27\D+282The lowest values/, ".tooltip");
    const { left, top, right, bottom } = await tab.page.$eval(".tooltip", (box) =>
      box.getBoundingClientRect().toJSON(),
    );
    assert.ok(left >= 0 && top >= 0 && right <= 360 && bottom <= 560);
  });

  it("shows the new leaders, wherever the table was scrolled to", async () => {
    const tab = await ranked(folderOf(runOf(Array.from({ length: 120 }, (_, i) => 1 + i))));
    const top = () => tab.page.$eval(".checkpoints", (box) => box.scrollTop);
    for (const [distance, mode, leader] of [
      [700, "max", "step_120.pt"],
      [300, "min", "step_1.pt"],
    ]) {
      await tab.page.$eval(
        ".checkpoints",
        (box, distance) =>
          new Promise((done) => {
            box.addEventListener("scroll", () => setTimeout(done, 300), { once: true });
            box.scrollTo(0, distance);
          }),
        distance,
      );
      await tab.fill("Direction", mode);
      await becomes(async () => [await top(), (await tab.paths())[0]], [0, leader]);
    }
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
    await (served ? tab.click("Try an example") : reach("Try an example", "Enter"));
    await reach("Include lr0.001/checkpoints/step_2400.safetensors", "Space");
    await tab.says(/2 checkpoints, /);
    await reach("Download zip", "Enter");
    await tab.says(/handed to the browser/);
  });

  it("passes axe-core and fits 360 px in every view, light and dark", async () => {
    const tab = await shared.tab((page) => page.evaluateOnNewDocument(axe.source));
    const audit = async (view) => {
      for (const [width, theme, back] of [
        [1280, "Dark", "Light"],
        [360, "Light", "Dark"],
      ]) {
        await tab.page.setViewport({ width, height: 800 });
        await tab.click(theme);
        await tab.control(back);
        await assertAccessible(tab, view);
        await becomes(() => tab.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), true);
      }
    };
    if (!served) await audit("welcome");
    await tab.drop(corpus("hf-sparse-eval"), sweepWithMedia());
    await tab.says(/Not ranked/);
    for (const view of ["Ranking", "Curves", "Histograms", "Media", "Runs", "Compare"]) {
      await tab.click(view);
      await tab.says(new RegExp(view), "[aria-current=true]");
      await tab.page.waitForSelector(view === "Compare" ? "table" : "canvas, .picture");
      await audit(view);
    }
    await tab.click("Media");
    await tab.says(/Media/, "[aria-current=true]");
    await tab.page.locator(".reel .picture").click();
    await tab.page.waitForSelector("dialog[open] img");
    await assertAccessible(tab, "the full-size view");
  });
});
