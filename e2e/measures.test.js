import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { copyFileSync, readdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { describe, it } from "node:test";
import axe from "axe-core";
import { folderOf, runOf, unzip } from "./files.js";
import { cli } from "./harness.js";
import { becomes, suite } from "./suite.js";

/** A loss and an accuracy that disagree. Steps 2, 3 and 4 are unbeaten. */
const twoMeasures = () =>
  folderOf({
    ...runOf([9, 1, 2, 3, 4, 5]),
    "zz/metrics.csv": "step,val_loss,val_acc\n1,9,10\n2,1,50\n3,2,60\n4,3,90\n5,4,55\n6,5,70\n",
  });

const files = (...steps) => steps.map((step) => `step_${step}.pt`);

describe("after the pick", () => {
  const { ranked } = suite();

  it("adds a column, keeps the best by it, filters, and hands all that over", async () => {
    const tab = await ranked(twoMeasures());
    await tab.fill("Keep", 1);
    await tab.fill("More metrics", "val_acc");
    await becomes(() => tab.texts('[aria-label="Ranking"] tbody tr:first-child .value'), ["1", "50"]);
    await tab.click("Keep the best by val_acc");
    await becomes(tab.ticked, files(2, 4));
    await tab.says(/unbeaten · best by val_acc/, '[data-path="step_4.pt"]');
    await (await tab.control("Only where")).type("val_acc>=55\n");
    await becomes(tab.ticked, files(3, 4));
    await tab.says(/step_2\.pt.*does not meet val_acc>=55/, '[aria-label="Not ranked"]');
    const zip = await tab.download("Download zip");
    const manifest = JSON.parse(unzip("-p", zip, "manifest.json"));
    assert.deepEqual(
      [manifest.where, manifest.checkpoints.map(({ values }) => values.val_acc)],
      [["val_acc>=55"], [60, 90]],
    );
    assert.match(unzip("-p", zip, "report.html").toString(), /val_acc/);
    await tab.click("Remove val_acc>=55", "Remove val_acc");
    await becomes(tab.ticked, files(2));
  });

  it("reads a checkpoint off the scatter of two metrics by touch", async () => {
    const tab = await ranked(twoMeasures());
    await tab.fill("More metrics", "val_acc");
    await tab.says(/no other beats it on both/, ".trade-off");
    const area = await tab.page.waitForSelector(".trade-off .plot-area");
    await area.scrollIntoView();
    // Step 1 is the worst by both, and so lies in the lower right corner.
    const { x, y, width, height } = await area.boundingBox();
    await tab.page.touchscreen.tap(x + 0.95 * width, y + 0.95 * height);
    await tab.says(/step_1\.pt.*val_loss9.*val_acc10/, ".trade-off .tooltip");
  });

  it("shows what pruning would free, by a command that keeps what is ticked", async () => {
    const folder = twoMeasures();
    const tab = await ranked(folder);
    const planned = async () => {
      await tab.click("See what could be deleted");
      const command = await tab.says(/^podium prune/, ".command");
      const env = { ...process.env, PATH: dirname(cli) + delimiter + process.env.PATH };
      const plan = JSON.parse(execSync(`${command} --json`, { cwd: dirname(folder), env, stdio: "pipe" }));
      await tab.says(new RegExp(`would free ${plan.bytes} B`));
      return plan.delete.map(({ path }) => path);
    };
    assert.deepEqual(await planned(), files(5, 1));
    await tab.answered("toggle", () => tab.click("Include step_1.pt"));
    copyFileSync(await tab.download("More", "Download manifest"), join(dirname(folder), "manifest.json"));
    assert.deepEqual(await planned(), files(5));
    assert.equal(readdirSync(folder).length, 7);
  });

  it("passes axe-core and fits 360 px with every part of the ranking on show, light and dark", async () => {
    const tab = await ranked(twoMeasures());
    await tab.page.evaluate(axe.source);
    await tab.fill("More metrics", "val_acc");
    await tab.answered("update", async () => (await tab.control("Only where")).type("step>1\n"));
    await tab.click("See what could be deleted", "Correct how names are tied to steps");
    for (const [width, theme] of [
      [1280, "Dark"],
      [360, "Light"],
    ]) {
      await tab.page.setViewport({ width, height: 800 });
      await tab.answered("update", () => tab.click(theme));
      for (const menu of ["Sources", "More"]) {
        await tab.click(menu);
        const { violations } = await tab.page.evaluate(() => window.axe.run());
        const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
        assert.deepEqual(
          serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
          [],
        );
        const box = await (await tab.page.$(".menu[open] > div")).boundingBox();
        assert.ok(box.x >= 0 && box.x + box.width <= width, `${menu} at ${box.x}`);
        assert.ok(await tab.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
        await tab.page.keyboard.press("Escape");
      }
    }
  });
});
