import assert from "node:assert/strict";
import { appendFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, it } from "node:test";
import { folderOf, membersOf, runOf, unzip } from "./files.js";
import { eventually } from "./harness.js";
import { startProxy } from "./server.js";
import { becomes, suite } from "./suite.js";

const BEST = ["step_2.pt", "step_4.pt", "step_3.pt"];

/** Makes the server let go of the tab that came through a proxy. */
async function leave({ seen, server }) {
  const { url, headers } = seen.findLast(({ method }) => method === "POST");
  const options = { method: "POST", headers: { "X-Podium-Token": headers["x-podium-token"] } };
  assert.ok((await fetch(new URL(url.replace(/call=\w+/, "call=leave"), server.url), options)).ok);
}

describe("podium serve", () => {
  const shared = suite("chromium", ["--host-resolver-rules=MAP *.test 127.0.0.1"]);
  const proxies = [];
  afterEach(() => {
    for (const proxy of proxies.splice(0)) proxy.stop();
  });
  const run = () => folderOf(runOf([4, 1, 3, 2]));

  async function behind(server, ...how) {
    proxies.push(await startProxy(server, ...how));
    return proxies.at(-1);
  }

  async function ranked(url, setUp) {
    const tab = await shared.tab(setUp, url);
    await becomes(tab.ticked, BEST);
    return tab;
  }

  it("ranks with no WebAssembly, follows at once, and keeps ticks over a reload", async () => {
    const folder = run();
    const violations = [];
    const tab = await ranked((await shared.server(folder)).url, (page) =>
      page.on("console", (message) => message.type() === "error" && violations.push(message.text())),
    );
    assert.deepEqual([tab.page.workers(), violations], [[], []]);
    await tab.answered("toggle", () => tab.click("Include step_1.pt"));
    await tab.page.reload();
    await becomes(tab.ticked, [...BEST, "step_1.pt"]);
    appendFileSync(join(folder, "zz/metrics.csv"), "5,0.5\n");
    writeFileSync(join(folder, "step_5.pt"), "weights 5");
    await becomes(tab.ticked, ["step_5.pt", "step_2.pt", "step_4.pt", "step_1.pt"]);
  });

  it("keeps two tabs apart", async () => {
    const { url } = await shared.server(run());
    const a = await ranked(url);
    await a.fill("Direction", "max");
    await a.fill("Keep", 1);
    await becomes(a.ticked, ["step_1.pt"]);
    const b = await ranked(url);
    await b.answered("toggle", () => b.click("Include step_2.pt"));
    await b.page.reload();
    await becomes(b.ticked, BEST.slice(1));
    await a.page.bringToFront();
    assert.deepEqual(membersOf(await a.download("Download zip")).slice(0, 2), ["step_1.pt", "manifest.json"]);
  });

  const strip = (options) => Object.assign(options, { path: options.path.replace(/^\/user\/ada\/proxy\/1\/?/, "/") });
  for (const [name, prefix, rewrite] of [
    ["on another port", "/", () => {}],
    ["under a prefix that the proxy takes off", "/user/ada/proxy/1/", strip],
    ["under a prefix without its last slash", "/user/ada/proxy/1", strip],
    ["under a prefix that the proxy leaves on", "/node/gpu7/7634", () => {}],
    ["behind a proxy that replaces the Host", "/", ({ headers, port }) => (headers.host = `127.0.0.1:${port}`)],
  ]) {
    it(`works ${name}, and shows its token in no path, referrer or cookie`, async () => {
      const proxy = await behind(await shared.server(run()), prefix, rewrite);
      const tab = await ranked(proxy.url);
      assert.deepEqual(membersOf(await tab.download("Download zip")).slice(0, 3), BEST);
      await tab.says(/handed to the browser/);
      const token = proxy.url.split("=").at(-1);
      for (const { url, headers } of proxy.seen) {
        assert.ok(url.startsWith(prefix), url);
        assert.ok(!`${url} ${headers.referer} ${headers.cookie}`.includes(token));
      }
    });
  }

  it("gets a large zip through Jupyter's proxy, which takes no large answer", async () => {
    const folder = run();
    truncateSync(join(folder, "step_2.pt"), 40e6);
    const asJupyter = ({ headers }) => Object.assign(headers, { "x-proxycontextpath": "/proxy/1" });
    const proxy = await behind(await shared.server(folder), "/", asJupyter);
    const zip = await (await ranked(proxy.url)).download("Download zip");
    assert.match(unzip("-t", zip).toString(), /step_2\.pt +OK.*No errors/s);
    const asked = proxy.seen.map(({ url }) => url).filter((url) => /piece|download/.test(url));
    assert.equal(asked.length, 4, "three pieces and the end");
  });

  it("answers to a name over plain HTTP only once that is allowed", async () => {
    const named = ({ url }) => url.replace("127.0.0.1", "hub.test");
    const tab = await shared.tab(undefined, named(await shared.server(run())));
    await tab.says(/does not answer to the name "hub\.test".*--allow-host/);
    await ranked(named(await shared.server(run(), "--allow-host=hub.test")));
  });

  it("shows in another site's frame, as in a notebook, but answers none of that site's own calls", async () => {
    const server = await shared.server(run());
    shared.site.intercept = (_, response) => response.end(`<!doctype html><iframe src="${server.url}"></iframe>`);
    const proxy = await behind(server);
    const tab = await shared.tab(undefined, shared.site.url.replace("127.0.0.1", "notebook.test"));
    const frame = await eventually(() => tab.page.frames()[1] ?? assert.fail("no frame"));
    await frame.waitForSelector('tr[data-path="step_2.pt"]');
    const outcome = await tab.page.evaluate(async (url) => {
      const [address, token] = url.split("#token=");
      const options = { method: "POST", body: "{}", headers: { "X-Podium-Token": token } };
      return fetch(`${address}?call=start`, options).then(({ status }) => status, String);
    }, proxy.url);
    assert.match(outcome, /Failed to fetch/);
    assert.ok(proxy.seen.every(({ method }) => method === "OPTIONS"));
  });

  it("says that the token is missing, and takes the whole address afterwards", async () => {
    const { url } = await shared.server(run());
    const tab = await shared.tab(undefined, url.split("#")[0]);
    await tab.says(/lacks the server's token/, "[role=alert]");
    await tab.page.evaluate((url) => location.assign(url), url);
    await becomes(tab.ticked, BEST);
  });

  for (const [name, fail] of [
    ["a broken tunnel", (request) => request.destroy()],
    ["a proxy's error page", (_, response) => response.writeHead(502).end("<h1>Bad Gateway</h1>")],
  ]) {
    it(`tells of ${name}, and comes back by itself with what was asked meanwhile`, async () => {
      const proxy = await behind(await shared.server(run()));
      const tab = await ranked(proxy.url);
      proxy.intercept = fail;
      await tab.says(/connection to podium serve is lost/, "[role=alert]");
      await tab.click("Include step_1.pt");
      await tab.says(/Changes that wait for it: 1/, "[role=alert]");
      proxy.intercept = () => false;
      await becomes(() => tab.texts("[role=alert]"), []);
      await tab.says(/4 checkpoints, /);
    });
  }

  it("goes on unnoticed when the server has let the tab go", async () => {
    const proxy = await behind(await shared.server(run()));
    const tab = await ranked(proxy.url);
    await tab.fill("Keep", 1);
    await tab.answered("toggle", () => tab.click("Include step_1.pt"));
    await leave(proxy);
    await tab.click("Include step_3.pt");
    await tab.says(/3 checkpoints, /);
    assert.deepEqual(await tab.ticked(), ["step_2.pt", "step_3.pt", "step_1.pt"]);
  });

  it("shows what was written while the server had let the tab go", async () => {
    const folder = run();
    const proxy = await behind(await shared.server(folder));
    const tab = await ranked(proxy.url);
    proxy.intercept = (request) => request.destroy();
    await leave(proxy);
    appendFileSync(join(folder, "zz/metrics.csv"), "5,9\n");
    await tab.says(/is lost/, "[role=alert]");
    proxy.intercept = () => false;
    await tab.says(/5 points/, "header");
  });

  it("shows the progress of a long download, and cancels it", async () => {
    const folder = run();
    truncateSync(join(folder, "step_2.pt"), 200e9);
    const tab = await ranked((await shared.server(folder)).url);
    await tab.click("Download zip");
    await tab.says(/Checking the files/, ".working");
    await tab.click("Cancel");
    await becomes(() => tab.texts(".toast"), []);
  });

  it("says what it takes when a folder is dropped on it", async () => {
    const tab = await ranked((await shared.server(run())).url);
    await tab.drop(run());
    await tab.says(/run is no manifest or golden file.*started on/, "[role=alert]");
  });
});
