import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { folderOf, membersOf, runOf } from "./files.js";
import { eventually, inWorker, root, scratch, serve } from "./harness.js";
import { becomes, suite } from "./suite.js";

/** Makes one request of one of Podium's stores. A Blob is given as an array of bytes. */
const inStore = (tab, store, method, ...args) =>
  tab.page.evaluate(
    async (store, method, args) => {
      const done = (request) =>
        new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
      if ((await indexedDB.databases()).length === 0) return undefined;
      const given = args.map((arg) => (Array.isArray(arg) ? new Blob([new Uint8Array(arg)]) : arg));
      return done(
        (await done(indexedDB.open("podium")))
          .transaction(store, "readwrite")
          .objectStore(store)
          [method](...given),
      );
    },
    store,
    method,
    args,
  );

const idOf = (tab) => new URLSearchParams(new URL(tab.page.url()).hash.slice(1)).get("workspace");
const savedWith = (tab, pattern) =>
  eventually(async () => assert.match(await inStore(tab, "settings", "get", idOf(tab)), pattern));

describe("saved work", () => {
  const shared = suite();
  const { tab: open, ranked } = shared;

  it("comes back on a reload, and asks for the folder before zipping", async () => {
    const folder = folderOf(runOf([4, 1, 3, 2]));
    const tab = await open();
    await tab.pick(folder);
    await tab.fill("Keep", 1);
    await tab.click("Include step_1.pt");
    await savedWith(tab, /step_1\.pt/);
    await eventually(() => assert.match(tab.page.url(), /top=1/));
    await tab.page.reload();
    await becomes(tab.ticked, ["step_2.pt", "step_1.pt"]);
    await tab.click("Download zip");
    await tab.says(/choose or drop the folder again/, "[role=alert]");
    await tab.control("Choose the folder again");
    await tab.pick(folder);
    await becomes(() => tab.texts(".banner"), []);
    assert.deepEqual(membersOf(await tab.download("Download zip")).slice(0, 2), ["step_2.pt", "step_1.pt"]);
  });

  it("reconnects a folder handle with one click", async () => {
    const tab = await open((page) =>
      page.evaluateOnNewDocument(() => {
        window.showDirectoryPicker = async () =>
          (await navigator.storage.getDirectory()).getDirectoryHandle("run", { create: true });
      }),
    );
    const files = { "metrics.csv": "step,val_loss\n1,7\n2,5\n", "step_1.pt": "a", "step_2.pt": "b" };
    await tab.page.evaluate(async (files) => {
      for (const [path, text] of Object.entries(files)) {
        const handle = await (await showDirectoryPicker()).getFileHandle(path, { create: true });
        await new Blob([text]).stream().pipeTo(await handle.createWritable());
      }
    }, files);
    // Following a picked folder asks for its handle.
    await tab.pick(folderOf(files));
    await tab.click("Follow");
    await becomes(async () => (await inStore(tab, "handles", "get", idOf(tab)))?.length, 1);
    await tab.page.reload();
    await tab.click("Reconnect folder");
    await becomes(() => tab.texts(".banner"), []);
    assert.equal(membersOf(await tab.download("Download zip"))[0], "step_2.pt");
  });

  it("lists, opens and deletes the work of two tabs, and survives a damaged record", async () => {
    const home = await open();
    await home.click("Delete all");
    const ids = [];
    for (const [name, losses] of [
      ["first", [1, 2]],
      ["second", [3, 2]],
    ]) {
      const tab = await ranked(folderOf(runOf(losses), join(scratch(), name)));
      await savedWith(tab, /workspace/);
      ids.push(idOf(tab));
    }
    await home.page.bringToFront();
    await home.page.reload();
    await home.says(/second.*\d+ B.*first.*\d+ B/, ".recents");
    await inStore(home, "snapshots", "put", [80, 79, 68], ids[0]);
    await home.click("first");
    await home.says(/saved workspace is damaged/, "[role=alert]");
    await home.click("Delete first", "second");
    await becomes(home.paths, ["step_2.pt", "step_1.pt"]);
    await home.click("Close", "Delete all");
    await becomes(() => inStore(home, "snapshots", "count"), 0);
  });

  it("opens what the first release stored", async () => {
    const tab = await ranked(folderOf(runOf([1])));
    await savedWith(tab, /workspace/);
    await inStore(tab, "snapshots", "put", [...readFileSync(join(root, "testdata/stored/snapshot-1.bin"))], "first");
    await inStore(tab, "entries", "put", '{"id":"first","name":"of old","size":1000,"saved":1798848000000}', "first");
    await inStore(tab, "settings", "put", '{"top":1,"smoothing":0.6,"picks":{"ckpt/step_10.pt":true}}', "first");
    await tab.click("Close", "of old");
    await becomes(tab.ticked, ["ckpt/step_20.pt", "ckpt/step_10.pt"]);
  });

  it("ranks and zips when storage is full, refused or absent", async () => {
    const fullDisk = async (page) => {
      const origin = new URL(shared.site.url).origin;
      const session = await page.createCDPSession();
      await session.send("Storage.clearDataForOrigin", { origin, storageTypes: "all" });
      await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
    };
    for (const setUp of [
      fullDisk,
      inWorker('indexedDB.open = () => { throw new DOMException("no", "SecurityError") };'),
      inWorker('Object.defineProperty(self, "indexedDB", { value: undefined });'),
    ]) {
      const tab = await ranked(folderOf(runOf([2, 1])), setUp);
      await tab.says(/could not be kept for a reload/);
      assert.equal(membersOf(await tab.download("Download zip"))[0], "step_2.pt");
    }
  });

  it("works offline after one visit, and moves to a new release whole", async () => {
    const site = await serve();
    const controlled = (tab) => tab.page.evaluate(() => navigator.serviceWorker.ready.then(() => caches.keys()));
    const tab = await open(undefined, site.url);
    const [oldCache] = await controlled(tab);

    // The next release differs in its script, and so in that file's name and in the page.
    site.folder = scratch();
    cpSync(join(root, "dist"), site.folder, { recursive: true });
    const script = readdirSync(site.folder).find((name) => /^main-.*\.js$/.test(name));
    renameSync(join(site.folder, script), join(site.folder, "main-next.js"));
    for (const name of ["index.html", "offline.js"]) {
      const text = readFileSync(join(site.folder, name), "utf8");
      writeFileSync(join(site.folder, name), text.replaceAll(script, "main-next.js").replace(/page-\w+/, "page-next"));
    }
    await tab.page.reload();
    await becomes(() => controlled(tab), [oldCache.replace(/page-\w+/, "page-next")]);

    site.close();
    await tab.page.reload();
    assert.equal(await tab.page.$eval("script", (element) => element.getAttribute("src")), "main-next.js");
    await tab.click("Try an example");
    await becomes(async () => (await tab.ticked()).length, 3);
  });
});
