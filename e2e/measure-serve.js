// The benchmark's table "serve": times `podium serve` and TensorBoard from the command on, and prints JSON.
// usage: node e2e/measure-serve.js peer|ranked|idle FOLDER BEST_CHECKPOINT TENSORBOARD

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { cli, launch } from "./harness.js";
import { startServer } from "./server.js";

const [job, folder, best, tensorboard] = process.argv.slice(2);
/** In milliseconds: how long Chromium gets to finish its own start, and how long each idle server is watched. */
const [SETTLE, WATCH] = [1500, 15_000];
const figures = {};

/** The share of one core that a process uses from now on. Only Linux tells this. */
async function load(pid) {
  const nanoseconds = () =>
    readdirSync(`/proc/${pid}/task`)
      .map((thread) => Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, "utf8"), 10))
      .reduce((sum, time) => sum + time);
  const before = nanoseconds();
  await sleep(WATCH);
  return (nanoseconds() - before) / 1e6 / WATCH;
}

/** From the command until the right ranking stands in a browser that was open already. */
async function timePodium() {
  const chromium = await launch();
  const tab = await chromium.open("about:blank");
  await sleep(SETTLE);
  // The page takes the time itself, since the driver needs long to notice an element.
  await tab.page.evaluateOnNewDocument(() => {
    window.ranked = new Promise((done) => {
      const look = () => document.querySelector('table[aria-label="Ranking"] tbody tr') && done(Date.now());
      new MutationObserver(look).observe(document, { subtree: true, childList: true });
    });
  });
  const started = Date.now();
  const server = await startServer(cli, folder);
  await tab.page.goto(server.url);
  figures.ranked = ((await tab.page.evaluate(() => window.ranked)) - started) / 1000;
  assert.equal((await tab.paths())[0], best);
  return { server, browser: chromium.browser };
}

async function ranked() {
  const { server, browser } = await timePodium();
  await Promise.all([browser.close(), server.stop()]);
}

async function idle() {
  const { server, browser } = await timePodium();
  delete figures.ranked;
  await sleep(WATCH);
  figures.following = await load(server.pid);
  await browser.close();
  figures.idle = await load(server.pid);
  await server.stop();
}

async function addressIn(log) {
  for await (const line of createInterface(log)) {
    const url = line.match(/ at (http:\/\/127\.0\.0\.1:\d+\/)/)?.[1];
    if (url) return url;
  }
  throw new Error("TensorBoard printed no address");
}

/** From the command until its API lists every run. No browser has to load or draw anything. */
async function peer() {
  const logs = readdirSync(folder, { recursive: true }).filter((name) => name.includes("tfevents"));
  const runs = new Set(logs.map(dirname)).size;
  const started = Date.now();
  const child = spawn(tensorboard, ["--logdir", folder, "--host", "127.0.0.1", "--port", "0"]);
  const url = await addressIn(child.stderr);
  while ((await (await fetch(`${url}data/runs`)).json()).length < runs) await sleep(20);
  figures.peer = (Date.now() - started) / 1000;
  child.kill();
  await once(child, "exit");
}

await { peer, ranked, idle }[job]();
console.log(JSON.stringify(figures));
