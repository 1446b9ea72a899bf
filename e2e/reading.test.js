import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { folderOf, prose, scalar } from "./files.js";
import { cli, inWorker } from "./harness.js";
import { becomes, suite } from "./suite.js";

const LOG = "events.out.tfevents.1";
const range = (count) => [...Array(count).keys()];

/** Runs whose logs all differ in length. The higher a run's number, the worse its one checkpoint. */
function sweepOf(runs, filler = 0) {
  const files = {};
  for (const run of range(runs)) {
    const point = scalar(1, "lr", run);
    files[`run_${run}/${LOG}`] = Buffer.concat([
      Buffer.alloc(point.length * (run + filler), point),
      scalar(1, "val_loss", run + 1),
    ]);
    files[`run_${run}/step_1.pt`] = `weights ${run}`;
  }
  return files;
}

const bestOf = (runs) => runs.map((run) => `run_${run}/step_1.pt`);

/** Small logs, and a large one in which stretches of points lie between media that are read through or jumped over. */
function mixedFolder() {
  const stretches = [0, 3e6, 40e3, 3e6, 3e6, 600e3, 5e6].flatMap((size, stretch) => [
    prose(stretch, "notes", "x".repeat(size)),
    ...range(stretch % 3 ? 3 : 30_000).map((i) => scalar(stretch * 30_000 + i, "loss", i % 97)),
  ]);
  return folderOf({ ...sweepOf(40), [`large/${LOG}`]: Buffer.concat(stretches) });
}

async function assertReadAsByTheCLI(tab, folder) {
  const exported = readFileSync(await tab.download("Curves", "Export", "Everything as CSV"));
  assert.ok(exported.length > 1e6);
  assert.ok(exported.equals(execFileSync(cli, ["scalars", folder, "--raw"], { maxBuffer: 1 << 28 })));
}

for (const browser of ["chromium", "firefox"]) {
  describe(`reading files in ${browser}`, () => {
    const shared = suite(browser);

    it("gets every point of small logs, and of one with large media", async () => {
      const folder = mixedFolder();
      await assertReadAsByTheCLI(await shared.ranked(folder), folder);
    });

    it("gets every point of a long log from several streams, when one is too slow", async () => {
      const slowDown = `const { stream } = Blob.prototype, { read } = ReadableStreamBYOBReader.prototype;
        Blob.prototype.stream = function () {
          if (this.size > 1e6) new BroadcastChannel("test").postMessage("opened");
          return stream.call(this);
        };
        let reads = 0;
        ReadableStreamBYOBReader.prototype.read = async function (view) {
          if (++reads < 20) await new Promise((later) => setTimeout(later, 100));
          return read.call(this, view);
        };`;
      const note = prose(0, "notes", "x".repeat(200_001));
      const records = range(1500).flatMap((i) => [note, ...range(70).map((j) => scalar(70 * i + j, "loss", j))]);
      const folder = folderOf({ [LOG]: Buffer.concat(records) });
      const tab = await shared.tab(inWorker(slowDown));
      await tab.page.evaluate(() => {
        Object.assign(window, { opened: 0, channel: new BroadcastChannel("test") });
        window.channel.onmessage = () => window.opened++;
      });
      await tab.drop(folder);
      await assertReadAsByTheCLI(tab, folder);
      // The first stream, and two rounds of four.
      assert.equal(await tab.page.evaluate(() => window.opened), 9);
    });

    it("keeps small logs apart when one has grown since it was picked", async () => {
      // They fill several chunks of one stream, and the one that grows is in a later chunk.
      const folder = folderOf(sweepOf(12, 20_000));
      const tab = await shared.tab();
      await tab.page.evaluate(() => {
        const post = Worker.prototype.postMessage;
        const released = new Promise((release) => Object.assign(window, { release }));
        Worker.prototype.postMessage = function (message, transfer) {
          window.held ||= message.found?.some(({ result }) => result?.size > 0);
          (window.held ? released : Promise.resolve()).then(() => post.call(this, message, transfer));
        };
      });
      await tab.pick(folder);
      await tab.page.waitForFunction(() => window.held);
      appendFileSync(join(folder, "run_5", LOG), scalar(2, "lr", 1));
      await tab.page.evaluate(() => window.release());
      const others = bestOf(range(12).filter((run) => run !== 5));
      await becomes(async () => (await tab.paths()).filter((path) => !path.startsWith("run_5/")), others);
      assert.doesNotMatch((await tab.texts(".notes")).join(), /run_(?!5\/)\d+\/events/);
    });
  });
}

describe("reading files", () => {
  const shared = suite();

  it("does without a reader that brings its own buffer, as Safari must", async () => {
    const refuse = `const { getReader } = ReadableStream.prototype;
      ReadableStream.prototype.getReader = function (options) {
        if (!options) return getReader.call(this);
        new BroadcastChannel("test").postMessage("refused");
        throw new TypeError();
      };`;
    const folder = mixedFolder();
    const tab = await shared.tab(inWorker(refuse));
    await tab.page.evaluate(() => {
      window.channel = new BroadcastChannel("test");
      window.channel.onmessage = ({ data }) => Object.assign(window, { data });
    });
    await tab.drop(folder);
    await assertReadAsByTheCLI(tab, folder);
    assert.equal(await tab.page.evaluate(() => window.data), "refused");
  });

  it("finishes although garbage is collected in mid-read", async () => {
    const folder = folderOf(sweepOf(40, 30_000));
    const tab = await shared.tab();
    await becomes(() => tab.page.workers().length, 2);
    let reading = true;
    const collecting = tab.page.workers().map(async ({ client }) => {
      for (; reading; await sleep(5)) await client.send("HeapProfiler.collectGarbage");
    });
    await tab.drop(folder);
    await becomes(tab.paths, bestOf(range(40))).finally(() => {
      reading = false;
    });
    await Promise.all(collecting);
  });
});
