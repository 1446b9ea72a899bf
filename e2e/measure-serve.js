// The benchmark's table "serve": times `podium serve` and TensorBoard from the command on, and prints JSON.
// usage: node e2e/measure-serve.js FOLDER BEST_CHECKPOINT TENSORBOARD

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { cli, launch } from "./harness.js";
import { startServer } from "./server.js";

const [folder, best, tensorboard] = process.argv.slice(2);
/** In milliseconds: how long Chromium gets to finish its own start, and how long each idle server is watched. */
const [SETTLE, WATCH] = [1500, 10_000];
const figures = {};

async function timed(work) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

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
  let server;
  figures.ranked = await timed(async () => {
    server = await startServer(cli, folder);
    await tab.page.goto(server.url);
    await tab.page.waitForSelector('table[aria-label="Ranking"] tbody tr');
  });
  assert.equal((await tab.paths())[0], best);
  await sleep(WATCH);
  figures.following = await load(server.pid);
  await chromium.browser.close();
  figures.idle = await load(server.pid);
  await server.stop();
}

/** From the command until its API lists every run. No browser has to load or draw anything. */
async function timeTensorBoard() {
  const logs = readdirSync(folder, { recursive: true }).filter((name) => name.includes("tfevents"));
  const runs = new Set(logs.map(dirname)).size;
  let child;
  figures.peer = await timed(async () => {
    child = spawn(tensorboard, ["--logdir", folder, "--host", "127.0.0.1", "--port", "0"]);
    for await (const line of createInterface(child.stderr)) {
      const url = line.match(/ at (http:\/\/127\.0\.0\.1:\d+\/)/)?.[1];
      if (!url) continue;
      while ((await (await fetch(`${url}data/runs`)).json()).length < runs) await sleep(20);
      return;
    }
    throw new Error("TensorBoard printed no address");
  });
  child.kill();
  await once(child, "exit");
}

await timeTensorBoard();
await timePodium();
console.log(JSON.stringify(figures));
