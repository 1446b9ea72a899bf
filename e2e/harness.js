// Drives the built site in a real browser. `go run ./build test` says where the browsers are.

import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, extname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer from "puppeteer-core";

export const root = resolve(import.meta.dirname, "..");
export const cli = join(root, ".cache", "podium");
export const corpus = (name, ...rest) => join(root, "testdata", "corpus", name, ...(rest.length ? rest : ["run"]));

const scratchRoot = mkdtempSync(join(tmpdir(), "podium-"));
process.on("exit", () => rmSync(scratchRoot, { recursive: true, force: true }));
export const scratch = () => mkdtempSync(join(scratchRoot, "t"));

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".txt": "text/plain",
};

/** Serves a folder under a sub-path, as GitHub Pages does, and records what is asked for. */
export async function serve(folder = join(root, "dist")) {
  const site = { folder, requests: [], intercept: () => false };
  const server = createServer((request, response) => {
    site.requests.push(`${request.method} ${request.url}`);
    if (site.intercept(request, response)) return;
    const name = request.url.match(/^\/podium\/([\w.-]*)$/)?.[1];
    try {
      const content = readFileSync(join(site.folder, name === "" ? "index.html" : name));
      response
        .writeHead(200, { "Content-Type": TYPES[extname(name) || ".html"] ?? "application/octet-stream" })
        .end(content);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  site.url = `http://127.0.0.1:${server.address().port}/podium/`;
  site.close = () => {
    server.close();
    server.closeAllConnections();
  };
  return site;
}

export async function launch(name = "chromium", extraArguments = []) {
  const downloads = scratch();
  const variable = name.toUpperCase();
  if (!process.env[variable]) throw new Error(`Set ${variable} to the browser's path, or use "go run ./build test".`);
  const options = {
    chromium: {
      args: [
        ...["--disable-gpu", "--disable-quic", "--disable-component-update", ...extraArguments],
        ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
      ],
      downloadBehavior: { policy: "allow", downloadPath: downloads },
    },
    firefox: {
      browser: "firefox",
      extraPrefsFirefox: {
        "browser.download.dir": downloads,
        "browser.download.folderList": 2,
        "browser.download.alwaysOpenPanel": false,
        "browser.download.always_ask_before_handling_new_types": false,
      },
    },
  }[name];
  const browser = await puppeteer.launch({
    executablePath: process.env[variable],
    userDataDir: scratch(),
    defaultViewport: { width: 1280, height: 900 },
    protocolTimeout: 600_000,
    ...options,
  });
  return { name, browser, downloads, open: (url, before) => openTab({ name, browser, downloads }, url, before) };
}

/** Polls until check stops throwing, and gives its result. */
export async function eventually(check, timeout = 30_000) {
  for (const deadline = Date.now() + timeout; ; await sleep(20)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

async function openTab(browser, url, before) {
  const page = await browser.browser.newPage();
  const tab = new Tab(browser, page);
  page.on("pageerror", (error) => tab.errors.push(String(error)));
  await before?.(page);
  await page.goto(url);
  return tab;
}

class Tab {
  errors = [];

  constructor(browser, page) {
    Object.assign(this, { browser, page });
  }

  /** A real drop in Chromium. Firefox cannot be sent one, so there the same paths go through the pickers. */
  async drop(...paths) {
    if (this.browser.name !== "chromium") return this.pick(...paths);
    this.session ??= await this.page.createCDPSession();
    const data = { items: [], files: paths, dragOperationsMask: 1 };
    // On the logo: a drop is lost if a redraw removes the element that was last dragged over.
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await this.session.send("Input.dispatchDragEvent", { type, x: 70, y: 20, data });
    }
  }

  async pick(...paths) {
    const folder = statSync(paths[0]).isDirectory();
    if (folder && this.browser.name === "firefox") return this.pickAsFolder(paths[0]);
    const input = await this.page.waitForSelector(
      folder ? "input[webkitdirectory]" : "input[type=file]:not([webkitdirectory])",
    );
    await input.uploadFile(...paths);
  }

  /** Firefox's driver cannot pick a folder, so this picks its files and gives each the path that the folder picker would. */
  async pickAsFolder(folder) {
    const names = readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
    await this.page.evaluate(
      (paths) => {
        const label = ({ target }) => {
          for (const [i, value] of paths.entries())
            Object.defineProperty(target.files[i], "webkitRelativePath", { value });
        };
        addEventListener("change", label, { capture: true, once: true });
      },
      names.map((name) => join(basename(folder), name)),
    );
    await this.pick(...names.map((name) => join(folder, name)));
  }

  /** Finds a visible control by its label or its text. */
  control(name, within = "body") {
    return eventually(async () => {
      const handle = await this.page.evaluateHandle(
        (name, within) =>
          [...document.querySelectorAll(`${within} :is(button, summary, select, input)`)].find(
            (element) =>
              element.checkVisibility() &&
              (element.ariaLabel ?? (element.labels?.[0] ?? element).textContent.trim()) === name,
          ),
        name,
        within,
      );
      if (!handle.asElement()) throw new Error(`No control is named ${name}`);
      return handle;
    });
  }

  /** A redraw may replace a control between finding it and clicking it, and then it is looked for again. */
  async click(...names) {
    for (const name of names) await eventually(async () => (await this.control(name)).click());
  }

  /** Closes the workspace, and waits until its controls are gone. */
  async closeWorkspace() {
    await this.click("Close");
    await this.control("Try an example");
  }

  /** Sets a select, a text field or a slider. */
  async fill(name, value, within) {
    await (await this.control(name, within)).evaluate((element, value) => {
      element.value = value;
      element.dispatchEvent(new Event("input", { bubbles: true }));
      element.dispatchEvent(new Event("change", { bubbles: true }));
    }, String(value));
  }

  /** The worker that runs Go. */
  async engine() {
    for (const worker of this.page.workers()) if ((await worker.evaluate(() => self.name)) === "engine") return worker;
  }

  texts = (selector) => this.page.$$eval(selector, (all) => all.map((element) => element.textContent));

  paths = (table = "Ranking", filter = "") =>
    this.page.$$eval(`table[aria-label="${table}"] tbody tr${filter}`, (rows) => rows.map((row) => row.dataset.path));

  ticked = (table) => this.paths(table, ":has(input:checked)");

  /** Waits until the page, or a part of it, says something. */
  says(pattern, selector = "body") {
    return eventually(async () => {
      const text = (await this.texts(selector)).join("\n");
      if (!pattern.test(text)) throw new Error(`Expected ${pattern} in: ${text.slice(0, 2000)}`);
      return text;
    });
  }

  /** The key of the saved workspace that a reload would bring back. */
  workspace = () => new URLSearchParams(new URL(this.page.url()).hash.slice(1)).get("workspace");

  saved = () => this.page.waitForSelector("header[data-saved=true]");

  /** Does something, and waits until the engine has answered the call that it causes and the page has drawn that. */
  async answered(method, act) {
    await this.page.evaluate(`window.answer = new Promise((drawn) => {
      const stop = (${watchCalls})("${method}", () => setTimeout(drawn), () => stop());
    }); null`);
    await act();
    await this.page.evaluate(() => window.answer);
  }

  /** Clicks, and returns the path of the file that the browser then saves. */
  async download(...names) {
    const { downloads } = this.browser;
    for (const old of readdirSync(downloads)) rmSync(join(downloads, old));
    await this.click(...names);
    return eventually(() => {
      const files = readdirSync(downloads);
      const path = join(downloads, files[0] ?? "");
      if (files.length !== 1 || /\.(crdownload|part)$|^\./.test(files[0]) || statSync(path).size === 0) {
        throw new Error(`No finished download: ${files}`);
      }
      return path;
    }, 120_000);
  }
}

/**
 * Runs in the page. It tells of each call of a method, to a worker or to a server, when it is made and when it is answered.
 * `answered` gets the parameters, and a function that reads `{value, object}`. The result ends the watch.
 */
export function watchCalls(method, answered, made = () => {}) {
  const [post, plainFetch] = [Worker.prototype.postMessage, fetch];
  Worker.prototype.postMessage = function (message, transfer) {
    if (message.method === method) {
      made();
      this.addEventListener("message", ({ data: { id, type, json, object } }) => {
        if (id !== message.id || !["reply", "fail"].includes(type)) return;
        answered(JSON.parse(message.params), async () => ({ value: JSON.parse(json), object }));
      });
    }
    post.call(this, message, transfer);
  };
  window.fetch = async (address, options) => {
    if (!String(address).startsWith(`?call=${method}&`)) return plainFetch(address, options);
    made();
    const response = await plainFetch(address, options);
    const whole = await response.blob();
    const copy = () => new Response(whole, response);
    const read = async () => {
      if (!whole.type.startsWith("multipart")) return { value: await copy().json() };
      const form = await copy().formData();
      return { value: JSON.parse(form.get("value")), object: await form.get("buffer")?.arrayBuffer() };
    };
    // The view has the answer before the watcher does.
    const passed = copy();
    for (const reader of ["json", "formData", "text"]) {
      passed[reader] = () =>
        copy()
          [reader]()
          .finally(() => answered(JSON.parse(options.body), read));
    }
    return passed;
  };
  return () => {
    [Worker.prototype.postMessage, window.fetch] = [post, plainFetch];
  };
}

/** Runs code in each worker before its own. */
export const inWorker = (code) => (page) =>
  page.evaluateOnNewDocument((code) => {
    window.Blob = new Proxy(Blob, {
      construct: (Plain, [parts, options]) =>
        new Plain(options?.type === "text/javascript" ? [code, ...parts] : parts, options),
    });
  }, code);

/** Puts the module's memory in the worker's `self.memory`. */
export const exposeMemory = inWorker(`{
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...given) => {
    const instance = await instantiate(...given);
    self.memory = instance.exports.mem;
    self.initialSize = self.memory.buffer.byteLength;
    self.takeAllMemory = () => {
      self.memory.grow(65536 - self.memory.buffer.byteLength / 65536);
      // Growing detaches the old buffer, as Go knows only when it grows the memory itself.
      given[1].gojs["runtime.resetMemoryDataView"](0);
    };
    return instance;
  };
}`);
