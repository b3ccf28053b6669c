// Gives a run of the tests its own pool of servers, unless `cargo xtask pool` keeps one running.

import { startLender } from "./lender.js";

let lender;

export async function globalSetup() {
  if (process.env.KIKI_E2E_POOL) return;
  lender = await startLender();
  lender.unref();
  process.env.KIKI_E2E_POOL = String(lender.port);
}

export async function globalTeardown() {
  await lender?.stop();
}
