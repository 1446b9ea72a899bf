// Starts `podium serve` for the browser tests, and stands between it and the browser as tunnels and proxies do.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { createInterface } from "node:readline";

/** Resolves with the address that the command prints. The server ends with this process, or on `stop`. */
export async function startServer(cli, ...words) {
  const child = spawn(cli, ["serve", "--port=0", "--until-eof", ...words], { stdio: ["pipe", "pipe", "inherit"] });
  const ended = once(child, "exit");
  for await (const url of createInterface(child.stdout)) {
    const stop = () => {
      child.stdin.end();
      return ended;
    };
    return { url, pid: child.pid, stop };
  }
  throw new Error("podium serve printed no address");
}

/**
 * Forwards another port to a server. `rewrite` may change the path and the headers on the way, and `intercept` may answer
 * in the server's place. `url` is the server's address as the browser then has it, under `prefix`.
 */
export async function startProxy(server, prefix = "/", rewrite = () => {}) {
  const { port, hash } = new URL(server.url);
  const proxy = { server, seen: [], intercept: () => false };
  const listener = createServer((incoming, response) => {
    proxy.seen.push(incoming);
    if (proxy.intercept(incoming, response)) return;
    const { method, url: path, headers } = incoming;
    const options = { host: "127.0.0.1", port, method, path, headers: { ...headers } };
    rewrite(options);
    const forwarded = request(options, (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)));
    incoming.pipe(forwarded).on("error", () => response.destroy());
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  proxy.url = `http://127.0.0.1:${listener.address().port}${prefix}${hash}`;
  proxy.stop = () => listener.close().closeAllConnections();
  return proxy;
}
