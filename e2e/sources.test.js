import assert from "node:assert/strict";
import { appendFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { folderOf, membersOf, runOf, unzip } from "./files.js";
import { corpus, scratch } from "./harness.js";
import { becomes, suite } from "./suite.js";

/** Stands the browser's private folder in for the one that a user picks. */
const pickPrivateFolder = (page) =>
  page.evaluateOnNewDocument(() => {
    window.showDirectoryPicker = async () =>
      (await navigator.storage.getDirectory()).getDirectoryHandle("run", { create: true });
  });

const writePrivately = (tab, files) =>
  tab.page.evaluate(async (files) => {
    for (const [path, text] of Object.entries(files)) {
      const handle = await (await showDirectoryPicker()).getFileHandle(path, { create: true });
      await new Blob([text]).stream().pipeTo(await handle.createWritable());
    }
  }, files);

describe("sources", () => {
  const { tab: open, ranked } = suite();

  it("zips the example after a reload, and gives it up for the user's run", async () => {
    const tab = await open();
    await tab.click("Try an example");
    await tab.saved();
    await tab.page.reload();
    assert.equal(membersOf(await tab.download("Download zip")).length, 6);
    await tab.drop(folderOf(runOf([8, 7])));
    await becomes(tab.paths, ["step_2.pt", "step_1.pt"]);
    assert.match(await tab.download("Download zip"), /run-best\.zip$/);
  });

  it("lists a stray photo, which names nothing and can be removed", async () => {
    const tab = await open();
    await tab.drop(join(folderOf({ "photo.jpg": "JFIF" }), "photo.jpg"));
    await tab.says(/photo\.jpg/, ".sources");
    await tab.drop(folderOf(runOf([2, 1])));
    await tab.says(/2 checkpoints/, "header");
    assert.match(await tab.download("Download zip"), /\/run-best\.zip$/);
    await tab.click("Sources", "Remove photo.jpg");
    await becomes(() => tab.texts(".sources .middle"), ["run"]);
    await tab.click("Sources", "Remove run");
    await tab.says(/Drop a training folder/, "h1");
  });

  it("reconnects a folder handle with one click", async () => {
    const tab = await open(pickPrivateFolder);
    const files = { "metrics.csv": "step,val_loss\n1,7\n2,5\n", "step_1.pt": "a", "step_2.pt": "b" };
    await writePrivately(tab, files);
    // Following a picked folder asks for its handle.
    await tab.pick(folderOf(files));
    await tab.answered("follow", () => tab.click("Follow"));
    await tab.saved();
    await tab.page.reload();
    await tab.click("Reconnect folder");
    await becomes(() => tab.texts(".banner"), []);
    assert.equal(membersOf(await tab.download("Download zip"))[0], "step_2.pt");
  });

  it("says that a folder added by the button is not followed, and follows it once it is chosen for that", async () => {
    const tab = await ranked(folderOf(runOf([2, 3]), join(scratch(), "first")), pickPrivateFolder);
    await tab.click("Follow");
    const files = { "metrics.csv": "step,val_loss\n1,7\n2,5\n" };
    await writePrivately(tab, files);
    await tab.pick(folderOf(files));
    await tab.says(/Not followed: run/, ".banner");
    await tab.click("Choose it for following");
    await becomes(() => tab.texts(".banner"), []);
    await writePrivately(tab, { "metrics.csv": `${files["metrics.csv"]}3,4\n` });
    await tab.says(/2 runs.* 5 points/, "header");
  });

  it("saves what following found, and takes its banner down when following goes on", async () => {
    const folder = folderOf(runOf([2, 1]));
    const tab = await ranked(folder);
    await tab.click("Follow");
    appendFileSync(join(folder, "zz/metrics.csv"), "3,4\n");
    await tab.says(/3 points/, "header");
    rmSync(folder, { recursive: true });
    assert.doesNotMatch(await tab.says(/Following has stopped/, ".banner"), /readdir|Error/);
    folderOf(runOf([2, 1, 4]), folder);
    await tab.click("Follow");
    await becomes(() => tab.texts(".banner"), []);
    await tab.says(/3 checkpoints/, "header");
    await tab.saved();
    await tab.page.reload();
    await tab.says(/3 checkpoints · 3 points/, "header");
  });

  it("says that the browser hides links where the weights may be behind one", async () => {
    const { "zz/metrics.csv": log, ...weights } = runOf([2, 1]);
    const folder = folderOf({ "metrics.csv": log });
    symlinkSync(folderOf(weights), join(folder, "checkpoints"));
    await (await ranked(folder)).says(/browser hides symbolic links/, "aside");
  });

  it("puts a wrong setting and a vanished folder into words", async () => {
    const tab = await ranked(folderOf(runOf([2, 1])));
    await tab.fill("Keep", "1e30");
    await tab.says(/^The setting "top" must be a whole number/, "[role=alert]");
    const gone = folderOf(runOf([1]), join(scratch(), "gone"));
    await tab.page.evaluate(() => {
      const readEntries = (_, fail) => fail(new DOMException("", "NotFoundError"));
      DataTransferItem.prototype.webkitGetAsEntry = () => ({
        name: "gone",
        isDirectory: true,
        createReader: () => ({ readEntries }),
      });
    });
    await tab.drop(gone);
    assert.doesNotMatch(await tab.says(/gone/, "[role=alert]"), /readdir|Error/);
  });
});

describe("choosing here and packing there", () => {
  const { tab: open, ranked } = suite();

  for (const [name, logs, weights] of [
    ["megatron", "tensorboard", "checkpoints"],
    ["keras-hdf5", "logs", "checkpoints"],
  ]) {
    it(`packs from the manifest of ${name}'s logs what the whole folder would`, async () => {
      const whole = await ranked(corpus(name));
      const names = async (tab) => (await tab.ticked()).map((path) => path.split("/").at(-1));
      const manifest = await (await ranked(join(corpus(name), logs))).download("Download manifest");
      for (const order of [
        [manifest, join(corpus(name), weights)],
        [join(corpus(name), weights), manifest],
      ]) {
        const tab = await open();
        for (const path of order) await tab.answered("add", () => tab.drop(path));
        await becomes(() => names(tab), await names(whole));
      }
    });
  }

  it("lets a missing entry be unticked, and names a damaged manifest", async () => {
    const folder = folderOf(runOf([4, 1, 3, 2]));
    const manifest = join(scratch(), "manifest.json");
    const text = unzip("-p", await (await ranked(folder)).download("Download zip"), "manifest.json");
    rmSync(join(folder, "step_4.pt"));
    const tab = await ranked(folder);
    writeFileSync(manifest, text.subarray(0, 200));
    await tab.drop(manifest);
    assert.doesNotMatch(await tab.says(/manifest\.json.*(damaged|cut)/, ".toast.failed"), /unmarshal|unexpected/);
    writeFileSync(manifest, text);
    await tab.drop(manifest);
    await tab.says(/step_4\.pt was not found/, ".missing");
    await tab.page.click(".missing input");
    await becomes(() => tab.texts(".missing"), []);
    assert.deepEqual(membersOf(await tab.download("Download zip")).slice(0, 3), [
      "step_2.pt",
      "step_3.pt",
      "manifest.json",
    ]);
  });
});
