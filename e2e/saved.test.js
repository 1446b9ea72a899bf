import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { folderOf, membersOf, runOf } from "./files.js";
import { corpus, eventually, inWorker, root, scratch, serve } from "./harness.js";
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

describe("saved work", () => {
  const shared = suite();
  const { tab: open, ranked } = shared;

  it("comes back on a reload, and asks for the folder before zipping", async () => {
    const folder = folderOf(runOf([4, 1, 3, 2]));
    const tab = await open();
    await tab.pick(folder);
    await tab.fill("Keep", 1);
    await becomes(tab.ticked, ["step_2.pt"]);
    await tab.answered("toggle", () => tab.click("Include step_1.pt"));
    await becomes(tab.ticked, ["step_2.pt", "step_1.pt"]);
    await tab.saved();
    await eventually(() => assert.match(tab.page.url(), /top=1/));
    await tab.page.reload();
    await becomes(tab.ticked, ["step_2.pt", "step_1.pt"]);
    await tab.click("Download zip");
    await tab.says(/choose or drop the folder again/, "[role=alert]");
    const chooseAgain = await tab.page.waitForSelector(".banner input[webkitdirectory]");
    await chooseAgain.uploadFile(folderOf(runOf([7, 8])));
    await tab.says(/That run holds other files.*Nothing was changed/, "[role=alert]");
    assert.deepEqual(await tab.ticked(), ["step_2.pt", "step_1.pt"]);
    await tab.pick(folder);
    await becomes(() => tab.texts(".banner"), []);
    assert.deepEqual(membersOf(await tab.download("Download zip")).slice(0, 2), ["step_2.pt", "step_1.pt"]);
  });

  it("is saved although getting a zip ready looks at more files", async () => {
    const tab = await ranked(corpus("keras-hdf5"));
    await tab.saved();
    await tab.download("Download zip");
    await tab.answered("update", () => tab.fill("Keep", 5));
    await tab.saved();
  });

  it("keeps runs of one name apart, and gives a run that is dropped again its ticks", async () => {
    const folders = [
      [9, 1, 2, 3, 4],
      [9, 8, 7, 6, 5],
    ].map((losses) => folderOf(runOf(losses), join(scratch(), "results")));
    const a = await ranked(folders[0]);
    await a.answered("toggle", () => a.click("Include step_2.pt"));
    await a.closeWorkspace();
    const b = await ranked(folders[1]);
    await b.saved();
    const again = await ranked(folders[0]);
    assert.deepEqual(await again.ticked(), ["step_3.pt", "step_4.pt"]);
    await again.closeWorkspace();
    await again.says(/(?=.*best step_2\.pt, val_loss 1)(?=.*best step_5\.pt, val_loss 5)/, ".recents");
    assert.equal((await again.texts(".recents li")).length, 2);
  });

  it("deletes one entry on a double click, undoes that, and survives a damaged record", async () => {
    const keys = [];
    for (const [name, losses] of [
      ["first", [1, 2]],
      ["second", [3, 2]],
    ]) {
      const tab = await ranked(folderOf(runOf(losses), join(scratch(), name)));
      await tab.saved();
      keys.push(tab.workspace());
    }
    const home = await open();
    await home.says(/second.*\d+ k?B.*first.*\d+ k?B/, ".recents");
    await inStore(home, "snapshots", "put", [80, 79, 68], keys[0]);
    await home.click("first");
    await home.says(/saved workspace is damaged/, "[role=alert]");
    await (await home.control("Delete second")).click({ count: 2, delay: 100 });
    await home.control("Undo deleting second");
    assert.deepEqual(await inStore(home, "snapshots", "getAllKeys"), [keys[0]]);
    await home.click("Undo deleting second", "second");
    await becomes(home.paths, ["step_2.pt", "step_1.pt"]);
    await home.click("Close", "Delete all");
    await becomes(() => inStore(home, "snapshots", "count"), 0);
  });

  it("saves once a slow database has opened", async () => {
    // An upgrade that is under way elsewhere holds up every opening, and leaves no database when it is aborted.
    const holder = await open(undefined, `${shared.site.url}notices.txt`);
    await holder.page.evaluate(
      () =>
        new Promise((holding) => {
          indexedDB.open("podium").onupgradeneeded = ({ target }) => {
            const store = target.result.createObjectStore("held");
            const hold = () =>
              window.released ? target.transaction.abort() : store.count().addEventListener("success", hold);
            holding(hold());
          };
        }),
    );
    const tab = await ranked(folderOf(runOf([2, 1])));
    await sleep(2500);
    await holder.page.evaluate(() => Object.assign(window, { released: true }) && null);
    await tab.saved();
    await tab.page.reload();
    await becomes(tab.paths, ["step_2.pt", "step_1.pt"]);
  });

  it("mends a database that was left with no stores", async () => {
    const maker = await open(undefined, `${shared.site.url}notices.txt`);
    await maker.page.evaluate(
      () =>
        new Promise((made) =>
          indexedDB.open("podium", 1).addEventListener("success", ({ target }) => made(target.result.close())),
        ),
    );
    const tab = await ranked(folderOf(runOf([2, 1])));
    await tab.saved();
    await tab.page.reload();
    await becomes(tab.paths, ["step_2.pt", "step_1.pt"]);
  });

  it("shows the cached page when the server fails, hangs or stops halfway", async () => {
    const tab = await open();
    await tab.page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    for (const fail of [
      (response) => response.writeHead(503).end("down"),
      () => true,
      (response) => response.writeHead(200).write("<html>") || true,
    ]) {
      shared.site.intercept = (request, response) => request.url === "/podium/" && fail(response);
      await tab.page.reload();
      await tab.says(/Drop a training folder/, "h1");
    }
  });

  it("opens what the first release stored", async () => {
    const tab = await ranked(folderOf(runOf([1])));
    await tab.saved();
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
