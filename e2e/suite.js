import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach } from "node:test";
import { backdate, exampleFolder } from "./files.js";
import { cli, eventually, launch, serve } from "./harness.js";
import { startServer } from "./server.js";

/** With TRANSPORT=server, the same tests run against `podium serve`: to drop a folder is to start that on it. */
export const served = process.env.TRANSPORT === "server";

/** The options of a test that is about the browser's own files or storage. */
export const pageOnly = { skip: served && "about the static page" };

/** Gives a suite one browser. Each test gets a site, and so saved work, of its own, and fails on any uncaught error in the page. */
export function suite(name = "chromium", browserArguments = []) {
  const shared = { tabs: [], servers: [] };
  before(async () => Object.assign(shared, await launch(name, browserArguments)));
  after(() => shared.browser?.close());
  beforeEach(async () => Object.assign(shared, { site: await serve() }));
  afterEach(async () => {
    const tabs = shared.tabs.splice(0);
    await Promise.all(tabs.map((tab) => tab.page.close()));
    await Promise.all(shared.servers.splice(0).map((server) => server.stop()));
    shared.site.close();
    assert.deepEqual(
      tabs.flatMap((tab) => tab.errors),
      [],
    );
  });
  /** Starts `podium serve` for the length of the test. */
  shared.server = async (...words) => {
    for (const word of words) if (!word.startsWith("--")) backdate(word);
    shared.servers.push(await startServer(cli, ...words));
    return shared.servers.at(-1);
  };
  shared.tab = async (setUp, url = served ? "about:blank" : shared.site.url) => {
    const tab = await shared.open(url, setUp);
    shared.tabs.push(tab);
    if (url === "about:blank") serveFirstDrop(tab);
    return tab;
  };
  function serveFirstDrop(tab) {
    const { drop, pick, click } = tab;
    tab.drop = tab.pick = async (...paths) => {
      Object.assign(tab, { drop, pick, click });
      await tab.page.goto((await shared.server(...paths)).url);
    };
    // The example's button is all that there is to click before a drop.
    tab.click = async (_example, ...names) => {
      await tab.drop(exampleFolder());
      await tab.click(...names);
    };
  }
  /** A tab on which a folder has been dropped and ranked. */
  shared.ranked = async (folder, setUp) => {
    const tab = await shared.tab(setUp);
    await tab.drop(folder);
    await tab.page.waitForSelector('table[aria-label="Ranking"]');
    return tab;
  };
  return shared;
}

/** Waits until a function gives the expected value. */
export const becomes = (read, expected) => eventually(async () => assert.deepEqual(await read(), expected));
