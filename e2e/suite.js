import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach } from "node:test";
import { eventually, launch, serve } from "./harness.js";

/** Gives a suite one browser. Each test gets a site, and so saved work, of its own, and fails on any uncaught error in the page. */
export function suite(name = "chromium") {
  const shared = { tabs: [] };
  before(async () => Object.assign(shared, await launch(name)));
  after(() => shared.browser?.close());
  beforeEach(async () => Object.assign(shared, { site: await serve() }));
  afterEach(async () => {
    const tabs = shared.tabs.splice(0);
    await Promise.all(tabs.map((tab) => tab.page.close()));
    shared.site.close();
    assert.deepEqual(
      tabs.flatMap((tab) => tab.errors),
      [],
    );
  });
  shared.tab = async (setUp, url = shared.site.url) => {
    shared.tabs.push(await shared.open(url, setUp));
    return shared.tabs.at(-1);
  };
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
