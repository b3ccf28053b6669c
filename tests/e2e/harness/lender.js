// Lends servers to the test files, which run side by side. A job that a test triggers runs for every
// company, so a server has one borrower at a time. One is started only when none is free.

import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { Server } from "../../../paperclip/sandbox/server.ts";

export async function startLender() {
  const servers = [];
  const free = { trusted: [], logins: [] };

  async function start(kind) {
    const server = await Server.create({ logins: kind === "logins" });
    servers.push(server);
    await server.start();
    return server;
  }

  async function lend(lease) {
    const returned = new Promise((resolve) => lease.on("close", resolve));
    const lines = createInterface({ input: lease }).on("error", () => lease.destroy());
    const [kind] = await once(lines, "line");
    const server = free[kind].pop() ?? (await start(kind));
    lease.write(`${JSON.stringify({ address: server.address })}\n`);
    await returned;
    free[kind].push(server);
  }

  const listener = createServer((lease) => {
    lend(lease).catch((error) => lease.end(`${JSON.stringify({ error: error.stack })}\n`));
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  return {
    port: listener.address().port,
    unref: () => listener.unref(),
    async stop() {
      listener.close();
      await Promise.all(servers.map((server) => server.remove()));
    },
  };
}
