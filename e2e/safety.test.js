import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { folderOf, runOf, scalar } from "./files.js";
import { corpus, exposeMemory, inWorker, root, serve } from "./harness.js";
import { becomes, suite } from "./suite.js";

describe("privacy and failure", () => {
  const shared = suite();

  it("asks for nothing but its own files", async () => {
    const requested = [];
    const tab = await shared.ranked(corpus("torch-new-style"), (page) =>
      page.on("request", (request) => requested.push(request.url())),
    );
    await tab.download("Download zip");
    await tab.click("Curves", "Runs", "Compare");
    await tab.page.waitForSelector(".sample img");
    const own = ["", ...readdirSync(join(root, "dist"))];
    assert.ok(requested.some((url) => url.endsWith(".wasm.zst")));
    assert.deepEqual(
      requested.filter((url) => !url.startsWith("blob:") && !own.includes(url.replace(shared.site.url, ""))),
      [],
    );
    assert.deepEqual(
      shared.site.requests.filter((line) => !own.includes(line.replace("GET /podium/", ""))),
      [],
    );
  });

  it("is barred from another origin, and so are its workers", async (t) => {
    const other = await serve();
    t.after(other.close);
    const tab = await shared.ranked(corpus("lightning"));
    const reach = (url) =>
      fetch(url, { mode: "no-cors" }).then(
        () => "reached",
        () => "barred",
      );
    for (const context of [tab.page, ...tab.page.workers()]) {
      assert.deepEqual(
        [await context.evaluate(reach, shared.site.url), await context.evaluate(reach, other.url)],
        ["reached", "barred"],
      );
    }
    await tab.page.evaluate(
      (src) =>
        Object.assign(new Image(), { src })
          .decode()
          .catch(() => {}),
      other.url,
    );
    assert.deepEqual(other.requests, []);
  });

  it("shows tags and file names as text", async () => {
    const markup = "<img src=x onerror=alert(1)>";
    const log = Buffer.concat([1, 2].map((step) => scalar(step, `val_loss${markup}`, step)));
    const tab = await shared.ranked(
      folderOf({ [`${markup}/events.out.tfevents.1`]: log, [`${markup}/${markup}_step_1.pt`]: "a" }),
    );
    for (const view of ["Ranking", "Curves", "Runs", "Compare"]) {
      await tab.click(view);
      await tab.says(new RegExp(view), "[aria-current=true]");
      await tab.says(/<img src=x/, "main");
      assert.equal(await tab.page.$("img"), null);
    }
  });

  it("says when the engine cannot be loaded, and starts again", async () => {
    shared.site.intercept = (request, response) => request.url.endsWith(".wasm.zst") && response.writeHead(503).end();
    const tab = await shared.tab((page) => page.setBypassServiceWorker(true));
    await tab.says(/could not be loaded.*503/, "[role=alert]");
    shared.site.intercept = () => false;
    await Promise.all([tab.page.waitForNavigation(), tab.click("Start again")]);
    await tab.drop(folderOf(runOf([2, 1])));
    await becomes(tab.paths, ["step_2.pt", "step_1.pt"]);
  });

  it("reuses the memory of a workspace that was closed", async () => {
    const logs = [...Array(40).keys()].map((run) => [
      `run_${run}/events.out.tfevents.1`,
      Buffer.alloc(40 * 50_000, scalar(1, "lr", 1)),
    ]);
    const folder = folderOf({ ...Object.fromEntries(logs), ...runOf([2, 1]) });
    const tab = await shared.tab(async (page) => {
      await exposeMemory(page);
      await inWorker('Object.defineProperty(self, "indexedDB", { value: undefined });')(page);
    });
    const sizes = [];
    while (sizes.length < 4) {
      await tab.drop(folder);
      await tab.says(/2,\d{3},\d{3} points/, "header");
      await tab.says(/could not be kept/);
      sizes.push(await (await tab.engine()).evaluate(() => self.memory.buffer.byteLength));
      await tab.closeWorkspace();
    }
    // A second copy of the points would take 48 MB.
    assert.ok(sizes[3] - sizes[0] < 24e6, sizes.join());
  });

  it("says when the engine runs out of memory, and starts again", async () => {
    const tab = await shared.ranked(folderOf(runOf([2, 1])), exposeMemory);
    await (await tab.engine()).evaluate(() => self.takeAllMemory());
    await tab.drop(folderOf({ "events.out.tfevents.1": Buffer.alloc(46 * 3e6, scalar(1, "val_loss", 1)) }));
    await tab.says(/engine has stopped.*command-line tool.*out of memory/, "[role=alert]");
    await Promise.all([tab.page.waitForNavigation(), tab.click("Start again")]);
    await tab.drop(folderOf(runOf([2, 1])));
    await becomes(tab.paths, ["step_2.pt", "step_1.pt"]);
  });
});
