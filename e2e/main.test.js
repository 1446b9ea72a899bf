import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { copyOf, folderOf, membersOf, runOf, scalar, unzip } from "./files.js";
import { cli, corpus, eventually } from "./harness.js";
import { becomes, pageOnly, served, suite } from "./suite.js";

const truthOf = (name) => JSON.parse(readFileSync(corpus(name, "truth.json")));
const OWN_FILES = ["manifest.json", "ranking.csv", "report.html"];
const COMPANIONS = {
  "keras-hdf5": ["config.json"],
  lightning: ["lightning_logs/version_0/hparams.yaml"],
  megatron: ["checkpoints/latest_checkpointed_iteration.txt"],
  ultralytics: ["args.yaml"],
};

for (const browser of ["chromium", "firefox"]) {
  describe(`the main job in ${browser}`, () => {
    const { tab: open, ranked } = suite(browser);

    it("says what it does, and ranks the example after one click", pageOnly, async () => {
      const tab = await open();
      await tab.says(/Drop a training folder, get a zip/, "h1");
      await tab.click("Try an example");
      await becomes(async () => (await tab.ticked()).length, 3);
      assert.equal(membersOf(await tab.download("Download zip")).length, 6);
    });

    for (const name of "keras-hdf5 lightning hf-trainer megatron tf-checkpoint wandb-offline mlflow keras-ddc ultralytics".split(
      " ",
    )) {
      it(`ranks and zips ${name} as the CLI does`, async () => {
        const { ranking } = truthOf(name);
        const tab = await ranked(corpus(name));
        assert.deepEqual(
          await tab.paths(),
          ranking.map(({ path }) => path),
        );
        const zip = await tab.download("Download zip");
        const files = ranking.slice(0, 3).flatMap(({ files }) => files);
        assert.deepEqual(membersOf(zip).sort(), [...files, ...(COMPANIONS[name] ?? []), ...OWN_FILES].sort());
        for (const file of files) assert.deepEqual(unzip("-p", zip, file), readFileSync(join(corpus(name), file)));
        const fromCLI = execFileSync(cli, ["zip", corpus(name), "-o", `${zip}.cli`, "--json"], { stdio: "pipe" });
        assert.equal(unzip("-p", zip, "manifest.json").toString(), fromCLI.toString());
      });
    }

    it("answers a change of metric, direction, rule, count and ticks", async () => {
      const files = runOf([4, 1, 3, 2]);
      const tab = await ranked(
        folderOf({ ...files, "zz/metrics.csv": "step,val_loss,val_acc\n1,4,9\n2,1,1\n3,3,2\n4,2,5\n", "last.pt": "w" }),
      );
      await tab.fill("Keep", 1);
      await becomes(tab.ticked, ["step_2.pt"]);
      await tab.fill("Direction", "max");
      await becomes(tab.ticked, ["step_1.pt"]);
      await tab.fill("Metric", "val_acc");
      await becomes(tab.paths, ["step_1.pt", "step_4.pt", "step_3.pt", "step_2.pt"]);
      await tab.fill("Scoring rule", "smoothed");
      await becomes(tab.paths, ["step_1.pt", "step_2.pt", "step_4.pt", "step_3.pt"]);
      await tab.click("Include step_1.pt", "Include step_3.pt", "Include last.pt");
      await tab.says(/2 checkpoints, /);
      assert.deepEqual(membersOf(await tab.download("Download zip")), ["step_3.pt", "last.pt", ...OWN_FILES]);
    });

    it("goes from logs to names to files, in either order", pageOnly, async () => {
      const [logs, weights] = [join(corpus("rvc"), "logs", "aria"), join(corpus("rvc"), "weights")];
      const best = truthOf("rvc")
        .ranking.slice(0, 3)
        .map(({ path }) => path);
      let tab = await ranked(logs);
      await tab.says(/^\s*1\s*aria_e\*_s1410\.pth/, "tbody tr:first-child");
      await tab.fill("Name template", "{model}-{step:05d}.pt");
      await tab.says(/aria-01410\.pt/, "tbody");
      const manifest = JSON.parse(readFileSync(await tab.download("Download manifest")));
      assert.deepEqual([manifest.checkpoints[0].step, manifest.checkpoints[0].path], [1410, undefined]);
      assert.equal(await (await tab.control("Download zip")).evaluate((button) => button.disabled), true);
      await tab.drop(weights);
      await becomes(tab.ticked, best);

      tab = await open();
      await tab.drop(weights);
      await tab.says(/No logs were found/, "[role=alert]");
      await tab.drop(logs);
      await becomes(tab.ticked, best);
    });

    it("counts all of 250 checkpoints, whether dropped or picked", async () => {
      const folder = folderOf(runOf(Array.from({ length: 250 }, (_, i) => (i === 98 ? 0.5 : 1 + i))));
      for (const way of ["drop", "pick"]) {
        const tab = await open();
        await tab[way](folder);
        await tab.says(/250 checkpoints/, "header");
        assert.equal((await tab.paths())[0], "step_99.pt");
      }
    });

    it("keeps the points of a cut-off file, and says what to do with one that has none", async () => {
      const cut = Buffer.concat([
        scalar(1, "val_loss", 2),
        scalar(2, "val_loss", 1),
        scalar(3, "val_loss", 0),
      ]).subarray(0, -3);
      const folder = folderOf({ "events.out.tfevents.1": cut, "events.out.tfevents.2": "" });
      let tab = await open();
      await tab.pick(join(folder, "events.out.tfevents.1"));
      await tab.says(/Step 2.*Step 1.*events\.out\.tfevents\.1: it is cut off in the record at byte 92/s);
      tab = await open();
      await tab.pick(join(folder, "events.out.tfevents.2"));
      await tab.says(/hold no scalars/, "[role=alert]");
    });

    it("names a checkpoint that changed or vanished, and offers no zip", async () => {
      for (const change of [
        rmSync,
        (path) => appendFileSync(path, "more"),
        (path) => truncateSync(path, 2),
        (path) => writeFileSync(path, "weights X"),
      ]) {
        const folder = folderOf(runOf([3, 1, 2]));
        const tab = await ranked(folder);
        if (served) await tab.answered("follow", () => tab.click("Follow"));
        change(join(folder, "step_3.pt"));
        await tab.click("Download zip");
        await tab.says(
          /step_3\.pt (has vanished|has changed|can no longer be read).*(folder again|Follow on)/,
          "[role=alert]",
        );
        assert.doesNotMatch((await tab.texts("body"))[0], /handed to the browser/);
      }
    });

    it("zips a file of 4 GiB + 1 byte and then a small one", pageOnly, async () => {
      const folder = folderOf(runOf([1, 2]));
      truncateSync(join(folder, "step_1.pt"), 2 ** 32 + 1);
      const zip = await (await ranked(folder)).download("Download zip");
      await eventually(() => assert.match(unzip("-l", zip).toString(), /4294967297 .* step_1\.pt/));
      assert.match(unzip("-t", zip).toString(), /No errors detected/);
      assert.equal(unzip("-p", zip, "step_2.pt").toString(), "weights 2");
      rmSync(zip);
    });
  });
}

describe("loading", () => {
  const shared = suite();

  it("takes a drop that comes before the engine has loaded", pageOnly, async () => {
    let release;
    const held = new Promise((resolve) => {
      release = resolve;
    });
    const tab = await shared.tab(async (page) => {
      await page.setBypassServiceWorker(true);
      await page.setRequestInterception(true);
      page.on("request", async (request) => {
        if (request.url().endsWith(".wasm.zst")) await held;
        await request.continue();
      });
    });
    await tab.drop(folderOf(runOf([2, 1])));
    await tab.says(/Reading/, ".working");
    release();
    await becomes(tab.paths, ["step_2.pt", "step_1.pt"]);
  });

  it("shows progress, and a cancel keeps what was there", pageOnly, async () => {
    const tab = await shared.ranked(folderOf(runOf([2, 1])));
    const huge = folderOf({ "events.out.tfevents.1": "" });
    truncateSync(join(huge, "events.out.tfevents.1"), 50e9);
    await tab.drop(huge);
    await tab.page.waitForFunction(() => document.querySelector("progress")?.value > 0);
    await tab.click("Cancel");
    await becomes(() => tab.texts(".toast"), []);
    await tab.fill("Keep", 1);
    await becomes(tab.ticked, ["step_2.pt"]);
  });

  it("names a log that grew since the drop, beside a zip that is whole", async () => {
    const folder = folderOf(runOf([2, 1]));
    const tab = await shared.ranked(folder);
    if (served) await tab.answered("follow", () => tab.click("Follow"));
    appendFileSync(join(folder, "zz/metrics.csv"), "3,0\n");
    assert.match(unzip("-t", await tab.download("Download zip")).toString(), /No errors/);
    await tab.says(
      /zz\/metrics\.csv has changed since it was read\. (Choose or drop the folder again|Switch Follow on)/,
    );
  });

  it("lets the user correct the tie, and leave out resume state", async () => {
    const tab = await shared.ranked(copyOf("hf-trainer"));
    await tab.click("Weights only", "Correct how names are tied to steps");
    await tab.fill("Offset", -30);
    await tab.says(/checkpoint-150 is step 120 of the log.*you said so/);
    await tab.fill("Keep", 1);
    await becomes(tab.ticked, ["checkpoint-150"]);
    assert.deepEqual(membersOf(await tab.download("Download zip")), [
      "checkpoint-150/config.json",
      "checkpoint-150/model.safetensors",
      ...OWN_FILES,
    ]);
  });
});
