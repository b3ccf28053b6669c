/** A local Slack that takes every call and answers none. */

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Company } from "./company.ts";

export async function startSilentSlack() {
  let [calls, open] = [0, 0];
  const server = createServer((_, response) => {
    calls += 1;
    open += 1;
    response.on("close", () => (open -= 1));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    /** Kiki's `slack` settings for it. */
    settings: async (company: Company) => ({
      apiUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/api/`,
      botToken: await company.secret("xoxb-unanswered"),
      alertChannel: "alerts",
    }),
    calls: () => calls,
    /** The calls that still wait. */
    open: () => open,
    stop() {
      server.close().closeAllConnections();
    },
  };
}
