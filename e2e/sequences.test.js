// Plays seeded random sequences in two tabs, against a model of which files are there and which were ticked by hand.

import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, it } from "node:test";
import { folderOf, membersOf, unzip } from "./files.js";
import { eventually, scratch } from "./harness.js";
import { becomes, suite } from "./suite.js";

const SEEDS = [1, 2, 3];
const MOVES = 40;

/** Each loss is a checkpoint's own, and stands in its file. Two of the folders share their name and their first row. */
const RUNS = [
  ["a/results", [14, 11, 13, 12]],
  ["b/results", [21, 24, 22, 23]],
  ["other", [33, 32, 31, 34]],
];

function makeRuns() {
  const top = scratch();
  return RUNS.map(([path, losses]) => {
    const files = { "metrics.csv": `step,val_loss\n0,99\n${losses.map((loss, i) => `${i + 1},${loss}\n`).join("")}` };
    for (const [i, loss] of losses.entries()) files[`step_${i + 1}.pt`] = `loss ${loss}`;
    return { folder: folderOf(files, join(top, path)), losses };
  });
}

function chooser(seed) {
  let state = seed * 7919;
  return (items) => {
    state = (state * 48271) % 2147483647;
    return items[state % items.length];
  };
}

const rowsOf = (tab) =>
  tab.page.$$eval('table[aria-label="Ranking"] tbody tr', (rows) =>
    rows.map((row) => ({
      path: row.dataset.path,
      loss: Number(row.querySelector(".value").textContent),
      ticked: row.querySelector("input").checked,
    })),
  );

/** A tab, and what it must show. `saved` is shared, and holds the ticks by hand of each saved workspace. */
class Player {
  /** Those that are added, in order; `apart` are those of them that are not connected. */
  runs = [];
  apart = [];
  ticks = new Map();

  constructor(tab, saved, choose) {
    Object.assign(this, { tab, saved, choose });
  }

  async settle() {
    const { tab, runs } = this;
    await becomes(async () => (await tab.texts(".sources li")).length, runs.length);
    await becomes(
      async () => (await tab.texts(".sources li")).filter((text) => /not connected/.test(text)).length,
      this.apart.length,
    );
    if (runs.length > 0) await tab.saved();
  }

  async check() {
    await this.settle();
    await eventually(async () => {
      const rows = await rowsOf(this.tab);
      assert.deepEqual(rows.map(({ loss }) => loss).sort(), this.runs.flatMap(({ losses }) => losses).sort());
      for (const { loss, ticked } of rows) assert.equal(ticked, this.ticks.get(loss) ?? ticked, `the tick on ${loss}`);
    }, 5000);
  }

  async drop(run) {
    const isNew = !this.runs.includes(run);
    await this.tab.answered("add", () => this.tab.drop(run.folder));
    this.apart = this.apart.filter((other) => other !== run);
    if (!isNew) return;
    this.runs = [...this.runs, run];
    await this.settle();
    this.ticks = new Map([...(this.saved.get(this.tab.workspace()) ?? []), ...this.ticks]);
    this.saved.set(this.tab.workspace(), new Map(this.ticks));
  }

  async remove() {
    const run = this.choose(this.runs);
    const names = await this.tab.texts(".sources .middle");
    await this.tab.click("Sources", `Remove ${names[this.runs.indexOf(run)]}`);
    [this.runs, this.apart] = [this.runs, this.apart].map((runs) => runs.filter((other) => other !== run));
    for (const loss of run.losses) this.ticks.delete(loss);
    await this.settle();
    this.saved.set(this.tab.workspace(), new Map(this.ticks));
  }

  async tick() {
    const { path, loss, ticked } = this.choose(await rowsOf(this.tab));
    await this.tab.answered("toggle", () => this.tab.click(`Include ${path}`));
    for (const ticks of [this.ticks, this.saved.get(this.tab.workspace())]) ticks.set(loss, !ticked);
  }

  async changeView() {
    await this.tab.click("Curves");
    await this.tab.says(/Curves/, "[aria-current=true]");
    await this.tab.click("Ranking");
    await this.tab.page.waitForFunction(
      () => !location.hash.includes("tab=") && document.querySelector(".checkpoints"),
    );
  }

  /** Goes to the address of a player, which may be itself. */
  async load({ tab, runs }) {
    const [url, key] = [tab.page.url(), tab.workspace()];
    await this.tab.page.goto("about:blank");
    await this.tab.page.goto(url);
    Object.assign(this, { runs, apart: runs, ticks: new Map(this.saved.get(key)) });
  }

  async zip() {
    for (const run of this.apart) await this.drop(run);
    await this.check();
    const ticked = (await rowsOf(this.tab)).filter(({ ticked }) => ticked).map(({ loss }) => `loss ${loss}`);
    if (ticked.length === 0) return;
    const zip = await this.tab.download("Download zip");
    const packed = membersOf(zip).filter((name) => name.endsWith(".pt"));
    assert.deepEqual(packed.map((name) => unzip("-p", zip, name).toString()).sort(), ticked.sort());
  }
}

describe("random sequences", () => {
  const shared = suite();

  for (const seed of SEEDS) {
    it(`loses no tick, and zips the ticked files of its own workspace, with seed ${seed}`, async () => {
      const [choose, runs, saved, history] = [chooser(seed), makeRuns(), new Map(), []];
      const players = [new Player(await shared.tab(), saved, choose), new Player(await shared.tab(), saved, choose)];
      try {
        while (history.length < MOVES) {
          const player = choose(players);
          const [run, other] = [choose(runs), players.find((other) => other !== player)];
          const moves = {
            drop: () => player.drop(run),
            ...(other.runs.length > 0 && { "second tab": () => player.load(other) }),
            ...(player.apart.length > 0 && { reconnect: () => player.drop(player.apart[0]) }),
            ...(player.runs.length > 0 && {
              remove: () => player.remove(),
              tick: () => player.tick(),
              "tick again": () => player.tick(),
              view: () => player.changeView(),
              reload: () => player.load(player),
              zip: () => player.zip(),
            }),
          };
          const move = choose(Object.keys(moves));
          history.push(`${players.indexOf(player)}: ${move} ${move === "drop" ? RUNS[runs.indexOf(run)][0] : ""}`);
          await player.tab.page.bringToFront();
          await moves[move]();
          await player.check();
        }
      } catch (cause) {
        throw new Error(`After ${history.join(", ")}: ${cause.message}`, { cause });
      }
    });
  }
});
