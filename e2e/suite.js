import assert from "node:assert/strict";
import { after, afterEach, before } from "node:test";
import { eventually, launch, serve } from "./harness.js";

/** Gives a suite one site and one browser. Each test gets a tab, and fails on any uncaught error in the page. */
export function suite(name = "chromium") {
  const shared = { tabs: [] };
  before(async () => Object.assign(shared, { site: await serve(), ...(await launch(name)) }));
  after(async () => {
    await shared.browser?.close();
    shared.site.close();
  });
  afterEach(async () => {
    const tabs = shared.tabs.splice(0);
    await Promise.all(tabs.map((tab) => tab.page.close()));
    shared.site.intercept = () => false;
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
