// Times one job in a new Chromium for `go run ./build bench`, and prints seconds and bytes as JSON.
// usage: node e2e/measure.js JOB FOLDER BEST_CHECKPOINT

import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { exposeMemory, launch, root, serve } from "./harness.js";
import { viewerJobs } from "./measure-viewer.js";

const [job, given, best] = process.argv.slice(2);
const folder = resolve(given);
const figures = {};
const files = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));

/** Runs in the page before its own code. */
function instrument() {
  window.longestTask = 0;
  new PerformanceObserver((list) => {
    for (const task of list.getEntries()) window.longestTask = Math.max(window.longestTask, task.duration / 1000);
  }).observe({ entryTypes: ["longtask"] });
  addEventListener("drop", () => Object.assign(window, { started: performance.now() }), true);
  window.elapsed = () => (performance.now() - window.started) / 1000;
  window.appears = (selector) =>
    new Promise((done) => {
      const look = () => document.querySelector(selector) && done(window.elapsed());
      new MutationObserver(look).observe(document, { subtree: true, childList: true });
      look();
    });
  // Each call's time in the worker, and when the page last heard from it.
  window.calls = {};
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message, transfer) {
    const sent = performance.now();
    const listen = ({ data }) => {
      if (data.type !== "reply" || data.id !== message.id) return;
      this.removeEventListener("message", listen);
      window.calls[message.method] = { seconds: (performance.now() - sent) / 1000, json: data.json.slice(0, 10) };
    };
    if (message.type === "call") this.addEventListener("message", listen);
    post.call(this, message, transfer);
  };
  window.showDirectoryPicker = () => navigator.storage.getDirectory();
}

const site = await serve();
const chromium = await launch();
// A user's browser has long finished its own start.
await sleep(1000);
const tab = await chromium.open(site.url, (page) =>
  Promise.all([exposeMemory(page), page.evaluateOnNewDocument(instrument)]),
);
const { page } = tab;
const ROW = 'table[aria-label="Ranking"] tbody tr';
const answered = (method) =>
  page.waitForFunction((method) => window.calls[method], { polling: 20, timeout: 0 }, method);

/** Drops the folder a second after the page has loaded, and waits for the right ranking. */
async function load() {
  await sleep(
    await page.evaluate(() => performance.getEntriesByType("navigation")[0].loadEventEnd + 1000 - performance.now()),
  );
  await page.evaluate(
    (row) => Object.assign(window, { longestTask: 0, ranked: window.appears(`${row}, [role=alert]`) }) && null,
    ROW,
  );
  await tab.drop(folder);
  figures.page = await page.evaluate(() => window.ranked);
  if (best) assert.equal((await tab.paths())[0], best, (await tab.texts("[role=alert]")).join());
}

/** How much the module's memory has grown since it started. */
const wasmMemory = async () => (await tab.engine()).evaluate(() => self.memory.buffer.byteLength - self.initialSize);

/** Opens a page without Podium, which has the files in `window.files`. */
async function plainPage(paths) {
  site.intercept = (request, response) =>
    request.url === "/plain" && response.end("<!doctype html><input type=file multiple><button>Go</button>");
  const plain = await chromium.open(new URL("/plain", site.url).href);
  await plain.pick(...paths);
  await plain.page.evaluate(() => Object.assign(window, { files: [...document.querySelector("input").files] }) && null);
  return plain;
}

/** A worker streams the event files one after another, and does nothing with them. */
async function bareRead() {
  const logs = files.filter((name) => name.includes("tfevents"));
  if (logs.length === 0 || logs.length > 200 || statSync(logs[0]).size > 2 ** 32) return;
  const plain = await plainPage(logs);
  figures.read = await plain.page.evaluate(async () => {
    const work = async ({ data }) => {
      const started = performance.now();
      let buffer = new ArrayBuffer(2 << 20);
      for (const file of data) {
        const reader = file.stream().getReader({ mode: "byob" });
        // Chromium may otherwise collect the stream in mid-read, and the read would never end.
        self.reader = reader;
        for (let done = false; !done; ) {
          const result = await reader.read(new Uint8Array(buffer));
          [buffer, done] = [result.value.buffer, result.done];
        }
      }
      postMessage((performance.now() - started) / 1000);
    };
    const worker = new Worker(URL.createObjectURL(new Blob([`onmessage = ${work}`])));
    worker.postMessage(window.files);
    return new Promise((done) => worker.addEventListener("message", ({ data }) => done(data)));
  });
}

/** From an action to the chart having been drawn again. */
async function redraw(action) {
  await sleep(700);
  await page.evaluate(() => {
    for (const type of ["mouseup", "input", "click"]) {
      addEventListener(type, () => Object.assign(window, { started: performance.now() }), {
        once: true,
        capture: true,
      });
    }
    window.drawn = new Promise((done) =>
      addEventListener("plotted", () => setTimeout(() => done(window.elapsed())), { once: true }),
    );
  });
  await action();
  return page.evaluate(() => window.drawn);
}

async function timed(work) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

/** From the click to the file being on disk. */
async function saved(inTab, atLeast, ...names) {
  for (const name of names.slice(0, -1)) await inTab.click(name);
  let path;
  const seconds = await timed(async () => {
    path = await inTab.download(names.at(-1));
  });
  assert.ok(statSync(path).size >= atLeast);
  rmSync(path);
  return seconds;
}

const weights = files.filter((name) => name.endsWith(".safetensors"));
const weightBytes = weights.reduce((sum, name) => sum + statSync(name).size, 0);

const jobs = {
  ...viewerJobs({ tab, figures, load, redraw, wasmMemory }),
  async load() {
    await load();
    await sleep(100);
    figures.memory = await wasmMemory();
    figures.longTask = await page.evaluate(() => window.longestTask);
    await page.close();
    await bareRead();
  },

  // Times run from the start of navigation, and the drop comes as soon as the page listens for one.
  async coldStart() {
    figures.ready = await page.evaluate(
      () => performance.getEntriesByType("navigation")[0].domContentLoadedEventEnd / 1000,
    );
    await tab.drop(folder);
    figures.page = await page.evaluate((row) => window.appears(row).then(() => performance.now() / 1000), ROW);
    assert.equal((await tab.paths())[0], best);
  },

  async features() {
    await load();
    figures.save = await timed(() =>
      page.waitForFunction(
        async () => {
          if ((await indexedDB.databases()).length === 0) return false;
          const done = (request) =>
            new Promise((ready) => request.addEventListener("success", () => ready(request.result)));
          return done((await done(indexedDB.open("podium"))).transaction("entries").objectStore("entries").count());
        },
        { polling: 20 },
      ),
    );
    figures.longTask = await page.evaluate(() => window.longestTask);
    figures.metric = await redraw(() => tab.fill("Metric", "lm loss"));
    figures.smoothing = await redraw(() => tab.fill("Smoothing", 0.99));
    const { x, y, width } = await page.evaluate(() =>
      document.querySelector(".plot-area").getBoundingClientRect().toJSON(),
    );
    await page.mouse.move(x + 0.05 * width, y + 50);
    await page.mouse.down();
    await page.mouse.move(x + 0.95 * width, y + 50, { steps: 3 });
    figures.zoom = await redraw(() => page.mouse.up());
    figures.curves = await redraw(() => tab.click("Curves"));
    figures.export = await saved(tab, 1000, "Export", "Everything as CSV");
    await tab.drop(`${folder}.golden.json`);
    figures.check = await page.evaluate(() => window.appears(".verdict.passed"));

    await tab.click("Ranking", "Follow");
    await answered("refresh");
    // Appending the log's own first record changes no point, so the input stays as it was.
    const log = files.find((name) => name.includes("tfevents"));
    const { size } = statSync(log);
    writeFileSync(log, readFileSync(log).subarray(0, 40), { flag: "a" });
    await page.waitForFunction(() => window.calls.refresh.json !== "null", { polling: 20 });
    figures.live = await page.evaluate(() => window.calls.refresh.seconds);
    await tab.click("Follow");
    truncateSync(log, size);

    await sleep(2500);
    await page.reload();
    await page.waitForSelector(ROW);
    figures.reopen = await page.evaluate(() => performance.now() / 1000);
  },

  // The click comes at once, before Podium has had time to take the checksums in the background.
  async zipOnly() {
    await load();
    figures.page = figures.zip = await saved(tab, weightBytes, "Download zip");
    figures.memory = await wasmMemory();
    figures.longTask = await page.evaluate(() => window.longestTask);
  },

  async average() {
    await load();
    figures.average = await saved(tab, statSync(join(folder, best)).size / 2, "More", "Download average");
  },

  async handOver() {
    await jobs.zipOnly();
    figures.zipAgain = await saved(tab, weightBytes, "Download zip");
    figures.average = await saved(tab, weightBytes / 3 - 1000, "More", "Download average");
    await tab.click("More");
    figures.copy = await timed(() => tab.click("Save to folder").then(() => answered("copy")));
    await page.close();
    const plain = await plainPage(weights);
    const source = readFileSync(join(root, "node_modules/client-zip/index.js"), "utf8");
    await plain.page.evaluate(async (source) => {
      const { downloadZip } = await import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
      document.querySelector("button").onclick = async () => {
        const href = URL.createObjectURL(await downloadZip(window.files).blob());
        Object.assign(document.createElement("a"), { href, download: "peer.zip" }).click();
      };
    }, source);
    figures.clientZip = await saved(plain, weightBytes, "Go");
  },
};

try {
  await jobs[job]();
  console.log(JSON.stringify(figures));
} finally {
  await chromium.browser.close();
  site.close();
}
