// The folders in testdata were written by PyTorch, in everyday training scripts.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, truncateSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { folderOf, membersOf, runOf, scalar, unzip } from "./files.js";
import { cli, inWorker, root, scratch } from "./harness.js";
import { becomes, suite } from "./suite.js";

const fixture = (name) => join(root, "e2e", "testdata", name);
const epoch = (number) => `checkpoints/checkpoint_epoch_${number}.pth`;

function printedRun() {
  const folder = join(scratch(), "run");
  cpSync(fixture("plain-log"), folder, { recursive: true });
  return folder;
}

/** The log counts epochs from 0, and nothing says whether the names do. The best logged epoch is 3. */
function ambiguousRun() {
  const log = Buffer.concat([5, 4, 6, 1, 3, 7].map((loss, step) => scalar(step, "val_loss", loss)));
  const folder = folderOf({ "events.out.tfevents.1": log, "epoch_2.pt": "2", "epoch_3.pt": "3", "epoch_4.pt": "4" });
  for (const name of ["events.out.tfevents.1", "epoch_2.pt", "epoch_3.pt", "epoch_4.pt"])
    utimesSync(join(folder, name), 1e9, 1e9);
  return folder;
}

const first = async (tab) => (await tab.paths())[0];

describe("evidence", () => {
  const { tab: open, ranked } = suite();

  it("names a guess's rival, and takes either reading with one click", async () => {
    const tab = await ranked(ambiguousRun());
    const guessed = await first(tab);
    const [rival] = (await tab.says(/then leads/, ".rival")).match(/epoch_\d\.pt/);
    assert.deepEqual([guessed, rival].sort(), ["epoch_2.pt", "epoch_3.pt"]);
    await tab.page.click(".rival");
    await becomes(() => first(tab), rival);
    assert.deepEqual(await tab.texts(".pill"), ["Sure"]);
    await tab.click("Undo the correction");
    await becomes(() => first(tab), guessed);
    await tab.click("This reading is right");
    await becomes(() => tab.texts(".pill"), ["Sure"]);
    assert.equal(await first(tab), guessed);
  });

  it("takes a scale, and shows a correction that fits nothing as an error", async () => {
    const files = {
      "metrics.csv": "step,val_loss\n10,3\n20,1\n30,2\n",
      "step_20.pt": "a",
      "step_40.pt": "b",
      "step_60.pt": "c",
    };
    const tab = await ranked(folderOf(files));
    await tab.click("Correct how names are tied to steps");
    await tab.fill("Scale", 0.5);
    await becomes(tab.paths, ["step_40.pt", "step_60.pt", "step_20.pt"]);
    await tab.fill("Offset", 100000);
    await tab.says(/without your correction/, "[role=alert]");
  });

  it("places files by their times", async () => {
    const folder = ambiguousRun();
    const slow = Buffer.concat(
      [5, 4, 1, 3, 6, 7].map((loss, step) => scalar(step, "val_loss", loss, 1.7e9 + 60 * step)),
    );
    for (const offset of [0, 1]) {
      folderOf({ "events.out.tfevents.1": slow }, folder);
      utimesSync(join(folder, "events.out.tfevents.1"), 1.7e9 + 300, 1.7e9 + 300);
      for (const number of [2, 3, 4]) {
        const saved = 1.7e9 + 60 * (number - offset) + 0.25;
        utimesSync(join(folder, `epoch_${number}.pt`), saved, saved);
      }
      const tab = await ranked(folder);
      assert.deepEqual([await first(tab), await tab.texts(".pill")], [`epoch_${2 + offset}.pt`, ["Sure"]]);
    }
  });

  it("ranks a folder with no log by what is inside, with twins on one row, and again after a reload", async () => {
    const folder = printedRun();
    rmSync(join(folder, "train.log"));
    const tab = await ranked(folder);
    const paths = await tab.paths();
    assert.deepEqual(paths, [9, 11, 10, 12, 8].map(epoch));
    await tab.says(/same weights as model_best\.pth/, '[aria-label="Ranking"]');
    await tab.saved();
    await tab.page.reload();
    await becomes(tab.paths, paths);
  });

  it("names a checkpoint that is cut short, and lets nobody tick it", async () => {
    const folder = printedRun();
    truncateSync(join(folder, epoch(11)), 9000);
    const tab = await ranked(folder);
    await tab.says(/checkpoint_epoch_11\.pth.*cut/, '[aria-label="Not ranked"]');
    assert.equal(await (await tab.control(`Include ${epoch(11)}`)).evaluate((box) => box.disabled), true);
    assert.ok(!membersOf(await tab.download("Download zip")).includes(epoch(11)));
  });

  it("reads only the ends of a large checkpoint to rank it", async () => {
    const folder = printedRun();
    for (const number of [8, 9, 10, 11, 12]) {
      const whole = readFileSync(join(folder, epoch(number)));
      folderOf({ [epoch(number)]: whole.subarray(0, 4096) }, folder);
      truncateSync(join(folder, epoch(number)), 4e9);
    }
    const count = `for (const way of ["stream", "arrayBuffer"]) {
      const read = Blob.prototype[way];
      Blob.prototype[way] = function () {
        self.bytesRead = (self.bytesRead ?? 0) + this.size;
        return read.call(this);
      };
    }`;
    const tab = await open(inWorker(count));
    await tab.drop(folder);
    await tab.says(/checkpoint_epoch_12\.pth.*cut/, '[aria-label="Not ranked"]');
    const counts = await Promise.all(tab.page.workers().map((worker) => worker.evaluate(() => self.bytesRead ?? 0)));
    assert.ok(counts[0] + counts[1] < 10e6, counts.join());
  });
});

for (const browser of ["chromium", "firefox"]) {
  describe(`other records of a run in ${browser}`, () => {
    const shared = suite(browser);
    const { ranked } = shared;

    it("shows a printed line with what was read from it", async () => {
      const tab = await ranked(printedRun());
      await tab.says(/train\.log, line \d+.*Epoch \[\d+\/12\] Train Loss.*Read as epoch \d+/, ".excerpt");
      await tab.fill("Metric", "Val Loss");
      await becomes(() => first(tab), epoch(11));
    });

    it("reads by a pattern, which a reload keeps, and says what is wrong with a bad one", async () => {
      const { "zz/metrics.csv": _, ...weights } = runOf([3, 1, 2]);
      const tab = await shared.tab();
      await tab.drop(folderOf({ ...weights, "train.log": "<1|3.5>\n<2|1.5>\n<3|2.5>\n" }));
      await tab.click("Read lines by a pattern");
      await tab.fill("Pattern", "<(");
      await tab.click("Read again");
      await tab.says(/pattern/i, ".toast.failed");
      await tab.fill("Pattern", String.raw`<(?P<step>\d+)\|(?P<val_loss>[\d.]+)>`);
      await tab.click("Read again");
      await becomes(tab.paths, ["step_2.pt", "step_3.pt", "step_1.pt"]);
      await tab.saved();
      await tab.page.reload();
      assert.match(await (await tab.control("Pattern")).evaluate((input) => input.value), /val_loss/);
    });

    it("ranks a zip, a tar and a tar.gz, and packs from them", async () => {
      const [unpacked, packed] = [scratch(), scratch()];
      unzip("-q", fixture("colab.zip"), "-d", unpacked);
      for (const name of ["run.tar", "run.tar.gz"])
        execFileSync("tar", ["-caf", join(packed, name), "-C", unpacked, "."]);
      for (const archive of [fixture("colab.zip"), join(packed, "run.tar"), join(packed, "run.tar.gz")]) {
        const tab = await ranked(archive);
        assert.match(await first(tab), /^(colab\.zip|run\.tar|run\.tar\.gz)\/ckpt\/epoch_10\.pth$/);
        const zip = await tab.download("Download zip");
        assert.match(unzip("-t", zip).toString(), /No errors/);
        assert.deepEqual(unzip("-p", zip, "*/epoch_10.pth"), readFileSync(join(unpacked, "ckpt/epoch_10.pth")));
      }
    });

    it("fetches the SQLite module only for a database, and reads that as the CLI does", async () => {
      const fetched = () => shared.site.requests.filter((line) => line.includes("sqlite")).length;
      const tab = await ranked(folderOf(runOf([2, 1])));
      await tab.page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
      assert.equal(fetched(), 0);
      await tab.closeWorkspace();
      const folder = folderOf({ "loss_log.db": readFileSync(join(root, "parser/sqlite/testdata/loss_log.db")) });
      await tab.drop(folder);
      const exported = readFileSync(await tab.download("Curves", "Export", "Everything as CSV"), "utf8");
      assert.match(exported, /loss/);
      assert.equal(exported, execFileSync(cli, ["scalars", folder, "--raw"]).toString());
      assert.equal(fetched(), 1);
    });
  });
}

describe("a database", () => {
  const shared = suite();

  it("gets a note when its module cannot be fetched, and is read once it can", async () => {
    shared.site.intercept = (request, response) => request.url.includes("sqlite") && response.writeHead(503).end();
    const folder = folderOf({ "loss_log.db": readFileSync(join(root, "parser/sqlite/testdata/loss_log.db")) });
    const tab = await shared.tab();
    await tab.drop(folder);
    await tab.says(/loss_log\.db.*reader for databases could not be loaded/, ".notes");
    shared.site.intercept = () => false;
    await tab.drop(folder);
    await tab.says(/[1-9]\d* points/, "header");
  });
});
