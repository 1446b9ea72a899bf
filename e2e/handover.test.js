import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, it } from "node:test";
import { folderOf, runOf, scalar, unzip } from "./files.js";
import { cli, corpus, root, scratch } from "./harness.js";
import { becomes, pageOnly, served, suite } from "./suite.js";

const fromCLI = (...args) => execFileSync(cli, args, { stdio: "pipe" });

describe("handing over", () => {
  const { tab: open, ranked } = suite();

  it("makes a report that opens from disk, with a curve and no script", async () => {
    const report = join(scratch(), "report.html");
    writeFileSync(
      report,
      unzip("-p", await (await ranked(corpus("lightning"))).download("Download zip"), "report.html"),
    );
    const requests = [];
    const tab = await open((page) => page.on("request", (request) => requests.push(request.url())), `file://${report}`);
    await tab.says(/epoch=3-step=80\.ckpt/, "table");
    assert.deepEqual(
      [requests.length, (await tab.page.$$("script")).length, (await tab.page.$$("svg circle")).length],
      [1, 0, 3],
    );
  });

  it("restores the choice in a dropped manifest, before or after the folder", async () => {
    const folder = folderOf(runOf([4, 1, 3, 2]));
    let tab = await ranked(folder);
    await tab.fill("Direction", "max");
    await becomes(tab.ticked, ["step_1.pt", "step_3.pt", "step_4.pt"]);
    await tab.click("Include step_3.pt");
    await becomes(tab.ticked, ["step_1.pt", "step_4.pt"]);
    const manifest = await tab.download("More", "Download manifest");
    tab = await ranked(folder);
    await tab.drop(manifest);
    await becomes(tab.ticked, ["step_1.pt", "step_4.pt"]);
    // A server's page has its folder from the start.
    if (served) return;
    tab = await open();
    await tab.drop(manifest);
    await tab.says(/Now drop the training folder/);
    await tab.drop(folder);
    await becomes(tab.ticked, ["step_1.pt", "step_4.pt"]);
  });

  it("saves to a folder, skips what is there, and overwrites nothing else", pageOnly, async () => {
    // The picker cannot be driven, so the browser's private folder stands in for the user's choice.
    const tab = await ranked(corpus("megatron"), (page) =>
      page.evaluateOnNewDocument(() =>
        Object.assign(window, { showDirectoryPicker: () => navigator.storage.getDirectory() }),
      ),
    );
    const path = "checkpoints/iter_0000500/mp_rank_00/model_optim_rng.pt";
    const contentOf = (write) =>
      tab.page.evaluate(
        async (path, write) => {
          let handle = await navigator.storage.getDirectory();
          for (const name of path.split("/"))
            handle = await (name.includes(".") ? handle.getFileHandle(name) : handle.getDirectoryHandle(name));
          if (write) await new Blob([write]).stream().pipeTo(await handle.createWritable());
          return [...new Uint8Array(await (await handle.getFile()).arrayBuffer())];
        },
        path,
        write,
      );
    await tab.click("More", "Save to folder");
    await tab.says(/Copied 4 files/);
    assert.deepEqual(await contentOf(), [...readFileSync(join(corpus("megatron"), path))]);
    await tab.click("More", "Save to folder");
    await tab.says(/4 were there already/);
    const mine = await contentOf("mine");
    await tab.click("More", "Save to folder");
    await tab.says(/model_optim_rng\.pt is already there with other contents/, "[role=alert]");
    assert.deepEqual(await contentOf(), mine);
  });

  it(
    "keeps the documents of an earlier save, and says in words that a file is in a folder's way",
    pageOnly,
    async () => {
      const tab = await ranked(folderOf({ ...runOf([2, 1]), "more/last.pt": "w" }), (page) =>
        page.evaluateOnNewDocument(() =>
          Object.assign(window, { showDirectoryPicker: () => navigator.storage.getDirectory() }),
        ),
      );
      const save = () => tab.answered("copy", () => tab.click("More", "Save to folder"));
      const manifest = () =>
        tab.page.evaluate(async () =>
          (await (await (await showDirectoryPicker()).getFileHandle("manifest.json")).getFile()).text(),
        );
      await save();
      const first = await manifest();
      await tab.answered("toggle", () => tab.click("Include step_1.pt"));
      await save();
      await tab.says(/Copied/);
      assert.equal(await manifest(), first);
      await tab.page.evaluate(
        async () => void (await (await showDirectoryPicker()).getFileHandle("more", { create: true })),
      );
      await tab.answered("toggle", () => tab.click("Include more/last.pt"));
      await save();
      await tab.says(/^more\/last\.pt: a folder has the name of a file/, "[role=alert]");
    },
  );

  it("exports everything, or what is filtered, as the CLI does", async () => {
    const tab = await ranked(corpus("lightning-sweep"));
    await tab.click("Curves");
    assert.deepEqual(
      readFileSync(await tab.download("Export", "Everything as CSV")),
      fromCLI("scalars", corpus("lightning-sweep"), "--raw"),
    );
    await tab.fill("Filter tags", "val_loss");
    await tab.fill("Filter runs", "version_1");
    await becomes(async () => (await tab.texts(".boxes tr")).length, 1);
    assert.deepEqual(
      readFileSync(await tab.download("Export", "Filtered runs and tags as JSON")),
      fromCLI(
        "scalars",
        corpus("lightning-sweep"),
        "--raw",
        "--json",
        "--tag",
        // The training curve is drawn on the same chart.
        "^(val_loss|train_loss)$",
        "--run",
        "lightning_logs/version_1",
      ),
    );
  });

  it("averages as the CLI does, and says why when it cannot", async () => {
    let tab = await ranked(corpus("hf-trainer"));
    const mean = await tab.download("More", "Download average");
    await tab.says(/has not been evaluated/);
    fromCLI("average", corpus("hf-trainer"), "-o", `${mean}.cli.safetensors`);
    assert.deepEqual(readFileSync(mean), readFileSync(`${mean}.cli.safetensors`));
    tab = await ranked(corpus("keras-hdf5"));
    await tab.says(/Only safetensors and PyTorch models can be averaged/, ".menu");
  });

  it("averages and converts PyTorch files as the CLI does", async () => {
    const folder = join(root, "e2e/testdata/plain-log");
    const tab = await ranked(folder);
    const assertAsCLI = (file, name, ...args) => {
      assert.match(basename(file), name);
      const own = join(scratch(), basename(file));
      fromCLI(...args, "-o", own);
      assert.deepEqual(readFileSync(file), readFileSync(own));
    };
    assertAsCLI(await tab.download("More", "Download average"), /^plain-log-mean\.pth$/, "average", folder);
    const best = join(folder, (await tab.paths())[0]);
    assertAsCLI(
      await tab.download("More", "Download model as .safetensors"),
      /epoch_\d+\.safetensors$/,
      "convert",
      best,
    );
    await tab.click("More");
    await tab.fill("Average", "last");
    await tab.fill("How many", 2);
    await tab.answered("update", () => tab.fill("Format", ".safetensors"));
    await tab.says(/Of checkpoint_epoch_12\.pth, checkpoint_epoch_11\.pth\./, ".menu");
    assertAsCLI(await tab.download("Download average"), /mean\.safetensors$/, "average", folder, "--last", "2");
  });

  it("gives the verdict on a dropped golden file", async () => {
    const tab = await ranked(corpus("megatron"));
    await tab.drop(corpus("megatron", "golden", "dict_fail.json"));
    await tab.says(/check failed.*Fail lm loss: 1 of 161 values differ, first at step 35/, ".verdict");
    await tab.page.waitForSelector('.section:first-of-type [data-tag="lm loss"] canvas');
    await tab.drop(corpus("megatron", "golden", "list_close.json"));
    await tab.says(/check passed/, ".verdict");
  });

  it("names the golden file, offers to merge a run's logs, and refuses a golden file that is cut off", async () => {
    const log = (steps) => Buffer.concat(steps.map((step) => scalar(step, "lm loss", step)));
    const golden = JSON.stringify({
      "lm loss": { start_step: 1, end_step: 4, step_interval: 1, values: { 1: 1, 2: 2, 3: 3, 4: 4 } },
    });
    const files = folderOf({ "whole.json": golden, "cut.json": golden.slice(0, -10) });
    const tab = await ranked(folderOf({ "events.out.tfevents.1": log([1, 2]), "events.out.tfevents.2": log([3, 4]) }));
    await tab.drop(join(files, "whole.json"));
    await tab.says(/check failed against whole\.json/, ".verdict");
    await tab.click("Merge the logs");
    await tab.says(/check passed against whole\.json/, ".verdict");
    await tab.drop(join(files, "cut.json"));
    await tab.says(/cut\.json: the golden file is cut off/, "[role=alert]");
    await tab.click("End the check");
    await becomes(() => tab.texts(".verdict"), []);
  });

  it("reports no download that the browser cannot hold, and writes it to a file instead", pageOnly, async () => {
    const tab = await ranked(corpus("hf-trainer"), (page) =>
      page.evaluateOnNewDocument(() => {
        // This is how a Blob past the browser's limit behaves.
        Blob.prototype.slice = () => ({ arrayBuffer: () => Promise.reject(new DOMException("", "NotReadableError")) });
        window.showSaveFilePicker = async ({ suggestedName }) =>
          (await navigator.storage.getDirectory()).getFileHandle(suggestedName, { create: true });
      }),
    );
    await tab.click("More", "Download average");
    await tab.says(/more than this browser can hold/, "[role=alert]");
    await tab.click("Save as…");
    await tab.says(/run-mean\.safetensors was saved/);
    const saved = await tab.page.evaluate(async () => {
      const file = await (await showSaveFilePicker({ suggestedName: "run-mean.safetensors" })).getFile();
      return [...new Uint8Array(await file.arrayBuffer())];
    });
    const mean = join(scratch(), "mean.safetensors");
    fromCLI("average", corpus("hf-trainer"), "-o", mean);
    assert.deepEqual(Buffer.from(saved), readFileSync(mean));
  });

  it("follows a live run, and waits for half-written files", async () => {
    const folder = folderOf({ "events.out.tfevents.1": scalar(1, "val_loss", 2), "step_1.pt": "a" });
    const tab = await ranked(folder);
    if (!served) await tab.click("Follow");
    const record = scalar(2, "val_loss", 1);
    appendFileSync(join(folder, "events.out.tfevents.1"), record.subarray(0, 20));
    const writer = setInterval(() => appendFileSync(join(folder, "step_2.pt"), "more"), 200);
    try {
      await tab.says(/step_2\.pt.*still being written/, '[aria-label="Not ranked"]');
      appendFileSync(join(folder, "events.out.tfevents.1"), record.subarray(20));
      await tab.says(/2 points/, "header");
      assert.deepEqual(await tab.paths(), ["step_1.pt"]);
    } finally {
      clearInterval(writer);
    }
    await becomes(tab.paths, ["step_2.pt", "step_1.pt"]);
    assert.deepEqual(
      unzip("-p", await tab.download("Download zip"), "step_2.pt"),
      readFileSync(join(folder, "step_2.pt")),
    );
  });
});
